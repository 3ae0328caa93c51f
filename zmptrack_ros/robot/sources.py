"""Pairing a model with its description: the YAML beside it, one of ours, or a draft."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import mujoco
import numpy as np

from zmptrack_ros.errors import InputError
from zmptrack_ros.robot.adjustments import adjust
from zmptrack_ros.robot.description import Description
from zmptrack_ros.robot.description_file import read_description
from zmptrack_ros.robot.draft import draft_description
from zmptrack_ros.robot.model_file import MODELS, find_model, read_model

# From hip to knee, in metres. Makers reuse their names for robots of another size.
_THIGHS = {"humanoid": 0.38, "g1": 0.306, "h1": 0.4}


@contextmanager
def blamed_on(source: str | Path) -> Iterator[None]:
    """Turns MuJoCo's complaints about a model into one line."""
    try:
        yield
    except (ValueError, mujoco.FatalError) as error:
        raise InputError(f"{source}: {' '.join(str(error).split())}") from None
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}") from None


def open_robot(source: str | Path) -> tuple[str, mujoco.MjSpec, Description]:
    """The robot's name, its model as the description adjusts it, and the description."""
    name, path = find_model(source)
    spec, speeds = read_model(path)
    if (own := path.with_suffix(".yaml")).exists():
        description = read_description(own)
    else:
        # Nothing is locked unless the user's own file says so.
        description = replace(describe(spec.compile()), locked=[])
    description = replace(description, speed_limits=speeds | description.speed_limits)
    adjust(spec, description)
    return name, spec, description


def describe(model: mujoco.MjModel) -> Description:
    """The description that ships for this model, else a draft."""
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    for name, thigh in _THIGHS.items():
        shipped = read_description(MODELS / f"{name}.yaml")
        if not shipped.missing_from(model):
            hip, knee = (data.joint(shipped.keypoints[part].joint).xanchor for part in ("left_hip", "left_knee"))
            if abs(np.linalg.norm(hip - knee) - thigh) < 0.01:
                return shipped
    return draft_description(model)
