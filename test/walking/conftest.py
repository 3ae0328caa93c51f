import pytest

from zmptrack_ros.walking.biped import Biped


@pytest.fixture(scope="session")
def biped(robot):
    return Biped(robot)
