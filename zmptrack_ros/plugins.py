"""Finding a method or a planner by name: one of ours, or one in the user's own package."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

from zmptrack_ros.errors import InputError


def look_up(kind: str, name: str, built_in: Mapping[str, Any]) -> Any:
    """`name` is a key of `built_in`, in any case, or `package.module:attribute`, which is imported."""
    if name.lower() in built_in:
        return built_in[name.lower()]
    if ":" not in name:
        raise InputError(f"no {kind} is called {name!r}; choose {', '.join(built_in)}, or your own as module:name")
    try:
        return resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"cannot load the {kind} {name!r}: {error}") from error
