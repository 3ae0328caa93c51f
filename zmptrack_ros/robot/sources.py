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
from zmptrack_ros.robot.draft import draft_description, spare_joints
from zmptrack_ros.robot.from_urdf import ARMATURE
from zmptrack_ros.robot.model_file import MODELS, description_beside, find_model, read_model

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
    own = description_beside(path)
    description = read_description(own) if own else describe(spec.compile())
    description = replace(description, speed_limits=speeds | description.speed_limits)
    adjust(spec, description)
    return name, spec, description


def draft_for(source: Path) -> tuple[Path, Description]:
    """A model's file, and a description that spells out what loading it would otherwise assume."""
    with blamed_on(source):
        source.stat()  # a built-in's name is no file to write beside
        path = find_model(source.resolve())[1]
        model = read_model(path)[0].compile()
        description = replace(describe(model), locked=spare_joints(model))
        return path, replace(description, armature={"*": ARMATURE}) if path.suffix.lower() == ".urdf" else description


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
