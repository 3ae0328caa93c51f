"""The reference node: its parameters and services choose what `reference_stream`, in the same process, streams."""

import re
from typing import Any

from rclpy.node import Node

from zmptrack_ros.nodes.diagnostics import OK, REPORT_PERIOD, WARN, Reporter
from zmptrack_ros.nodes.parameters import ROBOT, Parameters, Spec
from zmptrack_ros.nodes.streamer import Streamer
from zmptrack_ros.nodes.wiring import offer, steady_timer
from zmptrack_ros.reference.load import load_reference
from zmptrack_ros.reference.reference import Reference
from zmptrack_ros.reference.source import Source
from zmptrack_ros.robot.robot import load_robot

STEERED = "cmd_vel"
_WINDOWED = re.compile(r"(.+)@(\d*\.?\d+):(\d*\.?\d+)")

PARAMETERS = {
    "robot": ROBOT,
    "motion": Spec("walk", f"What `zmptrack track` takes, with `@A:B` for a window; or `{STEERED}`", live=True),
    "autoplay": Spec(True, "Play at start-up and after a reset"),
    "loop": Spec(False, "Start again at the end", live=True),
    "speed": Spec(1.0, "A factor on the motion's pace", 0.25, 2, live=True),
    "dynamics_filter": Spec(False, "Correct each motion's ZMP as it is loaded"),
}


def split_window(motion: str) -> tuple[str, tuple[float, float] | None]:
    cut = _WINDOWED.fullmatch(motion)
    return (cut[1], (float(cut[2]), float(cut[3]))) if cut else (motion, None)


class ReferenceNode(Node):
    def __init__(self) -> None:
        super().__init__("reference")
        self._p = p = Parameters(self, PARAMETERS, on_change=self._apply, prepare=self._prepare)
        self._robot, self._reporter = load_robot(p["robot"]), Reporter(self)
        self._loaded = self._load(p["motion"])
        self._source = Source(self._robot, self._loaded, p["autoplay"])
        self._apply({})
        offer(self, play=self._source.play, pause=self._source.pause)
        steady_timer(self, REPORT_PERIOD, self._report)
        self._streamer = Streamer(self._robot, self._source)

    def destroy_node(self) -> None:
        self._streamer.destroy_node()
        super().destroy_node()

    def _load(self, motion: str) -> Reference | None:
        if motion == STEERED:
            return None
        name, window = split_window(motion)
        reference = load_reference(name, self._robot, window, dynamics_filter=self._p["dynamics_filter"])
        self.get_logger().info("; ".join([f"{reference.name}: {reference.duration:.1f} s", *reference.notes]))
        return reference

    def _prepare(self, changes: dict[str, Any]) -> None:
        if "motion" in changes:
            self._loaded = self._load(changes["motion"])

    def _apply(self, changes: dict[str, Any]) -> None:
        self._source.adjust(self._p["speed"], self._p["loop"])
        if "motion" in changes:
            self._source.switch(self._loaded)

    def _report(self) -> None:
        self._streamer.check()
        problem = self._streamer.problem
        states = [(problem, WARN, problem), (True, OK, self._source.status)]
        self._reporter.publish_first(states, {"motion": self._p["motion"]})
