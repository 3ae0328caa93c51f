"""The live view in a web page, with plots and weight sliders."""

import socket
import sys
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from time import sleep

import numpy as np
import viser
from scipy.spatial.transform import Rotation

from zmptrack_ros.errors import InputError
from zmptrack_ros.reference.reference import Reference
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.task.task import TERMS
from zmptrack_ros.view.canvas import Part
from zmptrack_ros.view.live import LiveView
from zmptrack_ros.view.moment import Moment
from zmptrack_ros.view.scene import (
    BESIDE,
    POLYGON,
    REFERENCE,
    ROBOT,
    ZMP,
    Puppet,
    Stroke,
    balance_strokes,
    skeleton_strokes,
)

PLOTS = {"Tracking error (cm)": REFERENCE, "ZMP margin (cm)": POLYGON, "Solve time (ms)": ROBOT}
PLOTTED_FRAMES, FRAMES_PER_PLOT = 240, 5
SUPPORT_OPACITY = 0.4  # the ZMP lies under a foot
SLIDER_RANGE = 5.0  # times the weight


class BrowserView(LiveView):
    def __init__(
        self,
        robot: Robot,
        reference: Reference,
        weights: Mapping[str, float],
        retune: Callable[[Mapping[str, float]], None],
        host: str = "127.0.0.1",
        port: int = 8080,
    ) -> None:
        """`retune` is called between plant steps. If the port is taken, the next free one is used."""
        super().__init__(robot, reference)
        _check_address(host, port)
        with redirect_stdout(sys.stderr):
            self._server = server = viser.ViserServer(host, port, label="zmptrack", verbose=False)
        self.url = f"http://{host}:{server.get_port()}"
        self._puppet, self._retune, self._open, self._frames = Puppet(robot), retune, True, 0
        self._weights, self._history = dict(weights), deque[tuple[float, ...]](maxlen=PLOTTED_FRAMES)
        self._add_scene(reference.qpos[0])
        self._add_panel(f"{reference.name} on {robot.name}")

    @property
    def is_open(self) -> bool:
        return self._open

    def show(self, moment: Moment, solve_time: float) -> None:
        with self._server.atomic():
            # The world moves under a robot that stays at the origin, which leaves the camera to the user.
            if self._follow.value:
                self._world.position = moment.keypoints[0] * (-1, -1, 0)
            for handle, part in zip(self._meshes, self._puppet.body(moment.qpos), strict=True):
                handle.position, handle.wxyz = part.position, _quaternion(part)
            strokes = skeleton_strokes(moment.skeleton + BESIDE) + balance_strokes(moment)
            for name, colour in (("reference", REFERENCE), ("polygon", POLYGON), ("zmp", ZMP)):
                self._draw(name, [stroke for stroke in strokes if stroke.colour == colour])
        self._plot((moment.time, 100 * moment.error, 100 * moment.margin, 1000 * solve_time))
        while self._pause.value and self._open:
            sleep(0.05)
        weights = {name: float(slider.value) for name, slider in self._sliders.items()}
        if weights != self._weights:
            self._weights = weights
            self._retune(weights)

    def close(self) -> None:
        with redirect_stdout(sys.stderr):
            self._server.stop()

    def _add_scene(self, qpos: np.ndarray) -> None:
        scene, camera = self._server.scene, self._server.initial_camera
        camera.position, camera.look_at = (2.0, -2.0, 1.4), (0.25, 0.55, 0.75)
        self._world = scene.add_frame("/world", show_axes=False)
        scene.add_grid(
            "/world/floor", infinite_grid=True, fade_distance=25, cell_size=0.5, section_size=2.0, shadow_opacity=0.15
        )
        self._meshes = [self._add_mesh(f"robot/{index}", part) for index, part in enumerate(self._puppet.body(qpos))]
        supports = {id(part.mesh) for part in self._puppet.supports(qpos)}
        for handle, part in zip(self._meshes, self._puppet.body(qpos), strict=True):
            if id(part.mesh) in supports:
                handle.opacity = SUPPORT_OPACITY
        for index, part in enumerate(self._puppet.terrain):
            self._add_mesh(f"terrain/{index}", part)
        self._lines, self._balls = {}, {}
        for name, colour in (("reference", REFERENCE), ("polygon", POLYGON), ("zmp", ZMP)):
            self._lines[name] = scene.add_line_segments(f"/world/{name}", np.zeros((1, 2, 3)), colour)
            self._balls[name] = scene.add_icosphere(f"/world/{name}/ball", 1.0, colour, visible=False)

    def _add_mesh(self, name: str, part: Part) -> viser.MeshHandle:
        return self._server.scene.add_mesh_simple(
            f"/world/{name}",
            part.mesh.vertices,
            part.mesh.faces,
            color=part.colour,
            flat_shading=len(part.mesh.normals) == len(part.mesh.faces),
            position=part.position,
            wxyz=_quaternion(part),
        )

    def _draw(self, name: str, strokes: list[Stroke]) -> None:
        """All of the lines, and the largest ball: the head or the ZMP."""
        lines, ball = self._lines[name], self._balls[name]
        long = [stroke for stroke in strokes if (stroke.start != stroke.end).any()]
        round_ = max((s for s in strokes if (s.start == s.end).all()), key=lambda s: s.radius, default=None)
        lines.visible, ball.visible = bool(long), round_ is not None
        if long:
            lines.points = np.array([stroke[:2] for stroke in long], np.float32)
            lines.thickness = 2 * long[0].radius
        if round_:
            ball.position, ball.radius = round_.start, round_.radius

    def _add_panel(self, title: str) -> None:
        gui = self._server.gui
        gui.configure_theme(show_logo=False, show_share_button=False, brand_color=ROBOT)
        gui.main_panel.dock_right()
        gui.add_text("Motion", title, disabled=True)
        self._clock = gui.add_text("Time", "", disabled=True)
        self._pause, self._follow = gui.add_checkbox("Pause", False), gui.add_checkbox("Follow", True)
        gui.add_button("Quit").on_click(lambda _: setattr(self, "_open", False))
        self._plots = [
            gui.add_uplot(
                (np.zeros(1), np.zeros(1)),
                ({"label": "s"}, {"label": label, "stroke": f"rgb{colour}", "width": 2}),
                title=label,
                scales={"x": {"time": False}},
                legend={"show": False},
                aspect=2.4,
            )
            for label, colour in PLOTS.items()
        ]
        usual, self._sliders = {term.name: term for term in TERMS}, {}
        with gui.add_folder("Weights", visible=bool(self._weights)):
            for name, weight in self._weights.items():
                top = SLIDER_RANGE * (weight or (name in usual and usual[name].weight) or 1.0)
                hint = usual[name].description if name in usual else None
                self._sliders[name] = gui.add_slider(name, 0.0, top, top / 100, float(weight), hint=hint)
            restore, first = gui.add_button("Restore"), dict(self._weights)

        @restore.on_click
        def _(_: viser.GuiEvent) -> None:
            for name, weight in first.items():
                self._sliders[name].value = weight  # type: ignore[misc]

    def _plot(self, row: tuple[float, ...]) -> None:
        if self._history and row[0] < self._history[-1][0]:
            self._history.clear()
        self._history.append(row)
        self._frames += 1
        if self._frames % FRAMES_PER_PLOT == 0 or self._pause.value:
            self._clock.value = f"{row[0]:.2f} s"  # type: ignore[misc]
            time, *columns = np.nan_to_num(self._history).T
            for plot, column in zip(self._plots, columns, strict=True):
                plot.data = (time, column)


def _quaternion(part: Part) -> np.ndarray:
    return np.roll(Rotation.from_matrix(part.axes).as_quat(), 1)


def _check_address(host: str, port: int) -> None:
    """viser waits for ever on an address that is not this machine's."""
    if not 1 <= port <= 65535:
        raise InputError(f"the port {port} is not between 1 and 65535")
    try:
        socket.create_server((host, 0)).close()
    except (OSError, TypeError) as error:
        raise InputError(f"cannot serve on {host}: not an IPv4 address or name of this machine") from error
