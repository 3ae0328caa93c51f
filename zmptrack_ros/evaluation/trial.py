"""One trial: the controller drives the plant through a reference, from a perturbed start."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from time import perf_counter, sleep

import numpy as np
from scipy.spatial.transform import Rotation

from zmptrack_ros.arrays import Floats
from zmptrack_ros.control.controller import PERIOD, Controller
from zmptrack_ros.evaluation.recording import Recording
from zmptrack_ros.reference.reference import Reference
from zmptrack_ros.sim.plant import Plant, Touch

FALL_TIME = 0.05  # s
SETTLING_TIME = 0.5  # s that a trial goes on after the reference has come to a stand


@dataclass(frozen=True)
class Step:
    """A plant step, with the state before it. `solve_time` is None where no update began."""

    time: float
    qpos: Floats
    qvel: Floats
    ctrl: Floats
    touch: Touch
    solve_time: float | None
    improved: bool


def perturbed_start(reference: Reference, seed: int) -> tuple[Floats, Floats]:
    random, qpos = np.random.default_rng(seed), reference.qpos[0].copy()
    qvel = np.zeros(len(qpos) - 1)
    qpos[:2] += random.uniform(-0.02, 0.02, 2)
    rotation = Rotation.from_euler("z", random.uniform(-3, 3), degrees=True) * Rotation.from_quat(
        np.roll(qpos[3:7], -1)
    )
    qpos[3:7] = np.roll(rotation.as_quat(), 1)
    qvel[:2] = random.uniform(-0.1, 0.1, 2)
    qvel[3:6] = rotation.inv().apply([0, 0, random.uniform(-0.2, 0.2)])
    qpos[7:] += random.uniform(-0.03, 0.03, len(qpos) - 7)
    return qpos, qvel


def drive(plant: Plant, controller: Controller, realtime: bool = False) -> Iterator[Step]:
    """Step the plant for ever, with an update on every tick and feedback on every step.

    In real time the plant keeps to the wall clock. Steps that an update overruns get the torque before it.
    """
    per_tick, origin = round(PERIOD / plant.timestep), perf_counter() - plant.time
    torque = controller.torque(plant.time, plant.qpos, plant.qvel)
    busy_until = -np.inf
    while True:
        time, qpos, qvel, solve_time, improved = plant.time, plant.qpos.copy(), plant.qvel.copy(), None, True
        if realtime:
            sleep(max(origin + time - perf_counter(), 0.0))
        if time + PERIOD >= busy_until and plant.steps % per_tick == 0:
            began = perf_counter()
            fresh, improved = controller.update(time, qpos, qvel, realtime)
            solve_time = perf_counter() - began
            busy_until = perf_counter() - origin if realtime else -np.inf
            torque = fresh if time + PERIOD >= busy_until else torque
        elif time + PERIOD >= busy_until:
            torque = controller.torque(time, qpos, qvel)
        plant.step(torque)
        yield Step(time, qpos, qvel, plant.ctrl.copy(), plant.touch(), solve_time, improved)


def run_trial(
    plant: Plant,
    controller: Controller,
    reference: Reference,
    seed: int = 0,
    realtime: bool = False,
    settling_time: float = SETTLING_TIME,
    watch: Callable[[Step], None] | None = None,
) -> Recording:
    """`watch` is called after every plant step."""
    plant.reset(*perturbed_start(reference, seed))
    controller.follow(reference.frames, 0.0)
    controller.reset(0.0, plant.qpos, plant.qvel)
    return record_run(plant, controller, reference.duration + settling_time, reference.hands, realtime, watch)


def record_run(
    plant: Plant,
    controller: Controller,
    duration: float,
    hands: bool = False,
    realtime: bool = False,
    watch: Callable[[Step], None] | None = None,
) -> Recording:
    """Drive a plant and a controller that are already reset, until `duration` on the plant's clock or a fall."""
    # Flat buffers: an object for each step would take a gigabyte in ten minutes.
    columns: dict[str, bytearray] = defaultdict(bytearray)
    solve_times, improved, down = [], [], 0
    for step in drive(plant, controller, realtime):
        row = {"time": np.array(step.time), "qpos": step.qpos, "qvel": step.qvel, "ctrl": step.ctrl}
        row |= {"wrenches": step.touch.wrenches, "sliding": step.touch.sliding}
        for name, values in row.items():
            columns[name] += values.tobytes()
        if step.solve_time is not None:
            solve_times.append(step.solve_time)
            improved.append(step.improved)
        if watch:
            watch(step)
        down = down + 1 if step.touch.is_fall(hands) else 0
        failed = plant.diverged or down * plant.timestep >= FALL_TIME - 1e-9
        if failed or plant.time >= duration:
            break
    arrays = {name: np.frombuffer(columns[name]).reshape(-1, *values.shape) for name, values in row.items()}
    return Recording(**arrays, solve_time=np.array(solve_times), improved=np.array(improved), failed=bool(failed))
