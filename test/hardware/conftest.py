import pytest

from zmptrack_ros.control.controller import Controller
from zmptrack_ros.evaluation.trial import run_trial
from zmptrack_ros.reference.load import load_reference
from zmptrack_ros.sim.plant import Plant


@pytest.fixture(scope="session")
def short_run(robot):
    return load_reference("run", robot, (2.0, 2.8))


@pytest.fixture(scope="session")
def ran(robot, short_run):
    """A recording on the true state."""
    return run_trial(Plant(robot), Controller(robot), short_run)
