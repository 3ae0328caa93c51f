"""One definition of a parameter gives its default, its descriptor and its validation."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor, SetParametersResult
from rclpy.exceptions import ParameterException, ParameterNotDeclaredException
from rclpy.node import Node
from rclpy.parameter import Parameter

from zmptrack_ros.errors import InputError

Listener = Callable[[dict[str, Any]], None]


@dataclass(frozen=True)
class Spec:
    default: Any
    help: str
    low: float = 0  # for numbers
    high: float = 1e9
    live: bool = False  # whether it may change while the node runs

    @property
    def is_number(self) -> bool:
        return type(self.default) in (int, float)

    def descriptor(self) -> ParameterDescriptor:
        # Numbers are dynamically typed because people type 10 for 10.0.
        descriptor = ParameterDescriptor(description=self.help, read_only=not self.live, dynamic_typing=self.is_number)
        if type(self.default) is float:
            descriptor.floating_point_range = [
                FloatingPointRange(from_value=float(self.low), to_value=float(self.high))
            ]
        elif type(self.default) is int:
            descriptor.integer_range = [IntegerRange(from_value=int(self.low), to_value=int(self.high))]
        return descriptor

    def checked(self, name: str, value: Any) -> Any:
        if not self.is_number:
            return value
        kind = type(self.default)
        if type(value) not in (int, float) or not self.low <= value <= self.high or kind(value) != value:
            whole = "whole " if kind is int else ""
            raise InputError(f"{name} must be a {whole}number from {self.low:g} to {self.high:g}, not {value!r}")
        return kind(value)


ROBOT = Spec("humanoid", "A built-in robot or a model file")


class Parameters:
    """Declares a node's parameters, and reads them by name.

    `prepare` is given values about to be set, and refuses them with an InputError. `on_change` is given those just set.
    """

    def __init__(
        self,
        node: Node,
        specs: Mapping[str, Spec],
        on_change: Listener | None = None,
        prepare: Listener | None = None,
    ) -> None:
        self._node, self._on_change, self._prepare = node, on_change, prepare
        self._specs: dict[str, Spec] = {}
        self._values: dict[str, Any] = {}
        self.declare(specs)
        node.add_pre_set_parameters_callback(self._require_declared)
        node.add_on_set_parameters_callback(self._validate)
        node.add_post_set_parameters_callback(self._apply)

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def declare(self, specs: Mapping[str, Spec]) -> None:
        for name, spec in specs.items():
            try:
                value = self._node.declare_parameter(name, spec.default, spec.descriptor()).value
            except ParameterException as error:
                raise InputError(f"the parameter {name} is refused: {error}") from None
            self._values[name], self._specs[name] = spec.checked(name, value), spec

    def refuse_unknown(self, prefix: str) -> None:
        """ROS ignores a start-up value that no parameter takes, so a misspelt one would pass unseen."""
        for name in self._node._parameter_overrides:
            if name.startswith(prefix) and name not in self._specs:
                raise InputError(f"no parameter is called {self._with_hint(name)}")

    def _with_hint(self, name: str) -> str:
        close = get_close_matches(name, self._specs, 1)
        return f"{name}; did you mean {close[0]}?" if close else name

    def _require_declared(self, parameters: list[Parameter]) -> list[Parameter]:
        """rclpy would refuse these too, but without naming them."""
        for parameter in parameters:
            if not self._node.has_parameter(parameter.name):
                raise ParameterNotDeclaredException(self._with_hint(parameter.name))
        return parameters

    def _checked(self, parameters: list[Parameter]) -> dict[str, Any]:
        ours = (parameter for parameter in parameters if parameter.name in self._specs)
        return {one.name: self._specs[one.name].checked(one.name, one.value) for one in ours}

    def _validate(self, parameters: list[Parameter]) -> SetParametersResult:
        try:
            changes = self._checked(parameters)
            if changes and self._prepare:
                self._prepare(changes)
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _apply(self, parameters: list[Parameter]) -> None:
        changes = self._checked(parameters)
        self._values.update(changes)
        if changes and self._on_change:
            self._on_change(changes)
