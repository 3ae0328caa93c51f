"""A robot as a walker: its legs, its pendulum, and the postures that put its feet and weight in place."""

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from zmptrack_ros.arrays import Floats
from zmptrack_ros.numerics.box_qp import BOX_QP
from zmptrack_ros.numerics.jit import record
from zmptrack_ros.robot.ik import solve_postures
from zmptrack_ros.robot.keypoints import both
from zmptrack_ros.robot.kinematics import POSE, place_links
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.robot.survey import survey
from zmptrack_ros.walking.footsteps import standing
from zmptrack_ros.walking.ik import LIMBS, PELVIS, solve_frames
from zmptrack_ros.walking.multibody import momentum, velocities
from zmptrack_ros.walking.pendulum import Pendulum
from zmptrack_ros.walking.poses import LEFT, PITCH, YAW, Z, angles_of
from zmptrack_ros.walking.style import Style

LEAN = 0.06  # rad forward; it leaves the hips room to extend
STRAIGHTEST_KNEE = 0.15  # rad
ARM_SWING = 0.3  # rad
COLD_STEPS = 30


class Biped:
    def __init__(self, robot: Robot, style: Style | None = None) -> None:
        """By default the style is the standard one, scaled to the robot's legs."""
        self.robot, self.data, tree = robot, mujoco.MjData(robot.model), robot.tree
        self._tree, self._pose, self._qp = tree, record(POSE), record(BOX_QP, count=tree.nv)
        self._qpos = self._pose.qpos[: tree.nv + 1]
        self._qpos[:] = robot.model.qpos0
        place_links(tree, self._pose)
        rest = survey(robot, robot.model.qpos0)
        points, self.knees = rest.keypoints[0], tree.keypoint_link[both("knee")]
        links = [*tree.patch_link[:2], tree.keypoint_link[0]]
        chains = [tree.chain[link, 6 : tree.depth[link] + 1] for link in links]
        self.legs = [chain[len(chains[PELVIS]) :] for chain in chains[:2]]  # degrees of freedom, from the hip down
        self.ankles = [leg[leg > knee] for leg, knee in zip(self.legs, self.knees, strict=True)]
        soles = points[both("heel")].copy()
        soles[:, 0] = [self._pose.origin[ankle[0], 0] for ankle in self.ankles]
        self.leg_length = float(points[0, Z] - soles[0, Z])
        self.style = style or Style().for_leg(self.leg_length)
        self.mass, self.gravity = float(tree.subtree_mass[0]), float(tree.gravity)
        self.corners = [self._find_corners(side, sole) for side, sole in enumerate(soles)]
        self.outline, self.reach = self._measure_sole()
        self._limbs = self._describe_limbs(links, soles)
        self._mounts = [self._mount(link, point) for link, point in zip(links, [*soles, points[0]], strict=True)]
        self.foot_bodies = [body for body, _, _ in self._mounts[:2]]
        self._angles, self._arm_swing = self._hang_arms(points)
        upright = survey(robot, np.r_[robot.model.qpos0[:7], self._angles]).com[0]
        self.tallest = float(upright[Z] - soles[0, Z])  # the centre of mass's height on straight legs
        self.pendulum = Pendulum(self.tallest - self.style.crouch, self.gravity)
        self.stand = self._first_stand()
        self.swing_share = self._weigh_swing()

    def postures(self, feet: Floats, com: Floats, yaw: Floats, near: Floats | None = None) -> Floats:
        """qpos for each frame of feet poses, centre of mass and heading. `near` is close to the first."""
        goals = np.zeros((len(feet), 3, 6))
        goals[:, :2], goals[:, PELVIS, :3], goals[:, PELVIS, YAW], goals[:, PELVIS, PITCH] = feet, com, yaw, LEAN
        stride = feet[:, 0, :2] - feet[:, 1, :2]
        ahead = (stride[:, 0] * np.cos(yaw) + stride[:, 1] * np.sin(yaw)) / self.leg_length
        return self.solve(goals, self._angles + ahead[:, None] * self._arm_swing, near)

    def solve(self, goals: Floats, angles: Floats, near: Floats | None = None) -> Floats:
        """qpos for each frame of IK goals, with all but the legs at `angles`."""
        qpos = np.zeros((len(goals), len(self._qpos)))
        self._qpos[:] = self._stand_at(goals[0, PELVIS]) if near is None else near
        steps = COLD_STEPS if near is None else 3
        solve_frames(self._tree, self._limbs, self._pose, self._qp, goals, angles, steps, qpos)
        return qpos

    def observe(self, qpos: Floats, qvel: Floats) -> tuple[Floats, Floats]:
        """The IK goals that a state meets, and the rows of `momentum`. The first two goals are the feet's poses."""
        state, goals = momentum(self.robot.model, self.data, qpos, qvel), np.zeros((3, 6))
        for goal, (body, offset, level) in zip(goals, self._mounts, strict=True):
            axes = self.data.xmat[body].reshape(3, 3)
            goal[:3], goal[3:] = self.data.xpos[body] + axes @ offset, angles_of(axes @ level)
        goals[PELVIS, :3] = state[0]
        return goals, state

    def _describe_limbs(self, links: list[int], soles: Floats) -> np.record:
        tree, pose = self._tree, self._pose
        limbs = record(LIMBS, link=links, level_axes=pose.axes[links], low=tree.low, high=tree.high)
        limbs.toe_ahead = self.outline[1, 0]
        toes = soles + np.array([limbs.toe_ahead, 0, 0])
        limbs.toe = np.einsum("fij,fj->fi", pose.axes[links[:2]], toes - pose.origin[links[:2]])
        limbs.low[:6], limbs.high[:6], limbs.hold[6:] = -np.inf, np.inf, 100.0
        limbs.hold[np.concatenate(self.legs)] = 0.0
        for knee in self.knees:  # never straight, where the leg would not know which way to fold
            bounds, sign = (limbs.low, 1) if pose.axes[knee, 2, 1] > 0 else (limbs.high, -1)
            bounds[knee] = sign * max(sign * bounds[knee], sign * tree.zero_angle[knee] + STRAIGHTEST_KNEE)
        return limbs

    def _find_corners(self, side: int, sole: Floats) -> Floats:
        """x and y of a foot's contacts, from under its ankle."""
        link, contacts = self._tree.patch_link[side], slice(*self._tree.patch_start[side : side + 2])
        return (self._pose.origin[link] + self._tree.contact_offset[contacts] @ self._pose.axes[link] - sole)[:, :2]

    def _measure_sole(self) -> tuple[Floats, Floats]:
        """Two boxes about the ankle, as their lowest and highest x and y: the sole, and where the ZMP can be held."""
        tree, pose, corners = self._tree, self._pose, self.corners[LEFT]
        across = np.abs(corners[:, 1]).mean()
        outline = np.array([[corners[:, 0].min(), -across], [corners[:, 0].max(), across]])
        ankle = self.ankles[LEFT]
        strength = (tree.torque_limit[ankle, None] * np.abs(pose.axes[ankle, 2, 1::-1])).max(axis=0)
        lever = np.maximum(strength / (self.mass * self.gravity), 0.005)
        return outline, outline.clip(-lever, lever)

    def _mount(self, link: int, point: Floats) -> tuple[int, Floats, Floats]:
        """A link's body, and in that body a point and the world's axes of the model's default pose."""
        model, body = self.robot.model, int(self.robot.model.dof_bodyid[link])
        momentum(model, self.data, model.qpos0, np.zeros(model.nv))
        axes = self.data.xmat[body].reshape(3, 3).T.copy()
        return body, axes @ (point - self.data.xpos[body]), axes

    def _hang_arms(self, rest: Floats) -> tuple[Floats, Floats]:
        """Joint angles with the arms down, and their change as the left foot gets a leg's length ahead."""
        shoulders, elbows, hands = (both(part) for part in ("shoulder", "elbow", "hand"))
        found = []
        for swing in (-ARM_SWING, ARM_SWING):
            points, forward = rest.copy(), np.array([-swing, swing])
            for start, end, bend in ((shoulders, elbows, 0.0), (elbows, hands, 0.9)):
                way = np.column_stack([np.sin(forward + bend), (0.25, -0.25), -np.cos(forward + bend)])
                length = np.linalg.norm(rest[end] - rest[start], axis=1) / np.linalg.norm(way, axis=1)
                points[end] = points[start] + length[:, None] * way
            found.append(solve_postures(self.robot, points[None])[0, 7:])
        tree, arms = self._tree, np.zeros(self._tree.nv, bool)
        left, right = (set(tree.chain[link, : tree.depth[link] + 1]) for link in tree.keypoint_link[hands])
        arms[list(left ^ right)] = True
        angles = np.where(arms[6:], np.mean(found, axis=0), self.robot.model.qpos0[7:])
        return angles, arms[6:] * (found[1] - found[0])

    def _first_stand(self) -> Floats:
        self.stand, knees = self.robot.model.qpos0.copy(), self.knees
        self.stand[knees + 1] = self.stand[knees + 1].clip(self._limbs.low[knees], self._limbs.high[knees])
        feet = np.array([standing(LEFT, self.style.width)])
        return self.postures(feet, np.array([[0, 0, self.pendulum.height]]), np.zeros(1))[0]

    def _weigh_swing(self) -> float:
        """κ: the angular momentum that a foot's speed gives, over mass × height × that speed."""
        feet, nudge = np.tile(standing(LEFT, self.style.width), (3, 1, 1)), 0.01
        feet[:, LEFT, 0] = -nudge, 0, nudge
        qpos = self.postures(feet, np.tile([0, 0, self.pendulum.height], (3, 1)), np.zeros(3))
        spin = self.observe(qpos[1], velocities(self.robot.model, qpos, nudge)[1])[1][2]
        return float(-spin[1] / self.pendulum.height)

    def _stand_at(self, goal: Floats) -> Floats:
        qpos = self.stand.copy()
        qpos[:3] += goal[:3] - (0, 0, self.pendulum.height)
        turned = Rotation.from_euler("z", goal[YAW]) * Rotation.from_quat(np.roll(qpos[3:7], -1))
        qpos[3:7] = np.roll(turned.as_quat(), 1)
        return qpos
