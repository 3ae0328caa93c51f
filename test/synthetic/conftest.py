from functools import cache

import numpy as np
import pytest

from zmptrack_ros.motion.synthetic import body as b
from zmptrack_ros.motion.synthetic.builtins import BUILTINS


@pytest.fixture(scope="session")
def builtin():
    return cache(lambda name: BUILTINS[name]())


@pytest.fixture
def assert_stands():
    """Checks that the last 0.3 s of some frames are a still, balanced stand."""

    def check(positions, fps):
        pose = positions[-1]
        np.testing.assert_allclose(positions[-1 - round(0.3 * fps) :] - pose, 0.0, atol=1e-3)
        soles = pose[b.HEELS + b.TOES]
        np.testing.assert_allclose(soles[:, 2], 0.0, atol=2e-3)
        np.testing.assert_allclose(b.centre_of_mass(pose)[:2], soles.mean(axis=0)[:2], atol=5e-3)
        gap = soles[[0, 2]].mean(axis=0) - soles[[1, 3]].mean(axis=0)
        left = pose[b.HIPS[0]] - pose[b.HIPS[1]]
        left /= np.linalg.norm(left)
        assert gap @ left > 0.14
        assert np.linalg.norm(np.cross(gap, left)) < 0.1
        np.testing.assert_allclose(pose[b.HEAD, :2], pose[b.PELVIS, :2], atol=0.01)

    return check


@pytest.fixture
def skating():
    """The RMS speed of the heels, toes and hands that are on the floor."""

    def measure(positions, fps):
        points = positions[:, b.HEELS + b.TOES + b.HANDS]
        down = points[..., 2] < np.array([0, 0, 0, 0, 0.03, 0.03]) + 1e-3
        speed = np.linalg.norm(np.diff(points[..., :2], axis=0), axis=-1) * fps
        return np.sqrt(np.mean(speed[down[1:] & down[:-1]] ** 2))

    return measure
