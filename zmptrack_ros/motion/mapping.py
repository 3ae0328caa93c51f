"""The small YAML file that settles what a clip leaves ambiguous."""

from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

import yaml

from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.convention import UNITS, UP_AXES
from zmptrack_ros.motion.figures import Figure
from zmptrack_ros.motion.limits import require_at_most
from zmptrack_ros.motion.naming import ROLES
from zmptrack_ros.motion.readers.text import read_text
from zmptrack_ros.robot.keypoints import SIDES

HOW_TO_MAP = (
    "if it is a human, put a mapping.yaml beside it with lines like 'left_knee: NAME' for head and for the left_ "
    "and right_ hip, knee, ankle, shoulder, elbow and wrist"
)
_MAX_BYTES = 2**16
_JOINTS = (*ROLES, *(f"{side}_toe" for side in SIDES))
_SETTINGS = ("fps", "unit", "up", "subject", "quaternion")


@dataclass(frozen=True)
class Mapping:
    joints: dict[str, str] = field(default_factory=dict)  # a role, such as left_knee, to its name in the clip
    fps: float | None = None
    unit: float | None = None
    up: str | None = None
    subject: str | None = None
    quaternion: str | None = None
    robot: Figure | None = None  # the one in use, whose joints a table may hold

    def indices(self, names: list[str]) -> dict[str, int]:
        """Where each mapped role is among a clip's names."""
        for role, name in self.joints.items():
            if name not in names:
                raise InputError(f"the mapping's {role}, {name!r}, is not in the clip{_nearest(name, names)}")
        return {role: names.index(name) for role, name in self.joints.items()}


def mapping_for(clip: Path) -> Mapping:
    """From the clip's own file, such as take.mapping.yaml, else from its folder's mapping.yaml."""
    files = (clip.parent / f"{clip.stem}.mapping.yaml", clip.parent / "mapping.yaml")
    return next((read_mapping(file) for file in files if file.is_file()), Mapping())


def read_mapping(path: Path) -> Mapping:
    require_at_most(path.stat().st_size, _MAX_BYTES, f"bytes in the mapping {path}")
    try:
        # Every value stays text: a joint may well be called "no" or "007".
        entries = yaml.load(read_text(path), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"the mapping {path} is not YAML: {' '.join(str(error).split())}") from None
    if not isinstance(entries, dict) or not all(isinstance(value, str) for value in entries.values()):
        raise InputError(f"the mapping {path} should hold lines like 'left_knee: NAME'")
    known = [*_JOINTS, *_SETTINGS]
    for key in entries:
        if key not in known:
            raise InputError(f"the mapping {path} has an unknown key, {key!r}{_nearest(key, known)}")
    up = entries.get("up", "").lower().removeprefix("+")
    if up and up not in UP_AXES:
        raise InputError(f"the mapping's up should be one of {', '.join(UP_AXES)}, not {up!r}")
    if entries.get("quaternion", "xyzw") not in ("xyzw", "wxyz"):
        raise InputError(f"the mapping's quaternion should be xyzw or wxyz, not {entries['quaternion']!r}")
    return Mapping(
        joints={key: name for key, name in entries.items() if key in _JOINTS},
        fps=_positive(entries, "fps"),
        unit=UNITS.get(entries.get("unit", "")) or _positive(entries, "unit"),
        up=up or None,
        subject=entries.get("subject"),
        quaternion=entries.get("quaternion"),
    )


def _positive(entries: dict[str, str], key: str) -> float | None:
    if key not in entries:
        return None
    try:
        value = float(entries[key])
    except ValueError:
        value = 0.0
    if not 0 < value < float("inf"):
        names = f" or one of {', '.join(UNITS)}" if key == "unit" else ""
        raise InputError(f"the mapping's {key} should be a positive number{names}, not {entries[key]!r}")
    return value


def _nearest(name: str, names: list[str]) -> str:
    return "".join(f"; did you mean {match!r}?" for match in get_close_matches(name, names, n=1))
