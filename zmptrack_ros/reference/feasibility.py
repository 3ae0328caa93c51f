"""What a reference asks that its robot cannot do."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from zmptrack_ros.arrays import Bools, Floats
from zmptrack_ros.motion.filters import bridge, runs
from zmptrack_ros.reference.reference import RATE, Reference
from zmptrack_ros.robot.adjustments import by_joint
from zmptrack_ros.robot.description import FEET
from zmptrack_ros.robot.keypoints import EXTREMITIES, KEYPOINTS, both
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.robot.survey import survey

# Lengths are shares of the leg's.
_OUT_OF_REACH = 0.12
_ON_FLOOR = 0.1  # a knee, elbow, hip, shoulder or head this low lies on the floor
_AIRBORNE = 0.06
_BEYOND_FEET = 0.1
_FASTEST_RUN = 1.35  # speed ÷ √(g × leg)
_LONGEST_FLIGHT = 3.3  # time ÷ √(leg ÷ g): a second, for an adult
_TOO_FAST = 1.2  # of a joint's limit; a little more is made up for within the stride
_STILL = 0.15  # m/s


def find_warnings(reference: Reference, robot: Robot) -> list[str]:
    """One line each. Times count from the start of the clip, at the robot's pace."""
    found = []
    for text, frames, seconds in _troubles(reference, robot):
        spans = [run for run in runs(bridge(frames, round(0.05 * RATE))) if run.stop - run.start >= seconds * RATE]
        if spans:
            start, end = (max(frame / RATE - reference.start, 0) for frame in (spans[0].start, spans[0].stop))
            more = f" and {len(spans) - 1} more time(s)" if len(spans) > 1 else ""
            when = f"from {start:.1f} to {end:.1f} s" if end - start > 0.2 else f"at {start:.1f} s"
            found.append(f"{text} {when}{more}")
    if reference.hands and robot.tree.patch_start[FEET] == robot.tree.contact_count:
        found.append(f"the hands bear weight, but {robot.name}'s hands do not collide with the floor")
    return found


def speed_limits(robot: Robot) -> Floats:
    """For each joint, the stated limit, or the speed at which its damping takes all its torque."""
    stated, damping = by_joint(robot.description.speed_limits, robot.joint_names), robot.model.dof_damping[6:]
    damped = np.where(robot.torque_limits * damping > 0, robot.torque_limits / damping.clip(1e-9), np.inf)
    return np.minimum([stated.get(name) or np.inf for name in robot.joint_names], damped)


def _troubles(reference: Reference, robot: Robot) -> Iterator[tuple[str, Bools, float]]:
    """What is wrong, in which frames, and for how many seconds it must last to matter."""
    frames, posed, gravity = reference.frames, survey(robot, reference.qpos), -robot.model.opt.gravity[2]
    points = frames.keypoints + frames.pelvis[:, None]
    hip, knee, heel = (posed.keypoints[0, both(part)[0]] for part in ("hip", "knee", "heel"))
    leg = float(np.linalg.norm(hip - knee) + np.linalg.norm(knee - heel))
    heights = points[..., 2] - frames.floor[:, : robot.tree.contact_count].max(axis=1, keepdims=True)

    limits = speed_limits(robot)
    shares = ndimage.median_filter(np.abs(frames.posture_rate[:, : len(limits)]) / limits, (5, 1))
    worst = shares.max(axis=0).argmax()
    speeds = f"{shares[:, worst].max() * limits[worst]:.0f} rad/s of {robot.joint_names[worst]}"
    yield f"too fast: it asks {speeds}, whose limit is {limits[worst]:.0f},", shares[:, worst] > _TOO_FAST, 0

    travel = np.linalg.norm(frames.com_velocity[:, :2], axis=1)
    yield f"too fast: it runs at {travel.max():.1f} m/s", travel > _FASTEST_RUN * np.sqrt(gravity * leg), 0.2

    misses = np.linalg.norm(posed.keypoints - points, axis=2)[:, EXTREMITIES]
    far = misses.max(axis=0).argmax()
    text = f"out of reach: {KEYPOINTS[EXTREMITIES[far]]} falls short by up to {100 * misses.max():.0f} cm"
    yield text, misses[:, far] > _OUT_OF_REACH * leg, 0.2

    lying = np.delete(heights, EXTREMITIES, axis=1).min(axis=1) < _ON_FLOOR * leg
    yield "it kneels, sits or lies on the floor, which counts as a fall,", lying, 0.1

    airborne = (heights[:, EXTREMITIES].min(axis=1) > _AIRBORNE * leg) & ~lying
    yield "it hangs or stands on something", airborne, _LONGEST_FLIGHT * np.sqrt(leg / gravity)

    # At rest, the centre of mass must be over the supports; their bounding box is a generous outline.
    supports = np.where(heights[:, EXTREMITIES, None] < _AIRBORNE * leg, points[:, EXTREMITIES, :2], np.nan)
    low, high = np.fmin.reduce(supports, axis=1), np.fmax.reduce(supports, axis=1)
    outside = np.linalg.norm(posed.com[:, :2] - posed.com[:, :2].clip(low, high), axis=1) > _BEYOND_FEET * leg
    yield "it sits or leans on something", outside & (travel < _STILL) & ~lying, 0.5
