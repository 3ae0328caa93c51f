import os
import shutil
import subprocess
import sys
from pathlib import Path

import zmptrack_ros

CALLEE = "from zmptrack_ros.numerics.jit import inline\n\n@inline\ndef inner():\n    return {}\n"
CALLER = """from zmptrack_ros.callee import inner
from zmptrack_ros.numerics.jit import kernel

@kernel
def outer():
    return inner()
"""
MARKS = ("kernel", "inline", "term")
SCRIPT = "from zmptrack_ros.caller import outer; print(outer(), len(outer.stats.cache_hits))"


def test_a_kernel_is_cached_outside_the_package_and_renewed_when_what_it_calls_changes(tmp_path):
    package = tmp_path / "zmptrack_ros"
    shutil.copytree(Path(zmptrack_ros.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "caller.py").write_text(CALLER)
    variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONPATH": str(tmp_path)}

    def value_and_hits(version):
        (package / "callee.py").write_text(CALLEE.format(version))
        return subprocess.check_output([sys.executable, "-Bc", SCRIPT], cwd=tmp_path, env=variables, text=True).split()

    assert [value_and_hits(version) for version in (1, 1, 2)] == [["1", "0"], ["1", "1"], ["2", "0"]]
    assert not list(package.rglob("*.nbi"))


def test_no_kernel_can_hold_anything_of_mujocos():
    """So an upgrade of MuJoCo cannot leave one stale."""
    sources = {path: path.read_text(encoding="utf-8") for path in Path(zmptrack_ros.__file__).parent.rglob("*.py")}
    compiled = {path: text for path, text in sources.items() if any(f"\n@{mark}" in text for mark in MARKS)}
    assert compiled
    assert [path.name for path, text in compiled.items() if "import mujoco" in text] == []
