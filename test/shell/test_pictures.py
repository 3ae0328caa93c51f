from dataclasses import replace

import imageio_ffmpeg
import mujoco
import numpy as np
import pytest

from zmptrack_ros.evaluation.metrics import margins
from zmptrack_ros.view import scene, video
from zmptrack_ros.view.camera import Camera
from zmptrack_ros.view.canvas import Canvas, Part
from zmptrack_ros.view.replay import Replay
from zmptrack_ros.view.shapes import geom_mesh

RED, SIZE = (255, 0, 0), (120, 90)
CAMERA = Camera(np.array([0, 0, 0.5]), 0.7, -0.4, 2.0, 1.2)


def share_of(image, colour):
    """Of the pixels, those that are this colour under some light."""
    pixels = image.reshape(-1, 3).astype(float)
    return np.mean(pixels @ colour > 0.995 * np.linalg.norm(pixels, axis=1) * np.linalg.norm(colour))


def posed(geoms):
    model = mujoco.MjModel.from_xml_string(
        '<mujoco><asset><mesh name="spare" vertex="0 0 0 1 0 0 0 1 0 0 0 1"/>'
        '<mesh name="wedge" vertex="-.3 -.2 -.2 .4 0 -.1 0 .4 0 0 0 .4 .2 .2 .2"/></asset>'
        f"<worldbody>{geoms}</worldbody></mujoco>"
    )
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    places = enumerate(zip(data.geom_xmat, data.geom_xpos, strict=True))
    return model, data, [Part(geom_mesh(model, i), axes.reshape(3, 3), at, RED) for i, (axes, at) in places]


def drawn(parts, casters=()):
    canvas = Canvas(*SIZE)
    canvas.begin(CAMERA, casters)
    canvas.paint(parts)
    return canvas.image


@pytest.mark.parametrize(
    "geom",
    [
        'type="sphere" size=".3"',
        'type="capsule" size=".15 .3"',
        'type="ellipsoid" size=".2 .3 .45"',
        'type="cylinder" size=".2 .3"',
        'type="box" size=".1 .2 .3"',
        'type="box" size=".1 9 .1"',  # reaches behind the camera
        'type="mesh" mesh="wedge"',
    ],
)
def test_a_geom_covers_the_pixels_whose_rays_mujoco_finds_to_hit_it(geom):
    model, data, parts = posed(f'<geom pos="0 0 .5" euler="10 30 0" {geom}/>')
    rays, hit = CAMERA.rays(*SIZE)[:, :3], np.zeros(SIZE[::-1], bool)
    for row, column in np.ndindex(hit.shape):
        ray = rays @ (column + 0.5, row + 0.5, 1)
        hit[row, column] = mujoco.mj_ray(model, data, CAMERA.eye, ray, None, 1, -1, np.zeros(1, np.int32)) > 0
    assert np.sum((drawn(parts)[..., 2] < 125) != hit) < 0.05 * hit.sum()


def test_the_nearer_part_hides_the_farther_in_either_order():
    _, _, (near, far) = posed('<geom pos="-.3 -.25 .65" size=".1"/><geom pos="0 0 .5" size=".3"/>')
    far = far._replace(colour=(0, 0, 255))
    np.testing.assert_array_equal(drawn([near, far]), drawn([far, near]))
    assert share_of(drawn([near, far]), RED) == pytest.approx(share_of(drawn([near]), RED), rel=0.2)


def test_a_ball_darkens_the_floor_near_it():
    _, _, parts = posed('<geom pos="0 0 .2" size=".2"/>')
    darkened = drawn([]).astype(int) - drawn([], parts)
    assert darkened.min() == 0
    assert 0.01 < np.mean(darkened > 30) < 0.1


def test_frames_and_strips_show_robot_reference_polygon_and_zmp(walked):
    still = walked.replay.still(0.3)[100:500, :740]  # without the legend and the inset
    for image in (still, walked.replay.strip(5)):
        assert all(
            share_of(image, colour) > 2e-5 for colour in (scene.ROBOT, scene.REFERENCE, scene.POLYGON, scene.ZMP)
        )


def test_postures_alone_have_no_zmp(robot, stride):
    still = Replay.of_postures(robot, stride).still(0.3)[:500]
    assert share_of(still, scene.ROBOT) > 0.005
    assert share_of(still, scene.ZMP) == 0


def test_the_margin_shown_is_the_margin_scored(walked):
    shown = [moment.margin for moment in walked.replay.moments(walked.recording.time[::8])]
    np.testing.assert_allclose(shown, margins(walked.robot, walked.recording, False)[::8])


def test_a_trial_that_fails_at_once_can_be_drawn(walked):
    rows = {name: getattr(walked.recording, name)[:10] for name in ("time", "qpos", "wrenches")}
    replay = Replay(walked.robot, walked.reference, replace(walked.recording, **rows, failed=True))
    assert share_of(replay.strip(), scene.ROBOT) > 0.01


@pytest.mark.parametrize("suffix", video.FORMATS)
def test_each_video_format_holds_every_frame(tmp_path, suffix):
    path = tmp_path / f"film{suffix}"
    video.write_video(path, (np.full((32, 48, 3), 20 * shade, np.uint8) for shade in range(10)), (48, 32))
    _, *frames = imageio_ffmpeg.read_frames(str(path))
    np.testing.assert_allclose([np.frombuffer(frame, np.uint8).mean() for frame in frames], range(0, 200, 20), atol=4)
