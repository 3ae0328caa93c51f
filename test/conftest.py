from pathlib import Path

import pytest

from zmptrack_ros.robot.robot import load_robot


@pytest.fixture(scope="session")
def shared():
    """The folder of public clips and robots beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "motions").is_dir():
        pytest.skip("no public data beside the checkout")
    return folder


@pytest.fixture(scope="session")
def robot():
    return load_robot()
