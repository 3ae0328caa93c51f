"""What a model file does not say: where a robot's keypoints are and what it stands on."""

from dataclasses import dataclass
from pathlib import Path

import mujoco
import yaml

from zmptrack_ros.errors import InputError
from zmptrack_ros.robot.keypoints import KEYPOINTS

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


def read_description(path: Path) -> Description:
    try:
        entries = yaml.safe_load(path.read_bytes())
        places = {name: entries["keypoints"][name] for name in KEYPOINTS[1:]}
        for place in places.values():
            x, y, z = map(float, place.get("offset", (0, 0, 0)))
            place["offset"] = (x, y, z)
        return Description(
            entries["pelvis"],
            {name: Place(**place) for name, place in places.items()},
            {name: list(entries["supports"][name]) for name in SUPPORTS},
        )
    except KeyError as error:
        raise InputError(f"{path}: the description has no entry for {error}") from error
    except (yaml.YAMLError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{path}: not a robot description: {' '.join(str(error).split())}") from error
