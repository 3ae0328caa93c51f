"""The model features that the planner's dynamics lack. A model that uses one is refused by name."""

from collections.abc import Iterator

import mujoco
import numpy as np

MAX_JOINTS = 32


def unsupported_features(model: mujoco.MjModel) -> Iterator[str]:
    if model.njnt == 0 or model.jnt_type[0] != mujoco.mjtJoint.mjJNT_FREE:
        yield "a base without a free joint"
    for joint in range(1, model.njnt):
        if model.jnt_type[joint] != mujoco.mjtJoint.mjJNT_HINGE:
            yield f"joint '{model.joint(joint).name}', which is not a hinge"
        elif model.body_rootid[model.jnt_bodyid[joint]] != model.jnt_bodyid[0]:
            yield f"joint '{model.joint(joint).name}', which is not part of the robot"
    if model.njnt - 1 > MAX_JOINTS:
        yield f"{model.njnt - 1} joints (the limit is {MAX_JOINTS}: list some under 'locked' in the description)"
    for tendon in range(model.ntendon):
        fixed = model.wrap_type[model.tendon_adr[tendon]] == mujoco.mjtWrap.mjWRAP_JOINT
        forces = model.tendon_stiffness, model.tendon_damping, model.tendon_frictionloss, model.tendon_armature
        if not fixed or model.tendon_num[tendon] > 2 or any(force[tendon] for force in forces):
            yield f"tendon '{model.tendon(tendon).name}', which is more than a limit on two joints"
    for actuator in range(model.nu):
        on_joint = model.actuator_trntype[actuator] == mujoco.mjtTrn.mjTRN_JOINT
        if not on_joint or model.actuator_dyntype[actuator] != mujoco.mjtDyn.mjDYN_NONE:
            yield f"actuator '{model.actuator(actuator).name}', which is not a direct drive on a joint"
    for equality in range(model.neq):
        if model.eq_type[equality] == mujoco.mjtEq.mjEQ_JOINT:
            yield f"joint '{model.joint(model.eq_obj1id[equality]).name}', which is coupled to another"
        else:
            yield f"equality constraint {model.equality(equality).name or equality}"
    whole_model = {
        "a joint with two actuators": len(set(model.actuator_trnid[:, 0])) < model.nu,
        "no actuators": not model.nu,
        "flexes": model.nflex,
        "plugins": model.nplugin,
        "gravity compensation": model.body_gravcomp.any(),
        "fluid forces": model.opt.density or model.opt.viscosity,
        "gravity that is not along -z": model.opt.gravity[:2].any() or model.opt.gravity[2] >= 0,
        "damping or armature on the free joint": np.any(model.dof_damping[:6] + model.dof_armature[:6]),
    }
    yield from (feature for feature, present in whole_model.items() if present)
