import json

import numpy as np
import pytest

from zmptrack_ros.cli.main import main
from zmptrack_ros.errors import InputError
from zmptrack_ros.reference.load import load_reference
from zmptrack_ros.walking.footstep_file import is_footstep_file, read_footsteps

STEPS = [[0.2, 0.09, 0, 0, 0, 0], [0.4, -0.09, 0, 0.1, 0, 0]]


@pytest.fixture
def read(tmp_path):
    def read(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return read_footsteps(tmp_path / name, 0.18)

    return read


@pytest.fixture
def walk(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def walk(arguments):
        with pytest.raises(SystemExit) as ended:
            main(["walk", *arguments.split()])
        return (ended.value.code, *capsys.readouterr())

    return walk


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "foot,x,y,yaw\nleft,0.2,0.09,0\nright,0.4,-0.09,0.1\n"),
        ("a.CSV", "\ufeffMy walk\r\n\r\nFoot;X;Y;Yaw;\r\nL;0,2;0,09;;\r\n;;;;\r\nR;0,4;-0,09;0,1;"),
        ("a.tsv", "step\tx (cm)\ty_mm\tyaw [deg]\n1\t20\t90\t0\n2\t40\t-90\t5.729578\n"),
        ("a.yaml", "steps:\n- {foot: left, x: 0.2, y: 0.09}\n- {foot: right, x: 4e-1, y: -0.09, yaw: 0.1}\n"),
        ("a.yml", "- x: 0.2\n  y: 0.09\n- x: 0.4\n  y: -0.09\n  yaw: 0.1\n"),
    ],
)
def test_files_as_people_save_them_give_the_same_steps(read, tmp_path, name, text):
    footsteps = read(name, text)
    assert np.allclose(footsteps.poses[2:], STEPS) and footsteps.first == 0
    assert is_footstep_file(tmp_path / name)


def test_walk_parameters_and_a_foot_that_steps_twice(read):
    assert np.allclose(read("a.csv", "s_x,s_y\n0.2,0.18\n0.2,0.18\n").poses[-1, :2], (0.4, -0.09))
    twice = read("a.csv", "foot,x,y\nr,0.1,-0.1\nr,0.2,-0.1\n").poses
    assert np.allclose(twice[2:, :2], [(0.1, -0.1), (0, 0.09), (0.2, -0.1)])


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.csv", "", "no header"),
        ("a.csv", "x,y\n", "1 to 500 steps"),
        ("a.csv", "x,y\n" + "0,0\n" * 501, "1 to 500 steps"),
        ("a.csv", "x,y\n" + "0,0\n" * 60000, "too large"),
        ("a.csv", "x,y\n0.1,nan\n", "step 1: y should be a number"),
        ("a.csv", "x,y\n0,1,0,09\n", "4 cells"),
        ("a.csv", "x,y,jaw\n0,0.1,0\n", "'jaw' is repeated or unknown"),
        ("a.csv", "foot,x,y\nmiddle,0,0\n", "left or right"),
        ("a.yaml", "- {x: 0.1, y: 0.1, x: 0.2}", "repeated"),
        ("a.yaml", "- {x: 0.1}", "needs x and y"),
        ("a.yaml", "[" * 5000, "nested"),
        ("a.yaml", "steps: 3", "lines like"),
        ("a.yaml", "- {x: 1", "expected"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files_are_refused_in_one_line(read, name, text, words):
    with pytest.raises(InputError, match=words) as error:
        read(name, text)
    assert "\n" not in str(error.value)


def test_a_walk_is_plotted_and_its_exports_load_as_the_same_reference(walk, robot, tmp_path):
    for more in ("--export a.csv --plot a.png", "--export a.npz"):
        code, out, _ = walk(f"--velocity 0.5,0,0 --steps 4 --json {more}")
        assert code == 0 and json.loads(out)["planned_x_m"] == pytest.approx(0.6)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert np.allclose(*(load_reference(name, robot).qpos for name in ("a.csv", "a.npz")), atol=1e-3)


@pytest.mark.parametrize(
    "arguments",
    [
        *("--velocity 1,2", "--velocity nan", "--velocity 5", "--steps 0", "--stairs 3 --slope 5", "--rise 0.1"),
        *("--stairs 3 --rise 2", "--slope nan", "--generator none", "--step-time 0", "--live --stairs 2"),
        *("--push -1", "--method none", "--plot a.doc", "missing.csv", "steps.csv --export steps.csv"),
    ],
)
def test_bad_arguments_exit_with_one_line(walk, tmp_path, arguments):
    (tmp_path / "steps.csv").write_text("x,y\n0.1,0.1\n")
    code, out, err = walk(arguments)
    assert (code, out) == (2, "") and err.splitlines()[-1].startswith("zmptrack: ")
    assert (tmp_path / "steps.csv").read_text() == "x,y\n0.1,0.1\n"
