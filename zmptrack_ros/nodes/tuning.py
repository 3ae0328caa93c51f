"""The MPC node's parameters, and the controller that they describe."""

from dataclasses import replace
from typing import Any

from rclpy.node import Node

from zmptrack_ros.control.controller import Controller, Settings
from zmptrack_ros.control.methods import CONTROLLERS, build_controller
from zmptrack_ros.nodes.parameters import ROBOT, Parameters, Spec
from zmptrack_ros.robot.robot import load_robot
from zmptrack_ros.sim.sensors import MAX_DELAY

WEIGHT = "weights."

PARAMETERS = {
    "robot": ROBOT,
    "method": Spec("ours", "A preset of the task, or `classic`"),
    "planner": Spec("ilqg", "`ilqg`, `gradient`, `sampling` or `package.module:NAME`"),
    "lockstep": Spec(False, "Ignore `budget`, and wait for a reference that is late"),
    "autostart": Spec(True, "Configure and activate at start-up"),
    "delay": Spec(0.0, "Seconds from a state's stamp until its torque acts; the MPC plans from then", 0, MAX_DELAY),
}


def live_parameters(settings: Settings) -> dict[str, Spec]:
    """Their defaults are the method's."""
    task = settings.task
    return {
        "iterations": Spec(settings.iterations, "The most iterations in a tick", 1, 100, live=True),
        "budget": Spec(settings.budget, "Seconds into a tick after which no more work starts", 0.0005, 1, live=True),
        "safe_margin": Spec(
            task.safe_margin, "The ZMP margin, in metres, below which there is a cost", 0, 1, live=True
        ),
        **{WEIGHT + term.name: Spec(float(term.weight), term.description, live=True) for term in task.terms},
    }


class Tuning:
    def __init__(self, node: Node) -> None:
        self.parameters = p = Parameters(node, PARAMETERS, on_change=self._apply)
        self.controller: Controller = build_controller(
            load_robot(p["robot"]), p["method"], p["planner"], delay=p["delay"]
        )
        self.plans = p["method"] not in CONTROLLERS  # the others have no task and no planner
        if self.plans:
            p.declare(live_parameters(self.controller.settings))
            self._apply({})
        p.refuse_unknown(WEIGHT)

    def _apply(self, _changes: dict[str, Any]) -> None:
        p, settings = self.parameters, self.controller.settings
        weights = {name: p[WEIGHT + name] for name in settings.task.weights}
        task = replace(settings.task.with_weights(weights), safe_margin=p["safe_margin"])
        self.controller.settings = replace(settings, task=task, iterations=p["iterations"], budget=p["budget"])
        self.controller.retune(task)
