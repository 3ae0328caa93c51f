"""Downloading takes from the CMU Graphics Lab motion capture database."""

import os
import re
from pathlib import Path

import pooch

from zmptrack_ros.errors import InputError

_DEFAULT_URL = "http://mocap.cs.cmu.edu/subjects"
_TIMEOUT = 30  # s


def fetch_cmu(take: str) -> Path:
    """The cached AMC file of a take such as "02_01", with its skeleton beside it."""
    numbers = re.fullmatch("([0-9]{1,3})_([0-9]{1,3})", take)
    if not numbers:
        raise InputError("a CMU take is written cmu:SUBJECT_TRIAL, such as cmu:02_01")
    subject, trial = (f"{int(number):02d}" for number in numbers.groups())
    _fetch(subject, f"{subject}.asf")
    return _fetch(subject, f"{subject}_{trial}.amc")


def _fetch(subject: str, name: str) -> Path:
    url = f"{os.environ.get('ZMPTRACK_CMU_URL', _DEFAULT_URL).rstrip('/')}/{subject}/{name}"
    pooch.get_logger().setLevel("WARNING")
    try:
        return Path(pooch.retrieve(url, None, name, pooch.os_cache("zmptrack") / "cmu", downloader=_download))
    except OSError as error:
        response = getattr(error, "response", None)
        cause = type(error).__name__ if response is None else f"HTTP {response.status_code}"
        raise InputError(f"could not download {url}: {cause}") from None


def _download(url: str, output: str, registry: None) -> None:
    pooch.HTTPDownloader(timeout=_TIMEOUT)(url, output, registry)
    # An error or login page would otherwise stay in the cache for good.
    if not re.search(rb"^:?root\b", Path(output).read_bytes(), re.M):
        raise InputError(f"{url} did not return motion data")
