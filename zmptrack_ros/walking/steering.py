"""A gait that is planned as it goes: from a velocity command and the measured state."""

from dataclasses import replace

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.walking.biped import Biped
from zmptrack_ros.walking.footsteps import Footsteps
from zmptrack_ros.walking.generators.harada import from_position
from zmptrack_ros.walking.joystick import Joystick
from zmptrack_ros.walking.placement import Placement, Plan
from zmptrack_ros.walking.poses import LEFT, RIGHT, YAW, Z, heading, wrapped
from zmptrack_ros.walking.swing import progress
from zmptrack_ros.walking.timeline import Timeline, eased

STEPS = 5  # in a plan
STRAINED = 0.6  # the cost of a plan above which quicker steps are tried
HASTE = 3.0  # the cost per s² by which steps are cut short
AHEAD = 0.012  # m from the ankle to the planned ZMP: a weak ankle wants it near, and a wide margin wants it mid-sole
SOONEST = 0.08  # s; a landing is not brought nearer than this
HURRIED_LIFT = 0.02  # s from losing balance until a foot leaves
SETTLING = 0.5  # s in which a standing robot's ZMP returns to the middle
LEASH = np.array([[0.04, 0.02], [0.2, 0.1]])  # in x and y: m, then m/s
YAW_LEASH = 0.35  # rad by which the planned heading of a foot may differ from the measured one
# Shares of the ankle's reach within which the capture point lets the robot stop, and lets it stay standing.
STOP_WITHIN, STAND_WITHIN = 0.7, 1.5


class Steering:
    def __init__(self, biped: Biped, joystick: Joystick, feet: Floats) -> None:
        """`feet` are the poses of a stand."""
        self.biped, self.joystick, self.feet = biped, joystick, feet.copy()
        self.placement = Placement(biped)
        self.plan: Plan | None = None  # None while standing
        self.steps = 0
        self._expected: tuple[Floats, Floats] | None = None  # times, and the model's state at them

    def update(self, time: float, feet: Floats, momentum: Floats, times: Floats) -> tuple[Floats, Floats, Floats]:
        """From what `Biped.observe` gave at `time`: the feet's poses, centre of mass and heading at `times`."""
        ahead = AHEAD * heading(self.feet[:, YAW].mean())[:, 0]
        position, rate = self._believe(time, self.placement.state(feet, momentum) - [ahead, (0, 0)])
        capture_point = self.placement.pendulum.capture_point(position, rate)
        timeline = self._advance(time, feet, capture_point)
        if timeline is None:
            self.plan = self._expected = None
            return self._stand(time, position + ahead, rate, times)
        self.plan = plan = self._choose(timeline, time, capture_point)
        timeline = plan.timeline
        supports = eased(timeline.knots, self.placement.supports(timeline.footsteps.poses[:, :2], plan.shift))
        path, speed = from_position(self.placement.pendulum, supports, times, time, position)
        self._expected, poses = (times, np.hstack([path, speed])), timeline.feet(times)
        return poses, self._com(path + ahead, poses), timeline.yaw(times)

    def _believe(self, time: float, measured: Floats) -> Floats:
        """The planned state, dragged along by the measured one on a leash.

        A plan that began at the measured state would ask the controller to keep its errors, and they would add up.
        In a fall the leash is dropped.
        """
        if self._expected is None or (self.plan and self.plan.cost > STRAINED):
            return measured
        (times, states), frame = self._expected, heading(self.feet[:, YAW].mean())
        error = np.reshape([np.interp(time, times, column) for column in states.T], (2, 2)) - measured
        return measured + np.clip(error @ frame, -LEASH, LEASH) @ frame.T

    def _com(self, path: Floats, feet: Floats) -> Floats:
        share = self.placement.share
        level = (path + share * feet[..., :2].sum(axis=1)) / (1 + 2 * share)
        return np.column_stack([level, np.full(len(path), self.biped.pendulum.height)])

    def _stand(self, time: float, position: Floats, rate: Floats, times: Floats) -> tuple[Floats, Floats, Floats]:
        middle, pendulum = self.feet.mean(axis=0), self.placement.pendulum
        easing = eased(np.array([time, time + SETTLING]), np.array([[1.0], [0.0]]))
        path, speed = from_position(pendulum, easing, np.append(times, time), time, np.zeros(1))
        offset = position - middle[:2]
        size = (rate + offset / pendulum.time_constant) / speed[-1]
        path = middle[:2] + size * path[:-1] + offset * np.exp((time - times) / pendulum.time_constant)[:, None]
        feet = np.tile(self.feet, (len(times), 1, 1))
        return feet, self._com(path, feet), np.full(len(times), middle[YAW])

    def _advance(self, time: float, measured: Floats, capture_point: Floats) -> Timeline | None:
        """The timeline that the command asks for from here, or None to stand."""
        style, last = self.biped.style, self.plan.timeline if self.plan else None
        if last is None:
            self._anchor(measured, LEFT, RIGHT)
            if not self._is_over_feet(capture_point, STAND_WITHIN):
                side, began, lift = self._catching_side(capture_point), time - HURRIED_LIFT, time + HURRIED_LIFT
            elif (first := self.joystick.first_side()) is not None:
                side, began, lift = first, time, time + style.shift_time
            else:
                return None
            return self._timeline(side, began, lift, lift + style.step_time - style.double_support)
        side, (began, lift, landing) = last.footsteps.first, last.knots[:3]
        if time >= landing:
            self.feet[side], self.steps = last.footsteps.poses[2], self.steps + 1
            self._anchor(measured, LEFT, RIGHT)
            if self.joystick.first_side() is None and self._may_stop(capture_point):
                return None
            lift = max(last.lifts[1], time)
            return self._timeline(1 - side, landing, lift, lift + style.step_time - style.double_support)
        self._anchor(measured, *((LEFT, RIGHT) if time < lift else (1 - side,)))
        return self._timeline(side, began, lift, landing)

    def _anchor(self, measured: Floats, *sides: int) -> None:
        for side in sides:
            foot = self.feet[side]
            twist = wrapped(measured[side, YAW] - foot[YAW])
            foot[:2], foot[YAW] = measured[side, :2], foot[YAW] + twist - np.clip(twist, -YAW_LEASH, YAW_LEASH)

    def _timeline(self, side: int, began: float, lift: float, landing: float) -> Timeline:
        poses = np.array([self.feet[side], self.feet[1 - side], *self.joystick.ahead(self.feet[1 - side], side, STEPS)])
        return self._timed(Footsteps(poses, side), began, lift, landing, 1.0)

    def _timed(self, footsteps: Footsteps, began: float, lift: float, landing: float, pace: float) -> Timeline:
        """`pace` scales the time of the steps after the first."""
        style = self.biped.style
        gaps = pace * np.tile([style.double_support, style.step_time - style.double_support], STEPS)[:-1]
        return Timeline(footsteps, np.r_[began, lift, landing, landing + np.cumsum(gaps)], style)

    def _choose(self, timeline: Timeline, time: float, capture_point: Floats) -> Plan:
        """The best footholds, at the best of a few paces."""
        style, (began, lift, landing) = self.biped.style, timeline.knots[:3]
        swinging = self.plan is not None and lift < time and self.plan.timeline.lifts[0] == lift
        last = self.plan.timeline if self.plan and swinging else None
        aim = last.footsteps.poses[2, :2] if last else None
        best = self.placement.place(timeline, time, capture_point, aim)
        if best.cost > STRAINED:
            usual = style.step_time - style.double_support
            for swing in np.linspace(usual, style.quickest_swing, 4)[1:]:
                start = min(lift, time + (lift - time) * (swing - style.quickest_swing) / usual + HURRIED_LIFT)
                end = min(landing, max(start + swing, time + SOONEST))
                hurried = self._timed(timeline.footsteps, began, start, end, swing / usual)
                plan = self.placement.place(hurried, time, capture_point, aim)
                best = min(best, replace(plan, cost=plan.cost + HASTE * (usual - swing) ** 2), key=lambda p: p.cost)
        if last:
            self._keep_swing(last, best.timeline, time)
        return best

    def _keep_swing(self, last: Timeline, timeline: Timeline, time: float) -> None:
        """Move the swing's start so that the foot's path has no jump, though its goal and its landing changed."""
        side, poses = timeline.footsteps.first, timeline.footsteps.poses
        phase = (time - timeline.lifts[:1]) / (timeline.landings[0] - timeline.lifts[0])
        done = min(progress(phase, poses[2, Z] - poses[0, Z])[0], 0.95)
        poses[0, :2] += (last.feet(np.array([time])) - timeline.feet(np.array([time])))[0, side, :2] / (1 - done)

    def _is_over_feet(self, point: Floats, share: float) -> bool:
        """Whether a point is within that share of the ankles' reach from the line between them."""
        left, right = self.feet[:, :2]
        along = np.clip((point - right) @ (left - right) / np.sum((left - right) ** 2), 0, 1)
        offset = (point - right - along * (left - right)) @ heading(self.feet[:, YAW].mean())
        low, high = share * self.biped.reach
        return bool(np.all((low <= offset) & (offset <= high)))

    def _may_stop(self, capture_point: Floats) -> bool:
        forward, across = (self.feet[LEFT, :2] - self.feet[RIGHT, :2]) @ heading(self.feet[:, YAW].mean())
        width, twist = self.biped.style.width, self.feet[LEFT, YAW] - self.feet[RIGHT, YAW]
        tidy = max(abs(forward), abs(across - width)) < 0.4 * width and abs(twist) < 0.2
        return tidy and self._is_over_feet(capture_point, STOP_WITHIN)

    def _catching_side(self, capture_point: Floats) -> int:
        """The foot on the side of the fall: the other could not cross over."""
        middle = self.feet.mean(axis=0)
        return LEFT if ((capture_point - middle[:2]) @ heading(middle[YAW]))[1] >= 0 else RIGHT
