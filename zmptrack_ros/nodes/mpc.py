"""The MPC node: state and reference in, torques out. It cannot tell the simulator from hardware.

A tick publishes the last plan's feedback at the new state, and only then replans, so no torque waits for the solver.
"""

import math
from collections import deque
from time import perf_counter

import numpy as np
from rclpy.lifecycle import LifecycleNode, LifecycleState, TransitionCallbackReturn
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory

from zmptrack_ros.control.controller import PERIOD, Settings
from zmptrack_ros.errors import InputError
from zmptrack_ros.nodes import messages as m
from zmptrack_ros.nodes.chunks import read_chunk
from zmptrack_ros.nodes.diagnostics import ERROR, OK, REPORT_PERIOD, WARN, Reporter
from zmptrack_ros.nodes.state import Order, State, StateFeed
from zmptrack_ros.nodes.telemetry import Telemetry
from zmptrack_ros.nodes.tuning import Tuning
from zmptrack_ros.nodes.wiring import steady_timer
from zmptrack_ros.reference.channels import Channels
from zmptrack_ros.reference.gait_live import LiveGait
from zmptrack_ros.reference.stream import Stream

HORIZON = sum(Settings().horizon.steps)


class Mpc(LifecycleNode):
    def __init__(self) -> None:
        super().__init__("mpc")
        self._reporter = Reporter(self)
        self._reporter.publish(WARN, "compiling; the first start takes up to a minute")
        self._tuning = Tuning(self)
        self._controller, self._p = self._tuning.controller, self._tuning.parameters
        robot = self._controller.robot
        self._channels, self._stream = Channels(robot), Stream(robot)
        self._active = self._planned = self._diverged = self._heard = False
        self._state: State | None = None
        self._answer: tuple[float, Float64MultiArray] | None = None
        self._due, self._bad_chunk = -math.inf, ""
        self._solve_times: deque[float] = deque(maxlen=round(1 / PERIOD))
        self._counts = dict.fromkeys(("ticks", "missed_ticks", "solver_failures"), 0)

        self._torques = self.create_publisher(Float64MultiArray, "torques", m.STREAM)
        self._telemetry = Telemetry(self, self._controller, self._tuning.plans)
        self._feed = StateFeed(self, robot.joint_names, self._on_state)
        self.create_subscription(JointTrajectory, "reference", self._on_chunk, m.STREAM)
        steady_timer(self, REPORT_PERIOD, self._report)
        self._warm_up()
        if self._p["autostart"]:
            self.trigger_configure()
            self.trigger_activate()

    def on_activate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self._active, self._planned = True, False
        return super().on_activate(state)

    def on_deactivate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self._active = False
        return super().on_deactivate(state)

    def on_shutdown(self, state: LifecycleState) -> TransitionCallbackReturn:
        self._active = False
        return super().on_shutdown(state)

    def _warm_up(self) -> None:
        """Run all that a tick runs, so that none has to compile."""
        robot = self._controller.robot
        stand = 0.0, LiveGait(robot).stand, np.zeros(robot.model.nv)
        self._controller.follow(self._stream.frames, 0.0)
        self._controller.reset(*stand)
        self._controller.torque(*stand)
        self._telemetry.warm_up(stand[1])

    def _on_chunk(self, message: JointTrajectory) -> None:
        try:
            self._stream.take(*read_chunk(self._channels, message))
        except InputError as error:
            self._bad_chunk = str(error)
            return
        self._bad_chunk = ""
        self._controller.follow(self._stream.frames, self._stream.first_time)
        if self._p["lockstep"] and self._state and not self._is_answered(self._state):
            self._consider(self._state)

    def _on_state(self, state: State) -> None:
        self._state, self._heard = state, True
        if state.order is Order.FIRST:
            self._planned = False
        if self._is_answered(state):
            if self._answer and self._active:
                self._torques.publish(self._answer[1])
        elif state.order is not Order.NEXT or state.time >= self._due - PERIOD / 2:
            self._consider(state)

    def _is_answered(self, state: State) -> bool:
        return self._planned and self._answer is not None and self._answer[0] == state.time

    def _consider(self, state: State) -> None:
        """Tick, unless there is a reason to wait."""
        if not self._active or (self._p["lockstep"] and not self._stream.is_fresh(state.time)):
            return
        if not self._planned:
            if not self._stream.covers(state.time):
                return
            self._controller.reset(state.time, state.qpos, state.qvel)
            self._planned, self._due = True, state.time
        self._counts["missed_ticks"] += max(int((state.time - self._due) / PERIOD + 0.25), 0)
        self._due = max(self._due, state.time - PERIOD / 4) + PERIOD
        self._tick(state)

    def _tick(self, state: State) -> None:
        began, controller, now = perf_counter(), self._controller, (state.time, state.qpos, state.qvel)
        torque = controller.torque(*now)
        self._diverged = not np.isfinite(torque).all()
        if self._diverged:
            self._planned = False
            return
        self._answer = state.time, m.torque_message(torque, m.nanoseconds(state.stamp))
        self._torques.publish(self._answer[1])
        if self._stream.end_in_a_stand(state.time + HORIZON):
            controller.follow(self._stream.frames, self._stream.first_time)
        timed = self._tuning.plans and not self._p["lockstep"]
        improved = controller.replan(*now, began + controller.settings.budget if timed else math.inf)
        self._solve_times.append(perf_counter() - began)
        self._counts["ticks"] += 1
        self._counts["solver_failures"] += not improved
        self._telemetry.publish(state, self._stream, torque, self._solve_times[-1])

    def _report(self) -> None:
        dry = self._planned and self._state and not self._stream.covers(self._state.time + HORIZON)
        states = [
            (not self._active, WARN, "inactive"),
            (self._feed.problem, ERROR, self._feed.problem),
            (self._bad_chunk, ERROR, self._bad_chunk),
            (self._diverged, ERROR, "the plan is not finite"),
            (not self._heard, WARN, "waiting for joint_states and odom with equal stamps"),
            (not self._planned, WARN, "waiting for the reference"),
            (dry, ERROR, "the reference ran dry; standing"),
            (True, OK, "tracking"),
        ]
        self._heard, times = False, sorted(self._solve_times) or [math.nan]
        values = {"solve_ms_mean": 1e3 * sum(times) / len(times), "solve_ms_p95": 1e3 * times[len(times) * 19 // 20]}
        self._reporter.publish_first(states, self._counts | values)
