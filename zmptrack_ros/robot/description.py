"""What a model file does not say: where a robot's keypoints are and what it stands on."""

from dataclasses import dataclass, field

import mujoco

SUPPORTS = ("left_foot", "right_foot", "left_hand", "right_hand")
FEET = 2  # the supports before this index are feet


@dataclass(frozen=True)
class Place:
    """A joint's anchor, or a point in a body's frame."""

    joint: str | None = None
    body: str | None = None
    offset: tuple[float, float, float] = (0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Description:
    pelvis: str
    keypoints: dict[str, Place]  # all but the pelvis, which lies between the hips
    supports: dict[str, list[str]]  # body names
    # The rest name joints by shell patterns, of which the last that matches counts.
    locked: list[str] = field(default_factory=list)
    armature: dict[str, float] = field(default_factory=dict)  # kg m²
    torque_limits: dict[str, float] = field(default_factory=dict)  # N m
    speed_limits: dict[str, float] = field(default_factory=dict)  # rad/s

    def missing_from(self, model: mujoco.MjModel) -> list[str]:
        """The parts that this description names and the model lacks."""
        wanted = [("pelvis", "body", self.pelvis)]
        for name, place in self.keypoints.items():
            wanted.append((name, "joint", place.joint) if place.joint else (name, "body", str(place.body)))
        wanted += [(name, "body", body) for name, bodies in self.supports.items() for body in bodies]
        return [
            f"{part} ({kind} '{name}')"
            for part, kind, name in wanted
            if mujoco.mj_name2id(model, mujoco.mju_str2Type(kind), str(name)) < 0
        ]
