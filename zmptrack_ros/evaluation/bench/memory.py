"""Memory over a long loop."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import psutil

from zmptrack_ros.control.controller import Controller
from zmptrack_ros.evaluation.bench import Rows
from zmptrack_ros.evaluation.trial import drive, perturbed_start
from zmptrack_ros.reference.load import load_reference
from zmptrack_ros.robot.robot import load_robot
from zmptrack_ros.sim.plant import Plant


def memory_in_a_loop(robot: str, motion: str, seconds: float) -> Rows:
    """In a fresh process, one controller repeats a motion with no reset, until the time is up or the robot is down."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        yield "loop", pool.submit(_loop, robot, motion, seconds).result()


def _loop(robot_name: str, motion: str, seconds: float) -> dict[str, float]:
    robot, process, resident = load_robot(robot_name), psutil.Process(), []
    reference, plant, controller = load_reference(motion, robot), Plant(robot), Controller(robot)
    plant.reset(*perturbed_start(reference, 0))
    controller.follow(reference.frames, 0.0)
    controller.reset(0.0, plant.qpos, plant.qvel)
    lap, per_second = round(reference.duration / plant.timestep), round(1 / plant.timestep)
    for step in drive(plant, controller):
        over = plant.time >= seconds or step.touch.other
        if over or plant.steps % per_second == 0:
            resident.append(process.memory_info().rss / 1e6)
        if over:
            break
        if plant.steps % lap == 0:
            controller.follow(reference.frames, plant.time)
            controller.align(plant.time, plant.qpos)
    return {"upright_s": plant.time, "first_mb": resident[0], "last_mb": resident[-1], "peak_mb": max(resident)}
