"""A controller that walks on command: either kind, following a live gait."""

import math

from zmptrack_ros.arrays import Floats
from zmptrack_ros.control.controller import PERIOD, Controller
from zmptrack_ros.reference.gait_live import REPLAN, LiveGait


class Walker:
    """Call `reset` on a standing robot, then `gait.command` at will and `update` on each tick."""

    def __init__(self, controller: Controller, gait: LiveGait | None = None) -> None:
        self.controller, self.gait = controller, gait or LiveGait(controller.robot)
        self.torque, self._planned = controller.torque, -math.inf

    def reset(self, time: float, qpos: Floats, qvel: Floats) -> None:
        self.gait.reset(time, qpos)
        self._plan(time, qpos, qvel)
        self.controller.reset(time, qpos, qvel)

    def update(self, time: float, qpos: Floats, qvel: Floats, on_the_clock: bool = False) -> tuple[Floats, bool]:
        if time - self._planned > REPLAN - PERIOD / 2:
            self._plan(time, qpos, qvel)
        return self.controller.update(time, qpos, qvel, on_the_clock)

    def _plan(self, time: float, qpos: Floats, qvel: Floats) -> None:
        self.frames, self.first_time = self.gait.plan(time, qpos, qvel)
        self.controller.follow(self.frames, self.first_time)
        self._planned = time
