"""Vectors, quaternions (wxyz) and spatial vectors (angular, then linear, at the world's origin)."""

import math

from zmptrack_ros.arrays import Floats
from zmptrack_ros.numerics.jit import inline
from zmptrack_ros.numerics.simd import Vec, dot, load3, vector


@inline
def cross(a: Vec, b: Vec) -> Vec:
    return vector((a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]))


@inline
def combine(axes: Floats, index: int, weights: Vec) -> Vec:
    """The three vectors `axes[index]`, weighted and summed: local to world, if they are a frame's axes."""
    first, second, third = load3(axes, (index, 0)), load3(axes, (index, 1)), load3(axes, (index, 2))
    return weights[0] * first + weights[1] * second + weights[2] * third


@inline
def yawed(a: Vec, cosine: float, sine: float) -> Vec:
    return vector((cosine * a[0] - sine * a[1], sine * a[0] + cosine * a[1], a[2]))


@inline
def compose(a: Vec, b: Vec) -> Vec:
    return (
        a[0] * b
        + a[1] * vector((-b[1], b[0], -b[3], b[2]))
        + a[2] * vector((-b[2], b[3], b[0], -b[1]))
        + a[3] * vector((-b[3], -b[2], b[1], b[0]))
    )


@inline
def conjugate(a: Vec) -> Vec:
    return vector((a[0], -a[1], -a[2], -a[3]))


@inline
def normalised(a: Vec) -> Vec:
    return (1.0 / math.sqrt(dot(a, a))) * a


@inline
def rotated(quaternion: Vec, a: Vec) -> Vec:
    axis = vector((quaternion[1], quaternion[2], quaternion[3]))
    twice = 2.0 * cross(axis, a)
    return a + quaternion[0] * twice + cross(axis, twice)


@inline
def exp(turn: Vec) -> Vec:
    """The quaternion of a rotation vector."""
    angle = math.sqrt(dot(turn, turn)) + 1e-30
    axis = (math.sin(0.5 * angle) / angle) * turn
    return vector((math.cos(0.5 * angle), axis[0], axis[1], axis[2]))


@inline
def log(quaternion: Vec) -> Vec:
    """The shortest rotation vector of a quaternion, which need not have unit length."""
    axis = vector((quaternion[1], quaternion[2], quaternion[3]))
    sine = math.sqrt(dot(axis, axis)) + 1e-30
    return (math.copysign(2.0, quaternion[0]) * math.atan2(sine, abs(quaternion[0])) / sine) * axis


@inline
def spatial(angular_part: Vec, linear_part: Vec) -> Vec:
    a, b = angular_part, linear_part
    return vector((a[0], a[1], a[2], b[0], b[1], b[2]))


@inline
def angular(a: Vec) -> Vec:
    return vector((a[0], a[1], a[2]))


@inline
def linear(a: Vec) -> Vec:
    return vector((a[3], a[4], a[5]))


@inline
def zero6() -> Vec:
    return vector((0.0, 0.0, 0.0, 0.0, 0.0, 0.0))


@inline
def velocity_at(twist: Vec, point: Vec) -> Vec:
    return linear(twist) + cross(angular(twist), point)


@inline
def wrench_of(force: Vec, point: Vec) -> Vec:
    return spatial(cross(point, force), force)


@inline
def cross_motion(twist: Vec, motion: Vec) -> Vec:
    """The rate of change of a motion vector carried along by `twist`."""
    spin = angular(twist)
    return spatial(cross(spin, angular(motion)), cross(spin, linear(motion)) + cross(linear(twist), angular(motion)))


@inline
def cross_force(twist: Vec, force: Vec) -> Vec:
    """The rate of change of a force vector carried along by `twist`."""
    spin = angular(twist)
    return spatial(cross(spin, angular(force)) + cross(linear(twist), linear(force)), cross(spin, linear(force)))


@inline
def momentum_of(inertia: Floats, index: int, mass: float, twist: Vec) -> Vec:
    """`inertia[index]` holds the three rows of the inertia about the origin, then mass × centre."""
    moment = load3(inertia, (index, 3))
    return spatial(
        combine(inertia, index, angular(twist)) + cross(moment, linear(twist)),
        mass * linear(twist) - cross(moment, angular(twist)),
    )
