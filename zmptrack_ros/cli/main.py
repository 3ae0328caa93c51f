"""The `zmptrack` command. Each file in commands/ is a subcommand: a function or a Typer of the file's name."""

import pkgutil
import sys
from importlib import import_module

import typer

from zmptrack_ros.cli import commands
from zmptrack_ros.errors import InputError


def build_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Make a humanoid follow human motion with whole-body MPC.")(lambda: None)
    for module in pkgutil.iter_modules(commands.__path__):
        command = getattr(import_module(f"{commands.__name__}.{module.name}"), module.name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=module.name)
        else:
            app.command()(command)
    return app


def main(arguments: list[str] | None = None) -> None:
    try:
        build_app()(arguments, prog_name="zmptrack")
    except InputError as error:
        print(f"zmptrack: {error}", file=sys.stderr)
        sys.exit(2)
