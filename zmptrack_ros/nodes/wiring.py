"""Publishers, timers and services as these nodes use them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import QoSProfile
from std_srvs.srv import Trigger

from zmptrack_ros.errors import InputError
from zmptrack_ros.nodes.messages import STREAM


class Outlet:
    """A publisher that is false while nobody listens, so that its messages need not be made."""

    def __init__(self, node: Node, kind: type, topic: str, qos: QoSProfile | int = STREAM) -> None:
        self._publisher = node.create_publisher(kind, topic, qos)
        self.publish = self._publisher.publish

    def __bool__(self) -> bool:
        return self._publisher.get_subscription_count() > 0


def steady_timer(node: Node, period: float, callback: Callable[[], None]) -> None:
    """A timer that runs on while the simulated clock stands."""
    node.create_timer(period, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))


def _serve(action: Callable[[], None], _request: Any, response: Trigger.Response) -> Trigger.Response:
    try:
        action()
        response.success = True
    except InputError as error:
        response.message = str(error)
    return response


def offer(node: Node, **actions: Callable[[], None]) -> None:
    """A private Trigger service for each action, which may refuse with an InputError."""
    for name, action in actions.items():
        node.create_service(Trigger, f"~/{name}", partial(_serve, action))
