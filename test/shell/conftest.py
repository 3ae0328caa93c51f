import pytest

from zmptrack_ros.api import Tracker
from zmptrack_ros.cli.main import main


@pytest.fixture
def zmptrack(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder, and gives its exit code, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return ended.value.code, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def stride(robot):
    """A short piece of a walk."""
    return Tracker("walk", robot, window=(2.0, 2.6)).reference


@pytest.fixture(scope="session")
def walked(robot, stride):
    return Tracker(stride, robot).run()
