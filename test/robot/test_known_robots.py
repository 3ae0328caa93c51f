import copy
import hashlib
import tarfile
import threading
from dataclasses import asdict, replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import mujoco
import mujoco_menagerie
import numpy as np
import pytest

from zmptrack_ros.dynamics.bodies import WORK
from zmptrack_ros.dynamics.constraints import SOFTNESS, Softness
from zmptrack_ros.dynamics.knot import KNOT
from zmptrack_ros.dynamics.step import accelerate
from zmptrack_ros.errors import InputError
from zmptrack_ros.numerics.jit import record
from zmptrack_ros.robot.model_file import MODELS
from zmptrack_ros.robot.robot import load_robot


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A loopback server in Menagerie's place, with our humanoid packed as its G1."""
    real, folder = mujoco_menagerie.get("unitree_g1"), tmp_path / "site"
    folder.mkdir()
    with tarfile.open(folder / real.asset, "w:xz") as archive:
        archive.add(MODELS / "humanoid.xml", "unitree_g1/scene_mjx.xml")
    packed = (folder / real.asset).read_bytes()
    listed = replace(real, sha256=hashlib.sha256(packed).hexdigest(), download_size=len(packed))
    monkeypatch.setattr(mujoco_menagerie, "get", {"unitree_g1": listed}.get)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("MENAGERIE_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("MENAGERIE_CACHE_DIR", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("MENAGERIE_ROOT", raising=False)
        yield folder / real.asset
        server.shutdown()


def test_a_robot_is_downloaded_once(site):
    assert load_robot("g1").name == "g1"
    site.unlink()
    assert load_robot("unitree_g1").model.nu == 21


def test_a_damaged_or_missing_download_is_refused(site):
    site.write_text("<html>Please log in</html>")
    with pytest.raises(InputError, match="does not match the digest"):
        load_robot("g1")
    site.unlink()
    with pytest.raises(InputError, match="HTTP 404"):
        load_robot("g1")


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match="humanoid, g1, h1"):
        load_robot("g7")


@pytest.mark.parametrize(
    ("folder", "knee", "ankle", "points"),
    [("unitree_g1", 139, 50, 4), ("unitree_h1", 300, 40, 3), ("mujoco_humanoid", 100, 20, 4)],
)
def test_public_robots_get_their_own_torque_limits_and_soles(folder, knee, ankle, points, shared):
    robot = load_robot(shared / "robots" / folder)
    for part, limit in (("knee", knee), ("ankle", ankle)):
        assert set(robot.torque_limits[[part in name for name in robot.joint_names]]) == {limit}
    assert np.diff(robot.tree.patch_start).tolist() == [points, points, 1, 1]
    assert not robot.model.actuator_biasprm.any()


@pytest.mark.parametrize("folder", ["unitree_g1", "unitree_h1", "mujoco_humanoid"])
def test_the_planner_accelerates_public_robots_as_mujoco_does(folder, shared):
    robot, rng = load_robot(shared / "robots" / folder), np.random.default_rng(0)
    model = copy.copy(robot.model)
    model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONSTRAINT
    data, control = mujoco.MjData(model), rng.uniform(-0.5, 0.5, model.nu)
    data.qpos[2] += 1
    data.qpos[7:] = model.jnt_range[1:].mean(axis=1) + rng.uniform(-0.1, 0.1, model.nu)
    # Fast, since the planner rounds dry friction off at low speed.
    data.qvel = rng.choice([-10, 10], model.nv)
    data.qfrc_applied = -model.dof_frictionloss * np.sign(data.qvel)
    data.ctrl = control[model.actuator_trnid[:, 0] - 1]
    mujoco.mj_forward(model, data)
    knot = record(KNOT, duration=1e-9, span=1e-9)
    knot.qpos[: model.nq], knot.qvel[: model.nv], knot.control[: model.nu] = data.qpos, data.qvel, control
    accelerate(robot.tree, record(SOFTNESS, **asdict(Softness())), knot, record(WORK))
    np.testing.assert_allclose(knot.acceleration[: model.nv], data.qacc, rtol=1e-5, atol=0.2)
