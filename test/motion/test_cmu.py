import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from performer import acclaim_texts, largest_error, perform

from zmptrack_ros.motion.load import load_clip


@pytest.fixture
def subject(tmp_path, monkeypatch):
    """Subject 02's folder on a loopback server that stands in for the database."""
    folder = tmp_path / "site" / "02"
    folder.mkdir(parents=True)
    for name, text in zip(("02.asf", "02_01.amc"), acclaim_texts(perform()), strict=True):
        (folder / name).write_text(text)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder.parent)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("ZMPTRACK_CMU_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / name)
        yield folder
        server.shutdown()


def test_a_take_is_downloaded_once(subject):
    assert largest_error(load_clip("cmu:02_01"), perform()) < 0.005
    (subject / "02_01.amc").unlink()
    assert load_clip("cmu:2_1").name == "02_01"


def test_a_take_that_does_not_exist_is_refused(subject, refusal):
    assert "02_99.amc: HTTP 404" in refusal("cmu:02_99")


def test_an_error_page_is_not_cached(subject, refusal):
    (subject / "02_02.amc").write_text("<html>Please log in</html>")
    assert "did not return motion data" in refusal("cmu:02_02")
    (subject / "02_01.amc").replace(subject / "02_02.amc")
    assert load_clip("cmu:02_02").name == "02_02"


def test_a_malformed_take_is_refused(subject, refusal):
    assert "such as cmu:02_01" in refusal("cmu:walk")
