from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from zmptrack_ros.control.methods import build_controller
from zmptrack_ros.evaluation.metrics import BLOCK, measure
from zmptrack_ros.evaluation.recording import Recording
from zmptrack_ros.evaluation.trial import run_trial
from zmptrack_ros.robot.survey import survey
from zmptrack_ros.sim.plant import Plant


@pytest.fixture
def statue(robot, stand):
    """A reference, and a recording of several blocks that matches it exactly."""
    steps, frames, found = 2 * BLOCK + 7, stand.frames.copy(), survey(robot, stand.qpos[0])
    frames.keypoints, frames.rotation, frames.intent = found.keypoints - found.keypoints[:, :1], found.rotation, 0
    time, qpos = 0.005 * np.arange(steps), stand.qpos[[0] * steps]
    zeros = (np.zeros((steps, *shape)) for shape in ((27,), (21,), (4, 6), (4, 2), ()))
    return replace(stand, frames=frames, end=time[-1]), Recording(time, qpos, *zeros, np.ones(steps, bool), False)


def test_gliding_is_a_progress_error_but_no_local_error(robot, statue):
    reference, recording = statue
    recording.qpos[:, 1] += 0.4 * recording.time
    recording.sliding[:, 0] = 2 * 0.4**2, 2
    found = measure(robot, reference, recording)
    assert (found.local_rmse_cm, found.progress_error_m_s, found.slip_rms_cm_s) == pytest.approx((0, 0.4, 40), abs=1e-6)
    assert found.success and not found.completed


def test_turning_is_a_heading_error_but_no_local_error(robot, statue):
    reference, recording = statue
    turn = Rotation.from_rotvec(np.outer(np.linspace(0, 0.7, len(recording.time)), (0, 0, 1)))
    recording.qpos[:, 3:7] = np.roll((turn * Rotation.from_quat(np.roll(recording.qpos[0, 3:7], -1))).as_quat(), 1, 1)
    found = measure(robot, reference, recording)
    assert (found.local_rmse_cm, found.heading_error_deg) == pytest.approx((0, np.degrees(0.7)), abs=1e-6)
    assert not found.completed


def test_a_limp_robot_fails_and_ends_its_trial(robot, stand):
    limp = build_controller(robot, weights={"control": 1e12})
    recording = run_trial(Plant(robot), limp, stand, settling_time=5)
    assert recording.failed and recording.time[-1] < 3
    assert not measure(robot, stand, recording).success
