"""The examples in the README and the docs.

`python` blocks and the `zmptrack` lines of `sh` blocks are run. Those of `bash` blocks need something that a test
lacks, such as ROS, a download or minutes, so they are only parsed.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from zmptrack_ros.cli.main import build_app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    return [(language, text) for language, text in found if language in languages]


def commands(text):
    return re.findall(r"^(?:\.venv/bin/)?(zmptrack .*)", text.replace("\\\n", " "), re.MULTILINE)


@each_page
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace, define = {"__name__": "example"}, f'zmptrack() {{ {shlex.quote(sys.executable)} -m zmptrack_ros "$@"; }}'
    for language, text in blocks(page, "python", "sh"):
        if language == "python":
            exec(compile(text, page.name, "exec"), namespace)
        else:
            subprocess.run(["bash", "-eo", "pipefail", "-c", "\n".join([define, *commands(text)])], check=True)


@each_page
def test_commands_that_are_not_run_still_parse(page):
    root = get_command(build_app())
    for line in (line for _, text in blocks(page, "bash") for line in commands(text)):
        command, words = root, shlex.split(re.split(r" [|>&;]", line)[0], comments=True)[1:]
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        command.make_context(line, words)


@each_page
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]+)[^)]*\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text(encoding="utf-8")] == []


def test_the_usage_page_has_every_option_of_track():
    usage, track = (ROOT / "docs/usage.md").read_text(encoding="utf-8"), get_command(build_app()).commands["track"]
    assert [name for option in track.params for name in option.opts if name[0] == "-" and name not in usage] == []
