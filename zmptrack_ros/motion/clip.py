"""A human motion as keypoint trajectories."""

from dataclasses import dataclass

from zmptrack_ros.arrays import Floats


@dataclass(frozen=True)
class Clip:
    """Keypoints in metres, right-handed, z up, with the floor at z = 0."""

    name: str
    fps: float
    positions: Floats  # (frames, keypoints, 3), ordered as KEYPOINTS
    notes: tuple[str, ...] = ()  # what was found in the file and what was cleaned, for the user

    @property
    def duration(self) -> float:
        return (len(self.positions) - 1) / self.fps
