"""What the MPC node publishes besides torques. A topic costs nothing until somebody subscribes."""

import math
from collections.abc import Callable
from functools import partial

import mujoco
import numpy as np
from geometry_msgs.msg import Point32, PointStamped, PolygonStamped, WrenchStamped
from nav_msgs.msg import Path
from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64, Header
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from zmptrack_ros.arrays import Floats
from zmptrack_ros.control.controller import PERIOD, Controller
from zmptrack_ros.control.reading import from_sensor_frames, sensor_bodies
from zmptrack_ros.nodes import drawing
from zmptrack_ros.nodes import messages as m
from zmptrack_ros.nodes.state import State
from zmptrack_ros.nodes.wiring import Outlet
from zmptrack_ros.reference.stream import Stream
from zmptrack_ros.robot.description import SUPPORTS
from zmptrack_ros.robot.survey import survey
from zmptrack_ros.task.balance import Balance
from zmptrack_ros.task.support import polygon

CYCLE = 8  # ticks; the costlier topics each take one tick of it, and so come at 25 Hz


class Telemetry:
    def __init__(self, node: Node, controller: Controller, plans: bool) -> None:
        self._controller, self._robot, self._plans, self._ticks = controller, controller.robot, plans, 0
        self._balance, self._data = Balance(self._robot), mujoco.MjData(self._robot.model)
        self._bodies, self._wrenches = sensor_bodies(self._robot), np.zeros((len(SUPPORTS), 6))
        self._wrench_times = np.full(len(SUPPORTS), -math.inf)
        for index, support in enumerate(SUPPORTS):
            node.create_subscription(WrenchStamped, f"wrench/{support}", partial(self._on_wrench, index), m.NEWEST)
        self._zmp, self._com = Outlet(node, PointStamped, "zmp"), Outlet(node, PointStamped, "com")
        self._margin, self._solve_time = Outlet(node, Float64, "support_margin"), Outlet(node, Float64, "solve_time")
        self._polygon = Outlet(node, PolygonStamped, "support_polygon")
        self._support_markers = Outlet(node, MarkerArray, "markers/support")
        self._footprint = Outlet(node, TFMessage, "tf", 100)
        self._turns: dict[int, Callable[[Header, State], None]] = {0: self._publish_support, 2: self._publish_body}
        if plans:
            self._path, self._plan_markers = Outlet(node, Path, "plan"), Outlet(node, MarkerArray, "markers/plan")
            self._setpoints = Outlet(node, JointState, "setpoints")
            self._costs = [Outlet(node, Float64, f"cost/{name}") for name in controller.settings.task.weights]
            self._turns |= {4: self._publish_path, 5: self._publish_costs, 6: self._publish_plan}

    def warm_up(self, qpos: Floats) -> None:
        self._balance.update(qpos, self._wrenches, hands=False)

    def publish(self, state: State, stream: Stream, torque: Floats, solve_time: float) -> None:
        header = Header(stamp=state.stamp, frame_id=m.WORLD)
        if self._solve_time:
            self._solve_time.publish(Float64(data=solve_time))
        if self._zmp or self._margin or self._polygon or self._support_markers:
            self._publish_balance(header, state, stream.at(state.time))
        if self._plans and self._setpoints:
            self._publish_setpoints(header, torque)
        if turn := self._turns.get(self._ticks % CYCLE):
            turn(header, state)
        self._ticks += 1

    def _on_wrench(self, index: int, message: WrenchStamped) -> None:
        self._wrenches[index], self._wrench_times[index] = m.wrench_of(message), m.seconds(message.header.stamp)

    def _publish_balance(self, header: Header, state: State, target: np.record) -> None:
        """Nothing is published for a tick whose wrenches have not come. A support with no sensor bears nothing."""
        heard = self._wrench_times[np.isfinite(self._wrench_times)]
        if not len(heard) or np.abs(heard - state.time).max() > PERIOD / 2:
            return
        balance = self._balance
        self._data.qpos, balance.floor[:] = state.qpos, target["floor"]
        mujoco.mj_kinematics(self._robot.model, self._data)
        balance.update(state.qpos, from_sensor_frames(self._data, self._bodies, self._wrenches), target["hands"] > 0)
        self._margin.publish(Float64(data=balance.margin))
        if not math.isnan(balance.margin):
            self._zmp.publish(PointStamped(header=header, point=drawing.point([*balance.zmp.tolist(), 0.0])))

    def _publish_support(self, header: Header, _state: State) -> None:
        if not (self._polygon or self._support_markers):
            return
        corners = polygon(self._balance.points)
        if self._polygon:
            message = PolygonStamped(header=header)
            message.polygon.points = [Point32(x=x, y=y) for x, y in corners.tolist()]
            self._polygon.publish(message)
        if self._support_markers:
            self._support_markers.publish(drawing.support(header, corners, self._balance.margin))

    def _publish_body(self, header: Header, state: State) -> None:
        if self._com or self._footprint:
            found = survey(self._robot, state.qpos)
            self._com.publish(PointStamped(header=header, point=drawing.point(found.com[0].tolist())))
            self._footprint.publish(TFMessage(transforms=[drawing.footprint(header, state.qpos, found.keypoints[0])]))

    def _planned_postures(self) -> Floats:
        planner = self._controller.planner
        return planner.plan.qpos[: planner.problem.steps + 1 : 4, : self._robot.model.nq]

    def _publish_path(self, header: Header, _state: State) -> None:
        if self._path:
            self._path.publish(drawing.path(header, survey(self._robot, self._planned_postures()).com))

    def _publish_plan(self, header: Header, _state: State) -> None:
        if self._plan_markers:
            self._plan_markers.publish(drawing.plan(header, survey(self._robot, self._planned_postures()).keypoints))

    def _publish_costs(self, _header: Header, _state: State) -> None:
        for outlet, cost in zip(self._costs, self._controller.planner.term_costs.tolist(), strict=True):
            if outlet:
                outlet.publish(Float64(data=cost))

    def _publish_setpoints(self, header: Header, torque: Floats) -> None:
        plan, nv = self._controller.planner.plan, self._robot.model.nv
        # Halfway to the plan's second knot, which is about when the next setpoint comes.
        position, velocity = plan.qpos[:2, 7 : nv + 1].mean(axis=0), plan.qvel[1, 6:nv]
        message = JointState(header=header, name=self._robot.joint_names, effort=torque.tolist())
        message.position, message.velocity = position.tolist(), velocity.tolist()
        self._setpoints.publish(message)
