"""That the benchmarks measure what they say. Nothing here depends on how fast the machine is."""

import json

import mujoco
import numpy as np
import pytest

from zmptrack_ros.cli.bench_features import write_long_clip
from zmptrack_ros.motion.load import load_clip
from zmptrack_ros.reference.store import save_reference


def test_bench_reports_solve_times_knot_costs_memory_and_start_up(
    zmptrack, robot, stride, walked, tmp_path, monkeypatch
):
    monkeypatch.setattr("zmptrack_ros.evaluation.bench.processes.REPEATS", 1)
    save_reference(tmp_path / "stride.npz", stride, robot, None)
    minutes = 1.1 * stride.duration / 60
    parts = ("solve", "knots", "memory", "startup")
    code, out, _ = zmptrack("bench", *parts, "--motion=stride.npz", f"--minutes={minutes}", "--json")
    assert code == 0
    solve, knots, memory, startup = json.loads(out)["robots"]["humanoid"].values()
    (solved,) = solve.values()
    assert 0 < solved["p95_ms"] <= solved["p99.9_ms"]
    assert solved["rmse_cm"] == pytest.approx(walked.summary["local_rmse_cm"], rel=0.05)
    ours, theirs = knots.values()
    assert theirs["times_ours"] == pytest.approx(theirs["per_knot_us"] / ours["per_knot_us"])
    assert memory["loop"]["upright_s"] == pytest.approx(60 * minutes, abs=0.01)
    assert list(startup) == ["--help", "first torque"]


@pytest.mark.parametrize(("arguments", "cause"), [("speed", "solve"), ("--minutes=0", "minutes"), ("--robot=x", "x:")])
def test_bench_names_bad_input(zmptrack, arguments, cause):
    code, out, err = zmptrack("bench", arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_the_long_clip_has_no_jumps(tmp_path):
    write_long_clip(tmp_path / "long.npz", 20)
    clip = load_clip(tmp_path / "long.npz")
    assert clip.duration == pytest.approx(20, abs=0.1)
    assert np.abs(np.diff(np.load(tmp_path / "long.npz")["positions"], axis=0)).max() * clip.fps < 6


def test_crocoddyl_is_given_our_robot(robot):
    pinocchio = pytest.importorskip("pinocchio", reason="needs the crocoddyl extra")
    from zmptrack_ros.evaluation.bench.fddp import pinocchio_model

    tree, data, inertia = pinocchio_model(robot.model), mujoco.MjData(robot.model), np.zeros(robot.model.nv)
    posture = pinocchio.neutral(tree)
    posture[7:] = data.qpos[7:] = np.random.default_rng(0).uniform(-1, 1, tree.nv - 6)
    mujoco.mj_forward(robot.model, data)
    velocity = np.r_[np.zeros(6), np.linspace(-1, 1, tree.nv - 6)]
    mujoco.mj_mulM(robot.model, data, inertia, velocity)
    energy = pinocchio.computeKineticEnergy(tree, tree.createData(), posture, velocity)
    assert 2 * energy == pytest.approx(velocity @ (inertia - robot.model.dof_armature * velocity))
