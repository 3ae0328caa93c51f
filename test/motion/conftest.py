import pytest

from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.load import load_clip


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


@pytest.fixture
def refusal():
    """The message that a source is refused with, checked to be one line."""

    def refusal(source, **options):
        with pytest.raises(InputError) as caught:
            load_clip(source, **options)
        assert "\n" not in str(caught.value)
        return str(caught.value)

    return refusal
