"""The robot's state, from `joint_states` and `odom` of the same stamp."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from builtin_interfaces.msg import Time
from nav_msgs.msg import Odometry
from rclpy.node import Node
from sensor_msgs.msg import JointState

from zmptrack_ros.arrays import Floats
from zmptrack_ros.errors import InputError
from zmptrack_ros.nodes.messages import NEWEST, JointOrder, nanoseconds, root_state, seconds

OLDER_IN_A_ROW = 3  # fewer are taken for late messages, this many for a clock that has jumped back
LONGEST_GAP = 1.0  # s
_KEPT = 16  # messages that wait for their partner


class Order(Enum):
    NEXT = auto()
    REPEAT = auto()  # as a simulator sends while it waits
    FIRST = auto()  # also after a jump of the clock


@dataclass(frozen=True)
class State:
    stamp: Time
    time: float
    qpos: Floats
    qvel: Floats
    order: Order


class StateFeed:
    """Calls `on_state` with each sound state, in order. `problem` says why the latest was not sound."""

    def __init__(self, node: Node, joint_names: list[str], on_state: Callable[[State], None]) -> None:
        self._order, self._on_state, self.problem = JointOrder(joint_names), on_state, ""
        self._joints: deque[tuple[int, JointState]] = deque(maxlen=_KEPT)
        self._odometry: deque[tuple[int, Odometry]] = deque(maxlen=_KEPT)
        self._latest, self._older = -np.inf, 0
        node.create_subscription(JointState, "joint_states", self._on_joints, NEWEST)
        node.create_subscription(Odometry, "odom", self._on_odometry, NEWEST)

    def _on_joints(self, joints: JointState) -> None:
        if odometry := _partner(joints, self._joints, self._odometry):
            self._deliver(joints, odometry)

    def _on_odometry(self, odometry: Odometry) -> None:
        if joints := _partner(odometry, self._odometry, self._joints):
            self._deliver(joints, odometry)

    def _deliver(self, joints: JointState, odometry: Odometry) -> None:
        try:
            pose, twist = root_state(odometry)
            qpos = np.concatenate([pose, self._order.pick(joints, "position")])
            qvel = np.concatenate([twist, self._order.pick(joints, "velocity")])
        except InputError as error:
            self.problem = str(error)
            return
        self.problem, time = "", seconds(joints.header.stamp)
        elapsed = time - self._latest
        self._older = self._older + 1 if elapsed < 0 else 0
        if 0 < self._older < OLDER_IN_A_ROW:
            return
        order = Order.REPEAT if elapsed == 0 else Order.NEXT if 0 < elapsed <= LONGEST_GAP else Order.FIRST
        self._latest, self._older = time, 0
        self._on_state(State(joints.header.stamp, time, qpos, qvel, order))


def _partner(message: JointState | Odometry, own: deque, others: deque) -> JointState | Odometry | None:
    """Take the other topic's message of the same stamp, or leave this one to wait for it."""
    stamp = nanoseconds(message.header.stamp)
    for index in reversed(range(len(others))):
        if others[index][0] == stamp:
            partner = others[index][1]
            for _ in range(index + 1):
                others.popleft()
            return partner
    own.append((stamp, message))
    return None
