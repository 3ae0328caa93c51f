"""The supervisor's logic in simulated time."""

from pathlib import Path

import numpy as np
import pytest

from zmptrack_ros.control.controller import PERIOD, Controller, Settings
from zmptrack_ros.control.drive import Drive, limit_drive
from zmptrack_ros.control.estimator import Estimator
from zmptrack_ros.control.safety import Mode, Safety
from zmptrack_ros.control.safety_limits import Envelope, Limits
from zmptrack_ros.errors import InputError
from zmptrack_ros.sim.plant import Plant
from zmptrack_ros.sim.sensors import Sensors

JOINTS = 21


class Loop:
    """Feeds a Safety, tick by tick. A change replaces an input, and None withholds it."""

    def __init__(self, robot, **limits):
        self.safety, self.now, self.random = Safety(robot, Limits(**limits)), 100.0, np.random.default_rng(0)
        self.pose = robot.model.qpos0[:7]
        self.tick()

    def tick(self, **changes):
        self.now += PERIOD
        now, safety = self.now, self.safety
        given = {"angles": np.zeros(JOINTS), "rates": self.random.normal(size=JOINTS), "pose": self.pose}
        given |= {"wanted": np.ones(JOINTS), "joints_lag": 0, "base_lag": 0, "command_lag": 0} | changes
        if given["angles"] is not None:
            safety.see_joints(now, now - given["joints_lag"], given["angles"], given["rates"])
        if given["pose"] is not None:
            safety.see_base(now, now - given["base_lag"], given["pose"], np.zeros(6))
        news = given["wanted"] is not None and safety.see_command(now, now - given["command_lag"], given["wanted"])
        safety.check(now + 1e-6)
        return safety.torque(given["wanted"]) if news and safety.mode is Mode.ENABLED else None

    def enabled(self):
        assert self.safety.enable(self.now) == ""
        for _ in range(110):
            self.tick()
        assert self.safety.mode is Mode.ENABLED
        return self


def one(value):
    return np.where(np.arange(JOINTS) == 6, value, 0.0)


FAULTS = {
    "MPC: nothing new": {"wanted": None},
    "estimate: nothing new": {"wanted": None, "pose": None},
    "joints: nothing new": {"wanted": None, "pose": None, "angles": None},
    "MPC: a command is not finite": {"wanted": one(np.inf)},
    "MPC: 20 torques for 21": {"wanted": np.ones(JOINTS - 1)},
    "knee_right is missing or not finite": {"rates": one(np.nan)},
    "knee_right is out of its range": {"angles": one(0.5)},
    "knee_right is too fast": {"rates": one(-50)},
    "frozen": {"rates": np.ones(JOINTS)},
    "estimate: not finite": {"pose": np.full(7, np.nan)},
    "fall: the base is 0.50 m": {"pose": np.array([0, 0, 0.5, 1, 0, 0, 0])},
    "fall: the base leans by 90°": {"pose": np.array([0, 0, 1.2, 0.5, 0.5, 0.5, 0.5])},
    "the clock jumped back": {"joints_lag": 50, "base_lag": 50, "command_lag": 50},
    "MPC: ": {"command_lag": 0.03},
}


@pytest.mark.parametrize(("cause", "changes"), FAULTS.items())
def test_a_fault_is_damped_within_20_ms_named_and_latched_until_reset(robot, cause, changes):
    loop = Loop(robot).enabled()
    for _ in range(4):
        loop.tick(**changes)
    assert loop.safety.mode is Mode.DAMPING
    assert cause in loop.safety.cause
    assert np.isfinite(loop.safety.envelope.damp(loop.safety.known_rates(loop.now))).all()
    assert all(loop.tick() is None for _ in range(10))
    assert "reset first" in loop.safety.enable(loop.now)
    assert loop.safety.reset() == ""
    assert "afresh" in loop.safety.enable(loop.now)
    assert all(loop.tick() is None for _ in range(230))
    assert loop.enabled().tick() is not None


def test_a_lag_that_creeps_up_is_a_fault(robot):
    loop = Loop(robot).enabled()
    for tick in range(10):
        loop.tick(command_lag=0.002 * tick)
    assert "MPC: 16 ms behind" in loop.safety.cause


def test_repeated_overtaken_and_single_lost_commands_are_ignored(robot):
    loop = Loop(robot).enabled()
    for changes in [{"wanted": None}, {"command_lag": PERIOD + 1e-9}, {"command_lag": 2 * PERIOD}] * 5:
        assert loop.tick(**changes) is None
        assert loop.tick() is not None


def test_silence_counts_even_if_a_message_ends_it_before_any_check(robot):
    loop = Loop(robot).enabled()
    loop.now += 1.0
    assert loop.tick() is None


def test_enabling_needs_every_input_and_no_objection(robot):
    assert "joints" in Safety(robot).enable(0.0)
    loop = Loop(robot)
    loop.safety.object(loop.now, "button", "pressed")
    assert loop.safety.enable(loop.now) == "pressed"
    loop.safety.object(loop.now, "button", "")
    assert "stop first" in loop.enabled().safety.reset()


def test_no_command_escapes_the_torque_rate_and_ramp_limits(robot):
    loop, random, previous = Loop(robot, torque_share=0.8, torque_rate=40.0), np.random.default_rng(1), 0.0
    loop.safety.enable(loop.now)
    for tick in range(2, 400):
        shares = (
            loop.tick(wanted=random.standard_cauchy(JOINTS) * 10.0 ** random.integers(0, 300)) / robot.torque_limits
        )
        assert np.abs(shares).max() <= 0.8 * min(tick * PERIOD / 0.5, 1) + 1e-9
        assert np.abs(shares - previous).max() <= 40 * PERIOD + 1e-9
        previous = shares
    assert np.abs(shares).max() == pytest.approx(0.8)


def test_a_joint_past_its_range_may_only_be_pulled_back(robot):
    loop = Loop(robot).enabled()
    assert loop.tick(angles=one(0.1), wanted=one(30))[6] == 0
    assert loop.tick(angles=one(0.1), wanted=one(-30))[6] == -30


def test_stale_rates_are_not_damped(robot):
    loop = Loop(robot).enabled()
    assert loop.safety.known_rates(loop.now).any()
    assert not loop.safety.known_rates(loop.now + 0.01).any()


def test_a_drives_whole_torque_keeps_to_the_limits(robot):
    loop, random = Loop(robot).enabled(), np.random.default_rng(2)
    for _ in range(200):
        loop.tick(wanted=np.zeros(JOINTS))
        position, velocity, kp, kd, effort = random.normal(size=(5, JOINTS)) * [[3], [30], [500], [20], [200]]
        drive = limit_drive(loop.safety, Drive(position, velocity, abs(kp), abs(kd), effort))
        for torque in (drive.effort, drive.torque(loop.safety.angles, loop.safety.rates)):
            assert (np.abs(torque) <= robot.torque_limits + 1e-9).all()


def test_the_manual_lists_every_limit_with_its_default():
    manual = (Path(__file__).parents[2] / "docs/hardware.md").read_text(encoding="utf-8")
    assert all(f"| `safety.{name}` | {value:g} |" in manual for name, value in vars(Limits()).items())


def test_limits_out_of_range_are_refused():
    with pytest.raises(InputError, match="torque_share"):
        Limits(torque_share=np.nan)


def test_damping_on_rates_10_ms_old_still_calms_every_joint(robot, short_run):
    def speed_after_a_while(rate):
        plant, envelope = Plant(robot), Envelope(robot, Limits(damping_rate=rate))
        plant.reset(short_run.qpos[0] + 10 * np.eye(robot.model.nq)[2], np.r_[np.zeros(6), np.resize([3, -3], JOINTS)])
        rates = [np.zeros(JOINTS)] * 2
        for _ in range(100):
            rates.append(plant.qvel[6:].copy())
            plant.step(envelope.damp(rates[-3]))
        return np.linalg.norm(rates[-20:])

    assert speed_after_a_while(Limits().damping_rate) < 0.7 * speed_after_a_while(0.0)


@pytest.mark.parametrize("kp", [0.0, 30.0], ids=["effort", "drive"])
def test_the_robot_rides_out_the_ramp_and_runs_within_the_default_limits(robot, short_run, kp):
    plant, safety, estimator = Plant(robot), Safety(robot), Estimator(robot)
    controller, gains = Controller(robot, Settings(delay=PERIOD)), (np.full(JOINTS, kp), np.full(JOINTS, kp / 100))
    plant.reset(short_run.qpos[0], np.zeros(robot.model.nv))
    sensors, acting = Sensors(plant, noise=1.0), Drive.passive(np.zeros(JOINTS))
    controller.follow(short_run.frames, 1.0)
    controller.reset(0.0, *estimator.update(sensors.latest))
    while (now := plant.time) < 1.0 + short_run.duration:
        qpos, qvel = estimator.update(sensors.latest)
        safety.see_joints(now, now, qpos[7:], qvel[6:])
        safety.see_base(now, now, qpos[:7], qvel[:6])
        wanted, plan = controller.update(now, qpos, qvel)[0], controller.planner.plan
        safety.see_command(now, now, wanted)
        assert safety.enable(now) == ""
        plant.step(acting.torque(plant.qpos[7:], plant.qvel[6:]))
        acting = limit_drive(safety, Drive(plan.qpos[0, 7:][:JOINTS], plan.qvel[0, 6:][:JOINTS], *gains, wanted))
        sensors.read(touch := plant.touch())
        assert not touch.is_fall(hands=False)
