"""The classical controller: joint servos follow the reference's postures, and stabilisers bend them."""

import math
from collections.abc import Collection

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.control.classic_pattern import Instant, Playback
from zmptrack_ros.control.classic_servo import Servos
from zmptrack_ros.control.controller import PERIOD
from zmptrack_ros.errors import InputError
from zmptrack_ros.numerics.jit import Records
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.walking import stabilisers
from zmptrack_ros.walking.biped import Biped
from zmptrack_ros.walking.ik import PELVIS
from zmptrack_ros.walking.poses import PITCH, YAW, Z, heading, outward, wrapped
from zmptrack_ros.walking.stabilisers import SENSOR_LAG, STABILISERS, Lag

FOOT_LAG = 0.05  # s in which a swinging foot takes up a new foothold
SATURATED = 0.005  # m between the wanted ZMP and the one that the ankles can hold
FARTHEST = 0.25  # m by which a foothold moves


class ClassicController:
    """It has the methods of the MPC's Controller, and works in the reference's axes, from the feet that are down."""

    def __init__(self, robot: Robot, using: Collection[str] = STABILISERS) -> None:
        """`using` names the stabilisers that are on."""
        if unknown := [name for name in using if name not in STABILISERS]:
            raise InputError(f"no stabiliser is called {unknown[0]}; they are {', '.join(STABILISERS)}")
        self.robot, self.biped, self._on = robot, Biped(robot), using
        self._servos, pendulum = Servos(self.biped), self.biped.pendulum
        ankle = np.r_[stabilisers.ankle_gains(pendulum, self.biped.mass) / (self.biped.mass * pendulum.gravity), 0]
        laws = {"ankle_torque": ankle, "lq": stabilisers.lq_gains(pendulum)}
        # Both shift the ZMP, so together each gives half.
        self._gains = np.mean([laws[name] for name in laws if name in using] or [np.zeros(3)], axis=0)
        self._playback: Playback | None = None
        self._limits, self._time = robot.torque_limits.copy(), 0.0

    def follow(self, frames: Records, first_time: float) -> None:
        """Track these targets, the first of which is due at `first_time`. The last one holds."""
        last, self._playback = self._playback, Playback(self.robot, frames, first_time)
        if last and not np.allclose(last.at(self._time).qpos, self._playback.at(self._time).qpos, atol=1e-6):
            self._forget_deviations()  # a reference that was planned anew already answers them

    def align(self, time: float, qpos: Floats) -> None:
        """Nothing to do: the heading is taken from the feet on every tick."""

    def reset(self, time: float, qpos: Floats, qvel: Floats) -> None:
        self._forget_deviations()
        self._hips, self._admittance = stabilisers.HipPosture(), stabilisers.ComAcceleration()
        self._zmp, self._bend_rate = Lag(SENSOR_LAG, np.zeros(2)), Lag(2 * PERIOD, np.zeros(len(self._limits)))
        self._landing = stabilisers.ImpactAbsorption()
        self._motion: Floats | None = None
        self._time, self._shift = time - PERIOD, np.zeros(2)
        self.replan(time, qpos, qvel)

    def torque(self, time: float, qpos: Floats, qvel: Floats) -> Floats:
        angles = self._angles + (time - self._time) * self._rates
        error = self._servos.stiffness * (angles - qpos[7:]) + self._servos.damping * (self._rates - qvel[6:])
        return np.clip(self._feedforward + self._firmness * error, -self._limits, self._limits)

    def update(self, time: float, qpos: Floats, qvel: Floats, on_the_clock: bool = False) -> tuple[Floats, bool]:
        self.replan(time, qpos, qvel)
        return self.torque(time, qpos, qvel), True

    def replan(self, time: float, qpos: Floats, qvel: Floats, deadline: float = math.inf) -> bool:
        """Run the stabilisers, and give the servos new commands."""
        assert self._playback, "follow comes first"
        dt, self._time = min(max(time - self._time, 1e-4), 4 * PERIOD), time
        now, servos, model = self._playback.at(time), self._servos, self._model
        goals, planned = self.biped.observe(now.qpos, now.qvel)
        servos.demand(now.qpos, now.qvel, now.qacc)
        floor = goals[:2, Z].min() if now.down.all() else goals[now.down.argmax(), Z]
        shares, zmp = servos.share(servos.zmp(floor), goals[:2], now.down)
        support = shares @ self._moves
        goals[:2, :2] += self._moves
        zmp += support

        poses, motion = self.biped.observe(qpos, qvel)
        error = self._measure(poses, motion, goals, planned, shares, zmp, dt)
        if "capture_point" in self._on:
            error = model.replan(error)
        own = servos.share(zmp + model.returning_zmp(support), goals[:2], now.down)[1]
        wanted = own + self._gains @ np.vstack([error, self._zmp.value - (own - zmp)])
        loads, held = servos.share(wanted, goals[:2], now.down)
        self._shift = held - zmp
        # A model that falls needs a step to catch it.
        falls = "model_zmp" in self._on and now.until_landing.min() < 2 * self.biped.style.step_time
        model.advance(support, own - zmp + falls * (held - wanted), dt)
        if np.abs(held - wanted).max() < SATURATED:  # or these two would wind up
            if "com_acceleration" in self._on:
                self._admittance.update(self._shift, self._zmp.value, dt)
            if "hip_posture" in self._on:
                self._hips.update(wrapped(poses[PELVIS, PITCH:] - goals[PELVIS, PITCH:]), dt)
        if "impact_absorption" in self._on:
            self._landing.update(now.until_landing, now.since_landing, poses[:2, Z] - goals[:2, Z], dt)
        if "foot_placement" in self._on and now.down.sum() == 1:
            self._place_foot(now, goals, model.state + error, dt)
        self._command(now, goals, loads, held, dt)
        return True

    def _forget_deviations(self) -> None:
        self._model, self._moves = stabilisers.Model(self.biped.pendulum), np.zeros((2, 2))  # of each foothold
        self._bend: Floats | None = None

    def _measure(
        self, poses: Floats, motion: Floats, goals: Floats, planned: Floats, shares: Floats, zmp: Floats, dt: float
    ) -> Floats:
        """The state's error from the model.

        The state holds no forces, so the ZMP comes from the rate of change of the momentum.
        """
        frame = heading(float(shares @ np.unwrap(wrapped(poses[:2, YAW] - goals[:2, YAW]))))
        position = (motion[0, :2] - shares @ poses[:2, :2]) @ frame + shares @ goals[:2, :2]
        if self._motion is not None:
            _, force, torque = (motion - self._motion) / dt
            height, load = motion[0, Z] - shares @ poses[:2, Z], max(force[Z] + self.biped.gravity, 2.0)
            measured = position - (height * force[:2] + torque[1::-1] * (1, -1)) @ frame / load
            self._zmp.follow(np.clip(measured - zmp, -0.15, 0.15), dt)
        self._motion = motion
        return np.array([position, motion[1, :2] @ frame]) - planned[:2, :2] - self._model.state

    def _place_foot(self, now: Instant, goals: Floats, deviation: Floats, dt: float) -> None:
        swinging, style = int(now.down.argmin()), self.biped.style
        stance, remaining = self._moves[1 - swinging], min(now.until_landing[swinging], style.step_time)
        state = np.array([deviation[0] - stance, deviation[1]])
        move = stabilisers.foot_placement(self.biped.pendulum, state, self._shift, remaining, style.step_time)
        change = (stance + move.clip(-FARTHEST, FARTHEST) - self._moves[swinging]) * dt / FOOT_LAG
        change *= min(remaining / FOOT_LAG, 1.0)
        away = outward(swinging) * heading(goals[PELVIS, YAW])[:, 1]
        crossing = style.narrowest - (goals[swinging, :2] - goals[1 - swinging, :2]) @ away
        self._moves[swinging] += change + max(min(crossing, 0.0) - change @ away, 0.0) * away

    def _command(self, now: Instant, goals: Floats, loads: Floats, zmp: Floats, dt: float) -> None:
        goals[PELVIS, :2] += self._model.state[0] + self._admittance.offset
        goals[PELVIS, PITCH:] += self._hips.offset
        goals[:2, Z] += self._landing.lift
        near = now.qpos.copy()
        near[:2] += self._model.state[0]
        near[7:] += 0.0 if self._bend is None else self._bend
        qpos = self.biped.solve(goals[None], now.qpos[None, 7:], near)[0]
        bend = qpos[7:] - now.qpos[7:]
        rate = self._bend_rate.follow(0 * bend if self._bend is None else (bend - self._bend) / dt, dt)
        self._bend, self._angles, self._rates = bend, qpos[7:], now.qvel[6:] + rate
        self._servos.demand(qpos, np.r_[now.qvel[:6], self._rates], now.qacc)
        self._feedforward = self._servos.feedforward(zmp, goals[:2], loads)
        self._firmness = np.ones(len(bend))
        for leg, share in zip(self.biped.legs, self._landing.firmness, strict=True):
            self._firmness[leg - 6] = share
