"""Checking and switching the controller manager's controllers."""

from collections.abc import Callable
from itertools import zip_longest
from time import monotonic

from controller_manager_msgs.msg import ControllerManagerActivity, ControllerState
from controller_manager_msgs.srv import ListControllers, SwitchController
from rclpy.client import Client
from rclpy.node import Node
from rclpy.task import Future

from zmptrack_ros.nodes.messages import LATCHED
from zmptrack_ros.robot.ros2_control import Controller

MANAGER = "hardware/controller_manager"
PATIENCE = 5.0  # s for an answer
ABSENT = "the controller manager does not answer"


def mismatch(name: str, wanted: Controller, found: ControllerState | None) -> str:
    """Why this controller must not be activated, or nothing."""
    if found is None or found.state not in ("inactive", "active"):
        return f"{name} is not loaded and configured"
    if found.type != wanted.type:
        return f"{name} is a {found.type}, not a {wanted.type}"
    lists = found.required_command_interfaces, wanted.commands
    if "gpios" in wanted.parameters:  # commanded by name
        lists = sorted(lists[0]), sorted(lists[1])
    for place, (has, needs) in enumerate(zip_longest(*lists, fillvalue="nothing"), start=1):
        if has != needs:
            return f"{name} has {has} in place {place}, where the wiring has {needs}"
    return ""


class Manager:
    """Call `poll` now and then. `problem` is empty while every controller is right and active.

    It activates them only while `may_switch`, which lasts until they are: one that is later switched off stays off.
    """

    def __init__(self, node: Node, wanted: dict[str, Controller], on_change: Callable[[], None]) -> None:
        self._wanted, self._on_change, self.problem, self.may_switch = wanted, on_change, ABSENT, False
        self._list = node.create_client(ListControllers, f"{MANAGER}/list_controllers")
        self._switch = node.create_client(SwitchController, f"{MANAGER}/switch_controller")
        self._pending: tuple[Client, Future, float] | None = None
        node.create_subscription(ControllerManagerActivity, f"{MANAGER}/activity", lambda _: self.poll(), LATCHED)

    def poll(self) -> None:
        if self._pending and not self._pending[1].done():
            client, future, asked = self._pending
            if monotonic() - asked < PATIENCE:
                return
            client.remove_pending_request(future)
            self._conclude(ABSENT)
        if self._list.service_is_ready():
            self._ask(self._list, ListControllers.Request()).add_done_callback(self._on_list)
        else:
            self._conclude(ABSENT)

    def _ask(self, client: Client, request: object) -> Future:
        self._pending = client, client.call_async(request), monotonic()
        return self._pending[1]

    def _conclude(self, problem: str) -> None:
        if problem != self.problem:
            self.problem = problem
            self._on_change()

    def _on_list(self, future: Future) -> None:
        found = {controller.name: controller for controller in future.result().controller}
        wrong = {name: why for name, one in self._wanted.items() if (why := mismatch(name, one, found.get(name)))}
        active = [name for name, controller in found.items() if controller.state == "active"]
        idle = [name for name in self._wanted if name not in active]
        joints = {interface.split("/")[0] for one in self._wanted.values() for interface in one.commands}
        rivals = [
            name
            for name in active
            if name not in self._wanted and any(it.split("/")[0] in joints for it in found[name].claimed_interfaces)
        ]
        problems = [
            *wrong.values(),
            *(f"{name} holds the joints" for name in rivals),
            *(f"{name} is not active" for name in idle),
        ]
        self._conclude(problems[0] if problems else "")
        if wrong:  # it would give each torque to another joint
            self._request_switch([], [name for name in wrong if name in active and self._wanted[name].commands])
        elif self.may_switch:
            self._request_switch(idle, rivals)
            self.may_switch = bool(problems)

    def _request_switch(self, on: list[str], off: list[str]) -> None:
        if on or off:
            strict = SwitchController.Request.STRICT
            request = SwitchController.Request(activate_controllers=on, deactivate_controllers=off, strictness=strict)
            self._ask(self._switch, request)
