"""Pictures of a recorded trial: stills, strips of ghost poses and video."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter1d

from zmptrack_ros.arrays import Floats
from zmptrack_ros.evaluation.recording import Recording
from zmptrack_ros.reference.reference import RATE, Reference
from zmptrack_ros.robot.description import SUPPORTS
from zmptrack_ros.robot.keypoints import both
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.robot.survey import survey
from zmptrack_ros.view import video
from zmptrack_ros.view.camera import Camera
from zmptrack_ros.view.canvas import Canvas, Part, Pixels
from zmptrack_ros.view.captions import captioned
from zmptrack_ros.view.moment import Moment, Onlooker
from zmptrack_ros.view.scene import Puppet, balance_strokes, polygon_parts, skeleton_strokes, stroke_parts

FRAME_SIZE, STRIP_SIZE = (960, 540), (1800, 400)
GATE_MEMORY = 0.1  # s before a moment from which contacts are followed
CAMERA_LAG = 0.25  # s


class Replay:
    def __init__(self, robot: Robot, reference: Reference, recording: Recording) -> None:
        self.robot, self.reference, self.recording = robot, reference, recording
        self._puppet = Puppet(robot)
        self._step = float(recording.time[1] - recording.time[0])
        self._points = survey(robot, recording.qpos).keypoints
        self._stature = 1.1 * float(np.ptp(survey(robot, robot.model.qpos0).keypoints[..., 2]))
        self._path = gaussian_filter1d(self._points[:, 0], CAMERA_LAG / self._step, axis=0, mode="nearest")
        self._path[:, 2] = reference.at(recording.time).floor.max(axis=1)
        self._path[:, 2] = gaussian_filter1d(self._path[:, 2], 2 * CAMERA_LAG / self._step, mode="nearest")
        self._top = float((self._points[..., 2] - self._path[:, 2:]).max())
        self._reach = float(np.linalg.norm((self._points - self._path[:, None])[..., :2], axis=-1).max())
        travel = self._path[-1] - self._path[0]
        left, right = self._points[0, both("hip")]
        across = np.cross((0, 0, 1), travel) if np.hypot(*travel[:2]) > 0.5 else left - right
        self._azimuth = float(np.arctan2(across[1], across[0]))  # from here the motion runs left to right

    @classmethod
    def of_postures(cls, robot: Robot, reference: Reference) -> "Replay":
        """The reference's own postures, with no physics."""
        count, nothing = len(reference.qpos), np.zeros(0)
        wrenches = np.zeros((count, len(SUPPORTS), 6))
        time, flags = np.arange(count) / RATE, np.zeros(0, bool)
        recording = Recording(time, reference.qpos, nothing, nothing, wrenches, nothing, nothing, flags, False)
        return cls(robot, reference, recording)

    def moments(self, times: Floats) -> Iterator[Moment]:
        """At the steps nearest to rising times."""
        recording, onlooker, seen = self.recording, Onlooker(self.robot, self.reference), -1
        for row in map(self._row, times):
            for earlier in range(max(row - round(GATE_MEMORY / self._step), min(seen + 1, row)), row + 1):
                onlooker.see(recording.time[earlier], recording.qpos[earlier], recording.wrenches[earlier])
            seen = row
            yield onlooker.moment()

    def still(self, time: float, size: tuple[int, int] = FRAME_SIZE) -> Pixels:
        return next(self.frames(np.array([time]), size))

    def frames(self, times: Floats, size: tuple[int, int] = FRAME_SIZE) -> Iterator[Pixels]:
        """The robot with the reference beside it, and its supports from above."""
        canvas, inset, stature = Canvas(*size), Canvas(size[1] // 3, size[1] // 3), self._stature
        title = f"{self.reference.name} on {self.robot.name}"
        for moment in self.moments(times):
            ground = self._path[self._row(moment.time)]
            middle, height = ground + np.array([0, 0, 0.52 * self._top]), self._top + 0.55 * stature
            camera = Camera(middle, self._azimuth + np.radians(25), np.radians(-14), 4 * stature, height)
            beside = -max(0.8 * stature, 1.7 * self._reach) * camera.axes[0]
            camera = replace(camera, target=middle + 0.3 * beside)
            solids = self._puppet.body(moment.qpos) + stroke_parts(skeleton_strokes(moment.skeleton + beside))
            canvas.begin(camera, solids)
            canvas.paint(solids + self._puppet.terrain)
            canvas.paint(polygon_parts(moment), 0.3)
            canvas.paint(stroke_parts(balance_strokes(moment)))
            self._paint_from_above(inset, moment, ground)
            yield captioned(canvas.image, inset.image, title, moment)

    def strip(self, poses: int = 9, size: tuple[int, int] = STRIP_SIZE) -> Pixels:
        """Poses from faint to solid, with equal movement between them. On a level floor they are set side by side."""
        shape = (self._points - self._points[:, :1]).reshape(len(self._points), -1)
        moved = np.r_[0, np.cumsum(np.linalg.norm(np.diff(shape, axis=0), axis=1))]
        shares = np.linspace(0.02, 1.0 if self.recording.failed else 0.98, poses)
        moments = list(self.moments(np.interp(shares * moved[-1], moved, self.recording.time)))
        camera = Camera(np.zeros(3), self._azimuth, np.radians(-10), 1.0, 1.0)
        stature, aspect = self._stature, size[0] / size[1]
        places = np.array([moment.keypoints @ camera.axes[0] for moment in moments])
        widths = np.ptp(places, axis=1)
        gap = max((self._top + 0.3 * stature) * aspect - 0.35 * stature - widths.sum(), 0.0) / max(poses - 1, 1)
        spread = np.cumsum(widths + gap) - places.max(axis=1)
        shifts = np.outer(0 * spread if self._puppet.terrain else spread, camera.axes[0])
        points = np.concatenate([moment.keypoints + shift for moment, shift in zip(moments, shifts, strict=True)])
        seen = points @ camera.axes.T
        middle, (width, height, _) = (seen.max(axis=0) + seen.min(axis=0)) / 2, np.ptp(seen, axis=0) + 0.35 * stature
        height = max(height, width / aspect)
        bodies = [_moved(self._puppet.body(moment.qpos), shift) for moment, shift in zip(moments, shifts, strict=True)]
        canvas = Canvas(*size)
        canvas.begin(
            replace(camera, target=middle @ camera.axes, distance=4 * height * aspect, height=height),
            [part for body in bodies for part in body],
        )
        canvas.paint(self._puppet.terrain)
        for moment, body, shift, opacity in zip(moments, bodies, shifts, np.linspace(1, 0.6, poses)[::-1], strict=True):
            canvas.paint(_moved(polygon_parts(moment), shift), 0.4)
            canvas.paint(body, opacity)
            strokes = skeleton_strokes(moment.skeleton, 0.009) + balance_strokes(moment, force=False)
            canvas.paint(_moved(stroke_parts(strokes), shift), 0.9)
        return canvas.image

    def save_strip(self, path: str | Path) -> None:
        Image.fromarray(self.strip()).save(path)

    def save_video(
        self, path: str | Path, size: tuple[int, int] = FRAME_SIZE, watch: Callable[[float], None] | None = None
    ) -> None:
        """`watch` is told each frame's time."""
        times = np.arange(self.recording.time[0], self.recording.time[-1], 1 / video.RATE)

        def frames() -> Iterator[Pixels]:
            for time, frame in zip(times, self.frames(times, size), strict=True):
                yield frame
                if watch:
                    watch(time)

        video.write_video(Path(path), frames(), size)

    def _row(self, time: float) -> int:
        return int(np.clip(round((time - self.recording.time[0]) / self._step), 0, len(self.recording.time) - 1))

    def _paint_from_above(self, canvas: Canvas, moment: Moment, ground: Floats) -> None:
        strokes = stroke_parts(balance_strokes(moment, force=False))
        canvas.begin(Camera(ground, self._azimuth, -np.pi / 2, 50.0, 0.7 * self._stature), [])
        canvas.paint(polygon_parts(moment), 0.3)
        low = [part for part in self._puppet.supports(moment.qpos) if part.position[2] < ground[2] + self._stature / 5]
        canvas.paint(low, 0.55)
        canvas.paint(strokes)


def _moved(parts: list[Part], shift: Floats) -> list[Part]:
    return [part._replace(position=part.position + shift) for part in parts]
