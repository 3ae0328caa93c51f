import subprocess
import sys
from dataclasses import replace

import pytest

from zmptrack_ros.reference.load import load_reference
from zmptrack_ros.reference.store import save_reference

STUDY = """
title: Standing
trials: 2
motions:
  Stand: {clip: stand.npz}
rows:
  B1: {method: b1}
  Ours: {}
"""


@pytest.fixture(scope="session")
def stand(robot):
    """A fifth of a second of standing, which makes a trial cheap."""
    walk = load_reference("walk", robot)
    return replace(walk, frames=walk.frames[[0] * 21], qpos=walk.qpos[[0] * 21], start=0.0, end=0.2)


@pytest.fixture
def folder(tmp_path, monkeypatch, robot, stand):
    """The working folder, with study.yaml and its clip."""
    save_reference(tmp_path / "stand.npz", stand, robot)
    (tmp_path / "study.yaml").write_text(STUDY)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def start(folder):
    """Starts `zmptrack evaluate` in a process group of its own."""

    def run(*arguments):
        command = [sys.executable, "-m", "zmptrack_ros", "evaluate", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, text=True, start_new_session=True, **pipes)

    return run
