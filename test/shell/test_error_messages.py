"""Bad input gets one line that names the cause, exit code 2, and loses nothing."""

from pathlib import Path

import pytest

PENDULUM = """HIERARCHY
ROOT base {
  OFFSET 0 0 0
  CHANNELS 3 Xposition Yposition Zposition
  End Site { OFFSET 0 1 0 }
}
MOTION
Frames: 40
Frame Time: 0.02
"""
BALL = '<mujoco><worldbody><body><freejoint/><geom size="0.1"/></body></worldbody></mujoco>'


def refusal(zmptrack, *arguments):
    code, out, err = zmptrack("track", *arguments)
    lines = [line for line in err.splitlines() if not line.startswith("Compiling")]
    assert (code, out, len(lines)) == (2, "", 1), err
    return lines[0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.bvh", "missing.bvh"),
        ("wlak", "walk"),
        ("empty.bvh", "empty"),
        ("cut.bvh", "truncated"),
        ("pendulum.bvh", "humanoid"),
        ("walk --window 50:60", "outside the clip"),
        ("walk --window 3:1", "window"),
        ("walk --window nan:2", "window"),
        ("walk --window 3", "START:END"),
        ("walk --robot ball.xml", "not a humanoid"),
        ("walk --robot nobody", "humanoid"),
        ("walk --method best", "ours"),
        ("walk --planner best", "ilqg"),
        ("walk --weight slips=1", "slips"),
        ("walk --weight slip=-1", "zero or more"),
        ("walk --weight slip", "TERM=VALUE"),
        ("walk --trials 0", "trials"),
        ("walk --seed -1", "seed"),
        ("walk --video film.doc", ".mp4"),
        ("walk --plots plots", ".png"),
        ("walk --out .", "cannot write"),
        ("walk --out ball.xml/run.npz", "cannot write"),
        ("walk --strip a.png --plots ./a.png", "already uses"),
        ("cut.bvh --out cut.bvh", "already uses"),
        ("cut.bvh --out link.bvh", "already uses"),
        ("missing.bvh --out new.npz --video new.mp4", "missing.bvh"),
        ("walk --out ball.xml", "not a saved run"),
        ("walk --method classic --weight slip=1", "no weights"),
        ("pendulum.bvh --mapping names.yaml", "names.yaml"),
        ("walk --browser --port 70000", "port"),
        ("walk --browser --host ::1", "cannot serve"),
    ],
)
def test_bad_input_is_named(zmptrack, arguments, cause):
    files = {
        "empty.bvh": "",
        "cut.bvh": PENDULUM + "0 0 0\n" * 20,
        "pendulum.bvh": PENDULUM + "0 0 0\n" * 40,
        "ball.xml": BALL,
    }
    for name, text in files.items():
        Path(name).write_text(text)
    Path("link.bvh").symlink_to("cut.bvh")
    assert cause in refusal(zmptrack, *arguments.split())
    assert {path.name: path.read_text() for path in Path().iterdir() if not path.is_symlink()} == files
