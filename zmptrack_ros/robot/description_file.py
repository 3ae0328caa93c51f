"""A robot's description as YAML."""

import math
from dataclasses import fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml

from zmptrack_ros.errors import InputError
from zmptrack_ros.robot.description import SUPPORTS, Description, Place
from zmptrack_ros.robot.keypoints import KEYPOINTS

MAX_BYTES = 2**16
_TABLES = ("armature", "torque_limits", "speed_limits")
_COMMENTS = {
    "pelvis": "The body that the legs hang from.",
    "keypoints": "Each is at a joint, or at an offset in metres in a body's frame. Heels and toes lie on the sole.",
    "supports": "The bodies whose geoms may bear weight.",
    "locked": "Joints that are held rigid in the model's default pose.",
    "armature": "Rotor inertia at the joint, in kg m². Names may be shell patterns; the last match counts.",
    "torque_limits": "N m, in place of the model's.",
    "speed_limits": "rad/s, for warnings.",
}


def read_description(path: Path) -> Description:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"too large: more than {MAX_BYTES:,} bytes")
        # Every value stays text: a joint may well be called "no" or "007".
        return _description(yaml.load(path.read_bytes(), yaml.BaseLoader))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path}: not YAML: {' '.join(str(error).split())}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def description_text(description: Description) -> str:
    def flow(value: object) -> str:
        return yaml.safe_dump([value], default_flow_style=True, width=math.inf, allow_unicode=True).strip()[1:-1]

    def place(at: Place) -> dict[str, object]:
        return {"joint": at.joint} if at.joint else {"body": at.body, "offset": list(at.offset)}

    entries = vars(description) | {"keypoints": {name: place(at) for name, at in description.keypoints.items()}}
    lines = []
    for key, value in entries.items():
        if value and isinstance(value, dict):
            lines += [f"# {_COMMENTS[key]}", f"{key}:", *(f"  {flow(k)}: {flow(v)}" for k, v in value.items())]
        elif value:
            lines += [f"# {_COMMENTS[key]}", f"{key}: {flow(value)}"]
    return "\n".join([*lines, ""])


def _description(entries: object) -> Description:
    known = [field.name for field in fields(Description)]
    top = _table(entries, "the description", known, required=known[:3])
    places = _table(top["keypoints"], "keypoints", KEYPOINTS[1:], required=KEYPOINTS[1:])
    supports = _table(top["supports"], "supports", SUPPORTS, required=SUPPORTS)
    tables = {
        key: {name: _amount(value, f"{key} of {name}") for name, value in _table(top.get(key) or {}, key).items()}
        for key in _TABLES
    }
    return Description(
        _names(top["pelvis"], "pelvis")[0],
        {name: _place(places[name], name) for name in KEYPOINTS[1:]},
        {name: _names(supports[name], name) for name in SUPPORTS},
        _names(top["locked"], "locked") if top.get("locked") else [],
        **tables,
    )


def _table(value: object, what: str, known: Any = None, required: Any = ()) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{what} should hold entries like 'name: value'")
    for key in value if known else ():
        if key not in known:
            guess = "".join(f"; did you mean {match!r}?" for match in get_close_matches(key, known, n=1))
            raise InputError(f"{what} has an unknown entry, {key!r}{guess}")
    if missing := [key for key in required if key not in value]:
        raise InputError(f"{what} has no entry for {missing[0]}")
    return value


def _names(value: object, what: str) -> list[str]:
    names: list[Any] = value if isinstance(value, list) else [value]
    if not names or not all(name and isinstance(name, str) for name in names):
        raise InputError(f"{what} should be a name or a list of names")
    return names


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        return math.nan


def _amount(value: object, what: str) -> float:
    if not 0 <= _number(value) < math.inf:
        raise InputError(f"the {what} should be a number, zero or more")
    return _number(value)


def _place(value: object, name: str) -> Place:
    entries = _table(value, name, ("joint", "body", "offset"))
    if entries.keys() == {"joint"}:
        return Place(joint=_names(entries["joint"], f"the joint of {name}")[0])
    offset = [_number(part) for part in entries.get("offset", [0, 0, 0])]
    listed = isinstance(entries.get("offset", []), list) and len(offset) == 3 and all(map(math.isfinite, offset))
    if "joint" in entries or "body" not in entries or not listed:
        raise InputError(f"{name} should be {{joint: NAME}} or {{body: NAME, offset: [X, Y, Z]}}")
    return Place(body=_names(entries["body"], f"the body of {name}")[0], offset=(offset[0], offset[1], offset[2]))
