"""Labelled lines on stdout, and files that cannot be written."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from zmptrack_ros.errors import InputError


@contextmanager
def writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write the output: {' '.join(str(error).split())}") from error


def print_facts(title: str, rows: list[tuple[str, str]]) -> None:
    table = Table(Column(no_wrap=True), Column(Text(title), overflow="fold"), box=box.SIMPLE_HEAD)
    for label, text in rows:
        table.add_row(Text(label), Text(text), style="yellow" if label == "warning" else None)
    Console().print(table)
