"""The live view in MuJoCo's own viewer."""

import copy
import os
import sys
import threading
import warnings

import glfw
import mujoco
import mujoco.viewer
import numpy as np

from zmptrack_ros.reference.reference import Reference
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.view.live import LiveView
from zmptrack_ros.view.moment import Moment
from zmptrack_ros.view.scene import BESIDE, balance_strokes, geom_colours, skeleton_strokes


def can_open_window() -> bool:
    """MuJoCo's viewer hangs where it cannot have a GL window, and on macOS it needs an interpreter of its own."""
    if sys.platform == "darwin" or (sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)):
        return False
    with warnings.catch_warnings(action="ignore"):
        if not glfw.init():
            return False
        glfw.window_hint(glfw.VISIBLE, False)
        opened = bool(glfw.create_window(16, 16, "", None, None))
        glfw.terminate()
    return opened


def _dressed(robot: Robot) -> mujoco.MjModel:
    """A copy of the model in our colours, with a light and a chequered floor."""
    spec = robot.spec.copy()
    spec.add_texture(
        name="zmptrack_sky",
        type=mujoco.mjtTexture.mjTEXTURE_SKYBOX,
        builtin=mujoco.mjtBuiltin.mjBUILTIN_FLAT,
        rgb1=(0.96, 0.97, 0.99),
        rgb2=(0.96, 0.97, 0.99),
        width=8,
        height=48,
    )
    spec.add_texture(
        name="zmptrack_floor",
        type=mujoco.mjtTexture.mjTEXTURE_2D,
        builtin=mujoco.mjtBuiltin.mjBUILTIN_CHECKER,
        rgb1=(0.86, 0.87, 0.9),
        rgb2=(0.78, 0.8, 0.84),
        width=256,
        height=256,
    )
    floor = spec.add_material(name="zmptrack_floor", texuniform=True, texrepeat=(2, 2))
    floor.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = "zmptrack_floor"
    model = copy.copy(spec.compile())
    model.vis.headlight.ambient[:], model.vis.headlight.diffuse[:] = 0.55, 0.5
    colours, model.geom_group[:] = geom_colours(robot.model), 5
    for geom, colour in colours.items():
        model.geom_rgba[geom], model.geom_group[geom], model.geom_matid[geom] = (*np.divide(colour, 255), 1), 0, -1
    model.geom_rgba[robot.floor], model.geom_matid[robot.floor] = 1, model.material("zmptrack_floor").id
    return model


class WindowView(LiveView):
    def __init__(self, robot: Robot, reference: Reference) -> None:
        super().__init__(robot, reference)
        self._model = _dressed(robot)
        self._data = mujoco.MjData(self._model)
        before = set(threading.enumerate())
        self._viewer = mujoco.viewer.launch_passive(self._model, self._data, show_left_ui=False, show_right_ui=False)
        self._threads = set(threading.enumerate()) - before
        camera = self._viewer.cam
        camera.type, camera.trackbodyid = mujoco.mjtCamera.mjCAMERA_TRACKING, self._model.jnt_bodyid[0]
        camera.azimuth, camera.elevation, camera.distance = 140.0, -14.0, 3.6

    @property
    def is_open(self) -> bool:
        return self._viewer.is_running()

    def show(self, moment: Moment, solve_time: float) -> None:
        strokes, scene = skeleton_strokes(moment.skeleton + BESIDE) + balance_strokes(moment), self._viewer.user_scn
        with self._viewer.lock():
            self._data.qpos[:], self._data.time = moment.qpos, moment.time
            mujoco.mj_fwdKinematics(self._model, self._data)
            scene.ngeom = len(strokes)
            for geom, (start, end, radius, colour) in zip(scene.geoms, strokes, strict=False):
                rgba = np.array([*colour, 255], np.float32) / 255
                mujoco.mjv_initGeom(geom, mujoco.mjtGeom.mjGEOM_SPHERE, [radius] * 3, start, np.eye(3).ravel(), rgba)
                if (start != end).any():
                    mujoco.mjv_connector(geom, mujoco.mjtGeom.mjGEOM_CAPSULE, radius, start, end)
        figures = f"{moment.time:.2f} s\n{100 * moment.error:.1f} cm\n{1000 * solve_time:.1f} ms"
        self._viewer.set_texts((None, None, "time\nerror\nsolve", figures))
        self._viewer.sync()

    def close(self) -> None:
        self._viewer.close()
        for thread in self._threads:  # GLFW crashes if the interpreter exits while they draw
            thread.join(timeout=5)
