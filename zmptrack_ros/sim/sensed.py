"""The controller as it runs on a real robot: on late, noisy sensors and an estimated state."""

import math
from dataclasses import replace

from zmptrack_ros.arrays import Floats
from zmptrack_ros.control.controller import Controller, Settings
from zmptrack_ros.control.estimator import Estimator
from zmptrack_ros.sim.plant import Plant
from zmptrack_ros.sim.sensors import Sensors


class SensedController(Controller):
    """Use it in a Controller's place. It ignores the states that it is given, and reads `plant` through Sensors."""

    def __init__(
        self, plant: Plant, settings: Settings | None = None, noise: float = 1.0, delay: float = 0.005, seed: int = 0
    ) -> None:
        self._plant, self._sensors, self._steps = plant, Sensors(plant, noise, delay, seed), 0
        super().__init__(plant.robot, replace(settings or Settings(), delay=delay), seed)
        self._start_estimating()

    def reset(self, time: float, qpos: Floats, qvel: Floats) -> None:
        self._start_estimating()
        super().reset(time, *self._state)

    def torque(self, time: float, qpos: Floats, qvel: Floats) -> Floats:
        return super().torque(*self._estimate(time))

    def replan(self, time: float, qpos: Floats, qvel: Floats, deadline: float = math.inf) -> bool:
        return super().replan(*self._estimate(time), deadline)

    def _start_estimating(self) -> None:
        self._estimator, self._steps = Estimator(self.robot), self._plant.steps
        self._state = self._estimator.update(self._sensors.reset())

    def _estimate(self, time: float) -> tuple[float, Floats, Floats]:
        """The latest estimate, and its time on the caller's clock."""
        if self._plant.steps != self._steps:
            self._steps, self._state = (
                self._plant.steps,
                self._estimator.update(self._sensors.read(self._plant.touch())),
            )
        return time - (self._plant.time - self._sensors.latest.time), *self._state
