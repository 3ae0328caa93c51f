"""Steered walks in the simulator: how well commands are followed, and what push is survived."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.control.walker import Walker
from zmptrack_ros.evaluation.recording import Recording
from zmptrack_ros.evaluation.trial import Step, record_run
from zmptrack_ros.reference.reference import RATE, Reference, as_rows, as_targets, sample, turned, yaw_between
from zmptrack_ros.robot.robot import Robot
from zmptrack_ros.robot.survey import survey
from zmptrack_ros.sim.disturbance import Disturbance, DisturbedPlant
from zmptrack_ros.sim.plant import Plant

PUSH_AT, RECOVERY = 0.3, 4.0  # s


class Command(NamedTuple):
    duration: float
    velocity: Sequence[float] | None  # forward, leftward and turning; None is silence


def steer(plant: Plant, walker: Walker, commands: Sequence[Command]) -> tuple[Recording, Reference]:
    """From a stand through the commands, or until a fall. The reference is the one that came about."""
    gait, ends = walker.gait, np.cumsum([command.duration for command in commands])
    rows: list[Floats] = []
    postures: list[Floats] = []
    plant.reset(gait.stand, np.zeros(plant.model.nv))
    walker.reset(0.0, plant.qpos, plant.qvel)

    def watch(step: Step) -> None:
        if (velocity := commands[int(np.searchsorted(ends[:-1], step.time))].velocity) is not None:
            gait.command(step.time, *velocity)
        if step.time > len(rows) / RATE - 1e-9:
            rows.append(as_rows(sample(as_rows(walker.frames), np.array([step.time - walker.first_time])))[0])
            postures.append(step.qpos)

    recording = record_run(plant, walker, ends[-1], watch=watch)  # type: ignore[arg-type]
    return recording, Reference("steered walk", as_targets(np.array(rows)), np.array(postures), 0.0, ends[-1])


def body_velocity(robot: Robot, recording: Recording) -> Floats:
    """At each step: the centre of mass's forward and leftward velocity, and the rate of turn."""
    found = survey(robot, recording.qpos)
    yaw = np.unwrap(yaw_between(found.rotation, np.array([[1.0, 0, 0, 0]])))
    velocity = turned(np.gradient(found.com, recording.time, axis=0), -yaw)
    return np.column_stack([velocity[:, :2], np.gradient(yaw, recording.time)])


def survives(walker: Walker, impulse: float, towards: float) -> bool:
    """Whether a standing robot, pushed with so many N·s at so many degrees left of ahead, comes back to a stand."""
    plant = DisturbedPlant(walker.gait.robot, Disturbance(push=impulse, push_towards=towards), (PUSH_AT, PUSH_AT), 0)
    return not steer(plant, walker, [Command(PUSH_AT + RECOVERY, None)])[0].failed and walker.gait.standing
