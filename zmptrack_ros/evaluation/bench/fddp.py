"""Crocoddyl's FDDP on the same robot, for comparison. It needs the `crocoddyl` package.

It is told its contacts, both feet flat throughout, which our planner must find for itself. It tracks the sixteen
keypoints with a wrench cone on each foot, and has posture and control costs.
"""

from collections.abc import Sequence
from time import perf_counter
from typing import Any

import crocoddyl
import mujoco
import numpy as np
import pinocchio

from zmptrack_ros.arrays import Floats
from zmptrack_ros.reference.reference import Reference
from zmptrack_ros.robot.keypoints import both
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.robot.survey import survey

REPEATS = 60
SWAY = np.array([0.02, 0.03, -0.05])  # m that the targets move over the horizon
SOLE, FRICTION = np.array([0.2, 0.1]), 0.7


def pinocchio_model(model: mujoco.MjModel) -> Any:
    """The same tree, with every frame parallel to the world's at qpos0."""
    data, tree, joint_of, anchors = mujoco.MjData(model), pinocchio.Model(), [0] * model.nbody, [np.zeros(3)]
    mujoco.mj_kinematics(model, data)
    for body in range(1, model.nbody):
        parent = joint_of[model.body_parentid[body]]
        for joint in np.flatnonzero(model.jnt_bodyid == body):
            kind = (
                pinocchio.JointModelRevoluteUnaligned(data.xaxis[joint]) if joint else pinocchio.JointModelFreeFlyer()
            )
            anchors.append(data.xanchor[joint].copy() if joint else np.zeros(3))
            parent = tree.addJoint(parent, kind, pinocchio.SE3(np.eye(3), anchors[-1] - anchors[parent]), str(joint))
        inertia = pinocchio.Inertia(model.body_mass[body], np.zeros(3), np.diag(model.body_inertia[body]))
        centre = pinocchio.SE3(data.ximat[body].reshape(3, 3), data.xipos[body] - anchors[parent])
        tree.appendBodyToJoint(parent, inertia, centre)
        joint_of[body] = parent
    return tree


def _frames(tree: Any, joints: Sequence[int], points: Floats) -> list[int]:
    data = tree.createData()
    pinocchio.forwardKinematics(tree, data, pinocchio.neutral(tree))
    frames: list[int] = []
    for joint, point in zip(joints, points, strict=True):
        place = pinocchio.SE3(np.eye(3), point - data.oMi[joint].translation)
        name = f"keypoint {len(frames)}"
        frames.append(tree.addFrame(pinocchio.Frame(name, joint, place, pinocchio.FrameType.OP_FRAME)))
    return frames


def _knot(state: Any, stand: Floats, targets: dict[int, Floats], soles: dict[int, Floats], step: float) -> Any:
    actuation = crocoddyl.ActuationModelFloatingBase(state)
    size = actuation.nu
    contacts, costs = crocoddyl.ContactModelMultiple(state, size), crocoddyl.CostModelSum(state, size)

    def add_cost(weight: float, *parts: Any) -> None:
        costs.addCost(str(len(costs.costs)), crocoddyl.CostModelResidual(state, *parts), weight)

    for frame, point in soles.items():
        place, gains = pinocchio.SE3(np.eye(3), point), np.array([0.0, 50.0])
        contact = crocoddyl.ContactModel6D(state, frame, place, pinocchio.LOCAL_WORLD_ALIGNED, size, gains)
        contacts.addContact(str(frame), contact)
        cone = crocoddyl.WrenchCone(np.eye(3), FRICTION, SOLE)
        barrier = crocoddyl.ActivationModelQuadraticBarrier(crocoddyl.ActivationBounds(cone.lb, cone.ub))
        add_cost(1.0, barrier, crocoddyl.ResidualModelContactWrenchCone(state, frame, cone, size))
    for frame, point in targets.items():
        add_cost(1e3, crocoddyl.ResidualModelFrameTranslation(state, frame, point, size))
    add_cost(1.0, crocoddyl.ResidualModelState(state, stand, size))
    add_cost(1e-3, crocoddyl.ResidualModelControl(state, size))
    dynamics = crocoddyl.DifferentialActionModelContactFwdDynamics(state, actuation, contacts, costs, 0.0, True)
    return crocoddyl.IntegratedActionModelEuler(dynamics, step)


def fddp_iteration(robot: Robot, reference: Reference, steps: Sequence[float]) -> float:
    """The median seconds of one iteration on one thread, warm-started, with a full step taken at the first try."""
    tree = pinocchio_model(robot.model)
    rest = survey(robot, robot.model.qpos0).keypoints[0]
    joints = [int(link) - 4 for link in robot.tree.keypoint_link[: len(rest)]]  # our root is six links, its is one
    frames = _frames(tree, joints, rest)
    posture = pinocchio.neutral(tree)
    posture[7:] = reference.qpos[0, 7:] - robot.model.qpos0[7:]
    data, state, stand = tree.createData(), crocoddyl.StateMultibody(tree), np.r_[posture, np.zeros(tree.nv)]
    pinocchio.framesForwardKinematics(tree, data, posture)
    points = {frame: data.oMf[frame].translation.copy() for frame in frames}
    soles = {frames[index]: points[frames[index]] for index in both("heel")}
    knots = [
        _knot(state, stand, {frame: point + share * SWAY for frame, point in points.items()}, soles, step)
        for share, step in zip(np.linspace(0, 1, len(steps) + 1), [*steps, 0.0], strict=True)
    ]
    problem = crocoddyl.ShootingProblem(stand, knots[:-1], knots[-1])
    problem.nthreads = 1
    solver, states = crocoddyl.SolverFDDP(problem), [stand] * len(knots)
    solver.solve(states, problem.quasiStatic(states[:-1]), 50)
    states, controls = [x.copy() for x in solver.xs], [u.copy() for u in solver.us]
    problem.x0 = stand + np.r_[np.zeros(tree.nq + 6), np.full(tree.nv - 6, 0.01)]  # as after a tick
    seconds = []
    for _ in range(REPEATS):
        began = perf_counter()
        solver.solve(states, controls, 1, False)
        seconds.append(perf_counter() - began)
    if solver.stepLength != 1:
        raise RuntimeError("FDDP backtracked, so its time is not that of its best case")
    return float(np.median(seconds))
