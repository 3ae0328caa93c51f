import csv
import json
import os
import re
import signal
import time
from pathlib import Path

import numpy as np
import pytest
from distributed import LocalCluster

from zmptrack_ros.cli.main import main
from zmptrack_ros.control.methods import build_controller
from zmptrack_ros.evaluation.metrics import measure
from zmptrack_ros.evaluation.trial import run_trial
from zmptrack_ros.robot.keypoints import both
from zmptrack_ros.robot.survey import survey
from zmptrack_ros.sim.plant import Plant

PAGE = Path(__file__).parents[2] / "docs/evaluation.md"


@pytest.fixture
def evaluate(folder, capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(["evaluate", "--jobs", "1", *arguments])
        return ended.value.code, *capsys.readouterr()

    return run


def lines(out="results"):
    with Path(out, "trials.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def stored():
    return {path: path.stat().st_mtime_ns for path in Path("results/trials").glob("*/[0-9]*.json")}


def without_figures():
    with Path("study.yaml").open("a") as file:
        file.write("figures: false\n")


def test_a_study_gives_the_trials_that_its_parts_would(evaluate, robot, stand):
    code, out, _ = evaluate("study.yaml", "--json", "--seed", "5")
    assert code == 0
    assert [(line["row"], line["seed"]) for line in lines()] == [("B1", "5"), ("B1", "6"), ("Ours", "5"), ("Ours", "6")]
    alone = measure(robot, stand, run_trial(Plant(robot), build_controller(robot, "b1"), stand, seed=6))
    assert float(lines()[1]["slip_rms_cm_s"]) == pytest.approx(alone.slip_rms_cm_s, rel=1e-5)
    ours = json.loads(out)["rows"][1]
    assert ours["local_rmse_cm"] == pytest.approx(np.mean([float(x["local_rmse_cm"]) for x in lines()[2:]]), rel=1e-5)
    page = Path("results/report.html").read_text(encoding="utf-8")
    assert f"{ours['local_rmse_cm']:.1f} <small>±" in page and "2/2 <small>34–100%" in page
    assert page.count("data:image/jpeg") == page.count("data:image/png") == 2
    assert not re.search(r'(src|href)="(?!data:|#)', page)


def test_equal_rows_share_trials_and_a_changed_or_damaged_one_runs_again(evaluate):
    study = "figures: false\ntrials: 1\nmotions: {S: {clip: stand.npz}}\nrows: {A: {method: a4}, B: {%s}}"
    Path("study.yaml").write_text(study % "method: ours")
    assert "Running 1 trials" in evaluate("study.yaml")[2] and len(lines()) == 2
    next(iter(stored())).write_text("{")
    Path("study.yaml").write_text(study % "weights: {slip: 1}")
    assert "Running 2 trials" in evaluate("study.yaml")[2]


@pytest.mark.parametrize("kill", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_study_resumes_with_every_finished_trial(start, evaluate, kill):
    without_figures()
    process = start("study.yaml", "--trials", "50", "--jobs", "2")
    while len(stored()) < 2:
        assert process.poll() is None, process.communicate()
        time.sleep(0.02)
    os.killpg(process.pid, kill)
    errors, before = process.communicate()[1], stored()
    if kill == signal.SIGINT:
        assert process.returncode == 130 and "Traceback" not in errors
        assert len(lines()) == len(before) and "Unfinished" in Path("results/report.html").read_text(encoding="utf-8")
    trials = max(int(path.stem) for path in before) + 2
    assert f"Running {2 * trials - len(before)} trials" in evaluate("study.yaml", "--trials", str(trials))[2]
    assert before.items() < stored().items() and len(lines()) == 2 * trials


def test_a_dask_cluster_gives_the_same_trials(evaluate):
    without_figures()
    evaluate("study.yaml")
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        code = evaluate("study.yaml", "--out", "remote", "--cluster", cluster.scheduler_address, "--jobs", "2")[0]
        assert code == 0 and cluster.scheduler.n_tasks >= 4
    assert [line["slip_rms_cm_s"] for line in lines("remote")] == [line["slip_rms_cm_s"] for line in lines()]


def test_the_docs_own_residual_and_planner_run(start, folder, monkeypatch, robot, stand):
    example = re.search(r"```py\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)[1]
    assert len(example.splitlines()) < 30
    Path("my_ideas.py").write_text(example)
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    own = ("--methods", "my_ideas:WAITER", "--planner", "my_ideas:HalfRate")
    process = start("study.yaml", "--trials", "1", "--jobs", "2", *own)
    errors = process.communicate()[1]
    assert process.returncode == 0, errors
    assert float(lines()[0]["solver_failure_rate"]) >= 0.49
    last = np.load(next(Path("results/trials").glob("*/0.npz")))["qpos"][-1]
    before, after = survey(robot, np.array([stand.qpos[0], last])).keypoints[:, both("hand"), 2]
    assert (abs(after - 1) < 0.5 * abs(before - 1)).all()


def test_names_stay_text(evaluate):
    name = "=1+1 <script>$\\x{$ [/red]"
    study = {"title": name, "trials": 1, "motions": {name: {"clip": "stand.npz"}}, "rows": {name: {}}}
    Path("study.yaml").write_text(json.dumps(study))
    code, out, _ = evaluate("study.yaml")
    assert code == 0 and "[/red]" in out
    assert [lines()[0][column] for column in ("study", "motion", "row")] == [f"'{name}"] * 3
    assert "<script>" not in Path("results/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("nothing", "no such study"),
        ("study.yaml --trials 0", "number of trials"),
        ("study.yaml --jobs 0", "number of jobs"),
        ("study.yaml --seed -1", "seed"),
        ("study.yaml --methods b3", "no method is called 'b3'"),
        ("study.yaml --methods absent:TASK", "cannot load the method"),
        ("study.yaml --methods math:pi", "not a Task"),
        ("study.yaml --planner math:pi", "not a subclass of Planner"),
        ("study.yaml --motions swim", "no motion is called 'swim'"),
        ("study.yaml --out stand.npz", "cannot write"),
        ("main --data nowhere", "no such folder"),
        ("main --data .", "02_01.bvh: no such file"),
        ("clips", "--data"),
    ],
)
def test_bad_arguments_get_one_line_before_any_trial(evaluate, arguments, cause):
    code, _, errors = evaluate(*arguments.split())
    assert code == 2 and cause in errors.splitlines()[-1] and not Path("results").exists()
