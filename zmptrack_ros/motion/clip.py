"""A human motion as keypoint trajectories."""

from dataclasses import dataclass, field

from zmptrack_ros.arrays import Floats


@dataclass(frozen=True)
class Clip:
    """Keypoints in metres, right-handed, z up, with the floor at z = 0."""

    name: str
    fps: float
    positions: Floats  # (frames, keypoints, 3), ordered as KEYPOINTS
    notes: tuple[str, ...] = ()  # what was found and what was cleaned, each as "topic: text"
    angles: dict[str, Floats] = field(default_factory=dict)  # by joint, where the clip is a robot's

    @property
    def duration(self) -> float:
        return (len(self.positions) - 1) / self.fps
