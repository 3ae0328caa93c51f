"""A cartwheel along x: a step into a lunge, then hand, hand, foot, foot, to a stand facing the way it came.

Time and x count from the handstand. The second half is the first one mirrored and played backwards, so only
the left limbs are described: each right limb does at t what the left does at −t.
"""

from functools import partial

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from zmptrack_ros.arrays import Floats
from zmptrack_ros.motion.synthetic import body as b
from zmptrack_ros.motion.synthetic.curves import Keys, ease, through, unit
from zmptrack_ros.motion.synthetic.feet import CLEARANCE
from zmptrack_ros.motion.synthetic.footholds import STAND_WIDTH
from zmptrack_ros.motion.synthetic.gait import ARM_REST, ARM_SPREAD, DT, STILL, standing
from zmptrack_ros.motion.synthetic.pendulum import EXACT, Pendulum, Stance
from zmptrack_ros.motion.synthetic.pose import Feet, arm_bones, assemble, balance, trunk_bones, two_links

BODY = b.Body()
PALM_HEIGHT = 0.03
MIRROR = np.array([-1.0, 1.0, 1.0])

# Seconds.
HALF = 2.0
STEP = (-1.4, -0.96)  # the left foot's swing into the lunge
FLIGHT = (-0.33, 0.65)  # its swing over the top
SUPPORT = (-0.37, 0.03)  # the left hand's stay on the floor
RELEASE = 0.22  # in which a limb passes between its place on the floor and its free swing

# Places on the floor, in metres.
STAND = (-1.58, 0.0)
LUNGE = (-1.0, 0.12)
HAND = (-0.38, 0.06)

# Keys of (time, value) up to the handstand. Angles are in degrees.
SINK: Keys = [(-1.3, 0.0), (-0.9, 0.05), (-0.48, 0.28), (-0.24, 0.06), (0.0, -0.08)]  # of the centre of mass
WHEEL: Keys = [(-1.4, 0), (-1.0, 15), (-0.7, 61), (-0.45, 86), (-0.22, 141)]  # of the spine; 180 at the top
TWIST: Keys = [(-1.0, 0), (-0.6, 37), (-0.3, 42)]  # about the spine; 90 at the top
TILT: Keys = [(-0.7, 0), (0.0, 18)]  # out of the plane, so that the arms need not be straight overhead

# Keys over the whole motion for the free left limbs.
SPLIT: Keys = [(-0.3, -77), (0.0, -40), (0.3, -12), (0.6, 32)]  # of the leg from the spine's line
EXTENSION: Keys = [(-0.3, 0.95), (0.0, 0.91), (0.6, 0.98)]  # of the leg
ARM_SWING: Keys = [(-0.9, 123), (-0.5, 104), (0.3, 129), (0.8, 123)]
ARM_OUT: Keys = [(-0.9, 25), (-0.5, 30), (0.3, 16), (0.8, 24)]
PIKE = 0.33  # of the legs towards the belly at the top, in radians


def cartwheel(fps: float) -> Floats:
    frames = round((HALF + STILL) * fps)
    times = np.clip(np.arange(-frames, frames + 1) / fps, -HALF, HALF)
    return balance(_centre_of_mass()(times), partial(_pose, times))


def _supports() -> list[tuple[Stance, Floats]]:
    """Each stay of a limb on the floor, timed from the start, and its place."""
    beside = np.array([0.0, STAND_WIDTH / 2])
    left = [
        (-np.inf, STEP[0], STAND + beside),
        (STEP[1], FLIGHT[0], np.array(LUNGE)),
        (*SUPPORT, np.array(HAND)),
        (FLIGHT[1], np.inf, (STAND - beside) * MIRROR[:2]),
    ]
    right = [(-lift, -land, place * MIRROR[:2]) for land, lift, place in left]
    return [
        (Stance(side, land + HALF, lift + HALF), place)
        for side, stays in enumerate((left, right))
        for land, lift, place in stays
    ]


def _centre_of_mass() -> CubicSpline:
    """The path that keeps the ZMP on the supports, given the turning of the body about it."""
    stances, places = zip(*_supports(), strict=True)
    pendulum = Pendulum(list(stances), 2 * HALF, DT)
    times = pendulum.times - HALF
    height = standing(BODY).com[0, 2] - gaussian_filter1d(through(-np.abs(times), SINK), 2.0, mode="nearest")
    vertical = np.pad(height, (1, 1 + len(stances)), mode="edge")
    com = np.column_stack([pendulum.loads @ np.array(places), height])
    moments = np.zeros((len(times), 2))
    for _ in range(3):
        for axis, moment in enumerate(moments.T):
            problem = pendulum.horizontal(np.array([STAND[axis], 0.0]), vertical, moment)
            problem.near(pendulum.footholds, np.array(places)[:, axis], EXACT)
            problem.near(pendulum.position[-1], STAND[axis] * MIRROR[axis], EXACT)
            com[:, axis] = pendulum.position @ problem.solve()[0]
        moments = pendulum.moments(balance(com, partial(_pose, times)))
    return CubicSpline(times, com, bc_type="clamped")


def _pose(times: Floats, pelvis: Floats) -> Floats:
    """Keypoints about the given pelvis, at times that are symmetric about zero."""
    wheel, twist = _half_turn(times, WHEEL, 180), -_half_turn(times, TWIST, 90)
    tilt = np.radians(through(-np.abs(times), TILT))
    trunk = Rotation.from_euler("YZY", np.column_stack([wheel, twist, -tilt]))
    bones = np.zeros((len(times), 8, 3))
    bones[:, :4] = trunk_bones(trunk, trunk) * BODY.upper_lengths[:4, None]
    hip = pelvis + bones[:, 0] / 2
    shoulder = pelvis + bones[:, 1] + bones[:, 2] / 2
    elbow, hand = _left_arm(times, shoulder, trunk)
    bones[:, 4:6], bones[:, 6:] = _both(elbow - shoulder), _both(hand - elbow)
    heels, toes, lateral = map(_both, _left_foot(times, hip, wheel, twist))
    return assemble(BODY, Feet(heels, toes, lateral * b.OUTWARD[:, None]), bones, pelvis)


def _both(left: Floats) -> Floats:
    return np.stack([left, left[::-1] * MIRROR], axis=1)


def _half_turn(times: Floats, keys: Keys, top: float) -> Floats:
    """An angle, in radians, that passes `top` at the handstand and goes on as far again."""
    return np.radians(through(times, [*keys, (0.0, top), *((-t, 2 * top - v) for t, v in reversed(keys))]))


def _left_arm(times: Floats, shoulder: Floats, trunk: Rotation) -> tuple[Floats, Floats]:
    def angle(keys: Keys, rest: float) -> Floats:
        resting = np.degrees(rest)
        return np.radians(through(times, [(0.2 - HALF, resting), *keys, (HALF - 0.2, resting)]))[:, None]

    direction = arm_bones(trunk, angle(ARM_SWING, ARM_REST + 0.2), angle(ARM_OUT, ARM_SPREAD), 0.0)[:, 0]
    swinging = shoulder + 0.975 * (BODY.upper_arm + BODY.forearm) * direction
    free = ease(np.maximum(SUPPORT[0] - times, times - SUPPORT[1]) / RELEASE)[:, None]
    target = free * swinging + (1 - free) * np.array([*HAND, PALM_HEIGHT])
    return two_links(shoulder, target, -trunk.apply(b.LEFT), BODY.upper_arm, BODY.forearm)


def _left_foot(times: Floats, hip: Floats, wheel: Floats, twist: Floats) -> tuple[Floats, Floats, Floats]:
    """The heel, the toe and the foot's leftward axis. It leaves the floor from the toe and lands on it."""
    stand, lunge, _, landing = (np.append(place, 0.0) for _, place in _supports()[:4])
    step = np.clip((times - STEP[0]) / (STEP[1] - STEP[0]), 0.0, 1.0)[:, None]
    over = (times > np.mean(FLIGHT))[:, None]
    ball = BODY.foot / 2 * b.FORWARD
    planted = stand + ball + ease(step) * (lunge - stand) + 1.2 * CLEARANCE * np.sin(np.pi * step) * b.UP
    planted = np.where(over, landing - ball, planted)

    aloft = np.minimum(times - FLIGHT[0], FLIGHT[1] - times)
    free, rolled = ease(aloft / RELEASE), ease((aloft + 0.12) / (RELEASE + 0.12))
    angle = wheel + np.radians(through(times, SPLIT))
    turns = [
        rolled * angle + (1 - rolled) * 2 * np.pi * over[:, 0],
        free * twist - (1 - free) * np.pi * over[:, 0],
    ]
    foot = Rotation.from_euler("YZ", np.column_stack(turns))
    direction = np.column_stack([-np.sin(angle), PIKE * np.sin(twist), -np.cos(angle)])
    ankle = hip + BODY.leg * through(times, EXTENSION)[:, None] * unit(direction)
    swinging = ankle + foot.apply([(1 - b.ANKLE_ALONG) * BODY.foot, 0.0, -b.ANKLE_HEIGHT])
    toe = planted + free[:, None] * (swinging - planted)
    return toe - foot.apply(2 * ball), toe, foot.apply(b.LEFT)
