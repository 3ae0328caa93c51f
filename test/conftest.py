from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The folder of public clips and robots beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "motions").is_dir():
        pytest.skip("no public data beside the checkout")
    return folder
