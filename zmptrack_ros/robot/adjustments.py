"""What a description changes in its model: locked joints, armature and torque limits."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

import mujoco

from zmptrack_ros.errors import InputError
from zmptrack_ros.robot.description import Description


def by_joint(table: dict[str, float], joints: Iterable[str]) -> dict[str, float]:
    """A table whose keys are shell patterns, spelt out for the joints that it covers."""
    names = list(joints)
    return {name: value for key, value in table.items() for name in names if name == key or fnmatchcase(name, key)}


def adjust(spec: mujoco.MjSpec, description: Description) -> None:
    joints = {joint.name: joint for joint in spec.joints if joint.type != mujoco.mjtJoint.mjJNT_FREE}
    for key in ("locked", "armature", "torque_limits", "speed_limits"):
        for pattern in getattr(description, key):
            if not by_joint({pattern: 0}, joints):
                raise InputError(f"the description's {key} names no joint of the model with {pattern!r}")
    for name, armature in by_joint(description.armature, joints).items():
        joints[name].armature = armature
    for name, limit in by_joint(description.torque_limits, joints).items():
        if not limit:
            raise InputError(f"the torque limit of {name} is zero: list the joint under 'locked' instead")
        _set_torque_limit(spec, joints[name], limit)
    for name in by_joint(dict.fromkeys(description.locked, 0), joints):
        _lock(spec, joints[name])


def _drives(spec: mujoco.MjSpec, joint: mujoco.MjsJoint) -> list[mujoco.MjsActuator]:
    return [a for a in spec.actuators if a.trntype == mujoco.mjtTrn.mjTRN_JOINT and a.target == joint.name]


def _set_torque_limit(spec: mujoco.MjSpec, joint: mujoco.MjsJoint, limit: float) -> None:
    joint.actfrcrange, joint.actfrclimited = [-limit, limit], mujoco.mjtLimited.mjLIMITED_TRUE
    for actuator in _drives(spec, joint) or [add_motor(spec, joint)]:
        actuator.forcelimited = actuator.ctrllimited = mujoco.mjtLimited.mjLIMITED_FALSE


def add_motor(spec: mujoco.MjSpec, joint: mujoco.MjsJoint) -> mujoco.MjsActuator:
    return spec.add_actuator(name=joint.name, target=joint.name, trntype=mujoco.mjtTrn.mjTRN_JOINT)


def _lock(spec: mujoco.MjSpec, joint: mujoco.MjsJoint) -> None:
    drives = _drives(spec, joint)
    names = {joint.name, *(actuator.name for actuator in drives)}
    sensors = [sensor for sensor in spec.sensors if sensor.objname in names]
    couplings = [e for e in spec.equalities if e.type == mujoco.mjtEq.mjEQ_JOINT and e.name1 == joint.name]
    # Keyframes list every joint.
    for element in (*spec.keys, *sensors, *couplings, *drives, joint):
        spec.delete(element)
