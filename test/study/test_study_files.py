import re
from pathlib import Path

import pytest

from zmptrack_ros.errors import InputError
from zmptrack_ros.evaluation.study import NAMES, Row, load_studies
from zmptrack_ros.planners.registry import find_planner
from zmptrack_ros.robot.morphology import find_morphology
from zmptrack_ros.task.methods import METHODS, find_method

PAGE = (Path(__file__).parents[2] / "docs/evaluation.md").read_text(encoding="utf-8")
MERGES = "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}, *a{n}]}}\n" for n in range(30))


def read(folder, text, encoding="utf-8"):
    (folder / "study.yaml").write_bytes(text.encode(encoding))
    return load_studies([str(folder / "study.yaml")])[0]


def test_shipped_studies_name_what_exists_and_need_no_clips():
    studies = load_studies(["all"])
    assert len(studies) == len(NAMES) - 1
    assert [motion.clip for motion in studies[0].motions.values()][:2] == ["walk", "run"]
    for row in (row for study in studies for row in study.rows.values()):
        assert find_method(row.method) and find_planner(row.planner) and find_morphology(row.morphology)


def test_shipped_studies_find_their_clips_by_path_or_by_name(shared):
    by_path, by_name = load_studies(["all"], shared / "motions"), load_studies(["all"], shared)
    assert by_path == by_name and len(by_path[1].motions) == 20
    assert all(Path(motion.clip).is_file() for motion in by_path[0].motions.values())


def test_rows_and_motions_are_chosen_by_name_and_other_methods_add_rows():
    (study,) = load_studies(["main", "robustness"], motions=["jump_turn"], methods=["OURS", "a2"], trials=3)
    assert list(study.motions) == ["Jump-Turn"] and study.trials == 3
    assert study.rows == {"Ours": Row(), "a2": Row(method="a2")}


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_the_docs_study_is_read_however_it_was_saved(tmp_path, encoding, line_end):
    (tmp_path / "hop.bvh").touch()
    study = read(tmp_path, re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1].replace("\n", line_end), encoding)
    assert study.motions["Hop"].clip == str(tmp_path / "hop.bvh") and study.motions["Hop"].window == (1, 3.5)
    assert study.rows["No slip term"] == Row(friction=0.4, weights={"slip": 0})


def test_the_docs_list_every_key_of_a_row_and_every_method():
    assert [name for name in (*Row.__struct_fields__, *METHODS) if f"`{name}`" not in PAGE] == []


def test_names_that_look_like_numbers_and_numbers_that_look_like_text(tmp_path):
    study = read(tmp_path, "rows: {02_01: &base {delay: 1e-2}, no: {<<: *base, mass: 2}}")
    assert study.rows == {"02_01": Row(delay=0.01), "no": Row(delay=0.01, mass=2)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Expected `object`"),
        ("title: x", "rows"),
        ("rows: {A: {frction: 1}}", "frction"),
        ("rows: {A: {mass: .nan}}", "mass"),
        ("rows: {A: {delay: 10}}", "delay"),
        ("rows:\n  A: {}\n  A: {mass: 2}", "'A' appears twice, on line 3"),
        ("version: 2\nrows: {A: {}}", "version"),
        ("rows: {A: {}}\nmotions: {M: {clip: walk, window: 1:3}}", "window"),
        ("rows: !!python/object/apply:os.getcwd []", "constructor"),
        ("rows: " + "[" * 5000, "nested too deeply"),
        ("#" * 200_000, "at most 100 kB"),
        (MERGES, "not a study"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_study_is_refused_in_one_line(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(tmp_path, text)
    assert "\n" not in str(refusal.value)
