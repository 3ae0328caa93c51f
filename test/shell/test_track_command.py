import json
import subprocess
import sys

import imageio_ffmpeg
import mujoco
import numpy as np
import pytest
from PIL import Image

from zmptrack_ros.api import Tracker

SHORT = ("track", "walk", "--window", "2:2.6")
CONTRACT = (
    "trials success_rate completed_rate local_rmse_cm slip_rms_cm_s zmp_margin_p10_cm progress_error_m_s "
    "heading_error_deg solve_ms_mean solve_ms_p95 timeout_rate solver_failure_rate"
)


def test_json_is_one_object_with_the_promised_keys(zmptrack):
    code, out, err = zmptrack(*SHORT, "--trials", 2, "--json")
    summary = json.loads(out)
    assert code == 0
    assert set(CONTRACT.split()) <= set(summary)
    assert (summary["trials"], summary["completed_rate"]) == (2, 1)
    assert "Tracking" in err


def test_a_saved_run_is_the_seeds_own_and_replays_under_plain_mj_step(zmptrack, walked):
    code, out, _ = zmptrack(*SHORT, "--out", "runs/first.npz")
    assert code == 0
    assert "Local RMSE" in out
    run = dict(np.load("runs/first.npz", allow_pickle=False))
    assert run["format_version"] == 1
    np.testing.assert_array_equal(run["qpos"], walked.recording.qpos)
    model = mujoco.MjModel.from_xml_string(str(run["mjcf"]))
    assert np.abs(run["ctrl"]).max() <= 1
    np.testing.assert_allclose(np.diff(run["time"]), model.opt.timestep)
    data = mujoco.MjData(model)
    data.qpos, data.qvel = run["qpos"][0], run["qvel"][0]
    for control, qpos, qvel in zip(run["ctrl"], run["qpos"][1:], run["qvel"][1:], strict=False):
        data.ctrl = control
        mujoco.mj_step(model, data)
        np.testing.assert_allclose(np.r_[data.qpos, data.qvel], np.r_[qpos, qvel], atol=1e-9)


def test_video_strip_and_plots_are_written_with_no_display(zmptrack, walked, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    code, _, _ = zmptrack(*SHORT, "--video=-a:b.MP4", "--strip", "strip.png", "--plots", "plots.png")
    assert code == 0
    _, seconds = imageio_ffmpeg.count_frames_and_secs("./-a:b.MP4")
    assert seconds == pytest.approx(walked.recording.time[-1], abs=0.15)
    assert all(np.asarray(Image.open(name)).std() > 10 for name in ("strip.png", "plots.png"))


@pytest.mark.parametrize(
    "option",
    [
        "--seed=1",
        "--method=b1",
        "--method=classic",
        "--planner=gradient",
        "--weight=keypoints=10",
        "--keep-timing",
        "--dynamics-filter",
    ],
)
def test_an_option_changes_the_run(zmptrack, walked, option):
    code, out, _ = zmptrack(*SHORT, option, "--json")
    assert code == 0
    assert json.loads(out)["local_rmse_cm"] != walked.summary["local_rmse_cm"]


def test_retuning_acts_within_the_trial_and_outlasts_it(robot, stride, walked):
    tracker = Tracker(stride, robot)
    retuned = tracker.run(watch=lambda step: step.time == 0.5 and tracker.retune({"keypoints": 1.0})).recording
    np.testing.assert_array_equal(retuned.qpos[:100], walked.recording.qpos[:100])
    assert not np.allclose(retuned.qpos[120], walked.recording.qpos[120])
    assert tracker.weights["keypoints"] == 1.0


def test_help_loads_nothing_heavy():
    script = "import sys; from zmptrack_ros.cli.main import build_app; build_app(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "numba", "mujoco", "scipy", "matplotlib"} & set(loaded)
