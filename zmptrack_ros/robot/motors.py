"""Every actuator becomes a torque motor with the limit that the model gave it."""

import mujoco
import numpy as np

from zmptrack_ros.errors import InputError


def _torque_limit(model: mujoco.MjModel, actuator: int) -> float:
    joint, gear = model.actuator_trnid[actuator, 0], model.actuator_gear[actuator, 0]
    ranges = []
    if model.jnt_actfrclimited[joint]:
        ranges.append(model.jnt_actfrcrange[joint])
    if model.actuator_forcelimited[actuator]:
        ranges.append(gear * model.actuator_forcerange[actuator])
    if model.actuator_ctrllimited[actuator] and model.actuator_biastype[actuator] == mujoco.mjtBias.mjBIAS_NONE:
        ranges.append(gear * model.actuator_gainprm[actuator, 0] * model.actuator_ctrlrange[actuator])
    if not ranges:
        raise InputError(f"joint '{model.joint(joint).name}' has no torque limit: give one under 'torque_limits'")
    return float(np.abs(ranges).min())


def drive_by_torque(spec: mujoco.MjSpec, model: mujoco.MjModel) -> None:
    """Rewrite `spec`, compiled as `model`, so that a control of ±1 is each joint's full torque."""
    for index, actuator in enumerate(spec.actuators):
        limit = _torque_limit(model, index)
        actuator.set_to_motor()
        actuator.biasprm[:] = 0
        actuator.inheritrange = 0
        actuator.gear[0] = limit
        actuator.ctrlrange = [-1, 1]
        actuator.ctrllimited = mujoco.mjtLimited.mjLIMITED_TRUE
        actuator.forcelimited = mujoco.mjtLimited.mjLIMITED_FALSE
    for key in spec.keys:
        key.ctrl = []  # these were a servo's angles
