"""The work behind `zmptrack walk`."""

from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from zmptrack_ros.api import Result
from zmptrack_ros.cli.facts import print_facts, writing
from zmptrack_ros.cli.outputs import Outputs
from zmptrack_ros.cli.progress import show_progress
from zmptrack_ros.cli.summary import print_summary
from zmptrack_ros.control.methods import build_controller
from zmptrack_ros.control.walker import Walker
from zmptrack_ros.errors import InputError
from zmptrack_ros.evaluation.metrics import measure
from zmptrack_ros.evaluation.trial import run_trial
from zmptrack_ros.evaluation.walks import RECOVERY, Command, steer
from zmptrack_ros.reference.export import bvh_text
from zmptrack_ros.reference.gait import gait_reference
from zmptrack_ros.reference.gait_live import LiveGait
from zmptrack_ros.reference.reference import RATE, Reference
from zmptrack_ros.reference.store import save_reference
from zmptrack_ros.robot.robot import Robot, load_robot
from zmptrack_ros.sim.disturbance import Disturbance, DisturbedPlant
from zmptrack_ros.sim.terrain import with_terrain
from zmptrack_ros.walking import terrain
from zmptrack_ros.walking.biped import Biped
from zmptrack_ros.walking.footstep_file import footsteps_csv, read_footsteps
from zmptrack_ros.walking.footsteps import Footsteps, check_count, from_velocity
from zmptrack_ros.walking.poses import YAW
from zmptrack_ros.walking.whole_body import Gait, generate

STEPS, RISE = 8, 0.1


@dataclass(frozen=True)
class Route:
    file: Path | None
    velocity: tuple[float, ...]
    steps: int | None
    stairs: int | None
    rise: float | None
    slope: float | None
    step_time: float | None

    @property
    def count(self) -> int:
        return STEPS if self.steps is None else self.steps

    def lay_out(self, biped: Biped) -> tuple[str, Footsteps, terrain.Terrain]:
        if self.file:
            footsteps = read_footsteps(self.file, biped.style.width)
            return self.file.stem, footsteps, terrain.stepping_stones(footsteps, biped)
        if self.stairs is not None:
            return "stairs", *terrain.stairs(self.stairs, RISE if self.rise is None else self.rise, biped)
        if self.slope is not None:
            return "slope", *terrain.slope(self.count, self.slope, biped)
        return "gait", from_velocity(self.velocity, self.count, biped.style.paced(self.step_time)), ()


@dataclass(frozen=True)
class Trial:
    method: str
    push: float
    towards: float
    seed: int
    outputs: Outputs

    def plant(self, robot: Robot, push_time: float) -> DisturbedPlant:
        try:
            disturbance = msgspec.convert({"push": self.push, "push_towards": self.towards}, Disturbance)
        except msgspec.ValidationError:
            raise InputError("a push is 0 to 1000 N·s, towards −360° to 360°") from None
        return DisturbedPlant(robot, disturbance, (push_time, push_time), self.seed)


def walk_pattern(
    robot_name: str,
    route: Route,
    generator: str,
    trial: Trial | None,
    plot: Path | None,
    export: Path | None,
    as_json: bool,
) -> None:
    with show_progress() as progress:
        biped, result = Biped(load_robot(robot_name)), None
        name, footsteps, ground = route.lay_out(biped)
        gait = generate(footsteps, biped, generator, route.step_time)
        reference, world = gait_reference(gait, biped, name), with_terrain(biped.robot, ground)
        with writing():
            if plot:
                from zmptrack_ros.view.gait_plot import save_gait_plot

                save_gait_plot(gait, biped.outline, f"{name} by {generator}", plot)
            if export:
                _export(export, gait, reference, biped.robot)
        if trial:
            plant = trial.plant(world, (reference.start + reference.end) / 2)
            controller = build_controller(biped.robot, trial.method, seed=trial.seed)
            recording = run_trial(plant, controller, reference, trial.seed, watch=progress.watcher(reference, 1))
            result = Result(world, reference, recording, [measure(world, reference, recording)])
            trial.outputs.write(result, progress)
        for path in filter(None, (plot, export)):
            progress.say(f"Wrote {path}")
    end = gait.pattern.timeline.footsteps.poses[-2:].mean(axis=0)
    error = np.sqrt(np.mean(np.sum((gait.zmp - gait.pattern.zmp[:, :2]) ** 2, axis=1)))
    facts = {"steps": len(footsteps), "duration_s": reference.duration, "multibody_zmp_error_mm": 1000 * error}
    _report(f"{name} on {world.name}", facts | _place("planned", end), biped, result, as_json)


def walk_live(robot_name: str, route: Route, trial: Trial, as_json: bool) -> None:
    check_count(route.count)
    with show_progress() as progress:
        robot = load_robot(robot_name)
        gait = LiveGait(robot, Biped(robot).style.paced(route.step_time))
        duration = route.count * gait.biped.style.step_time if any(route.velocity) else 1.0
        walker = Walker(build_controller(robot, trial.method, seed=trial.seed), gait)
        plant = trial.plant(robot, duration / 2)
        progress.stage("Walking")
        recording, reference = steer(plant, walker, [Command(duration, route.velocity), Command(RECOVERY, (0, 0, 0))])
        result = Result(robot, reference, recording, [measure(robot, reference, recording)])
        trial.outputs.write(result, progress)
    facts = {"steps": gait.steering.steps, "duration_s": reference.duration}
    _report(f"{reference.name} on {robot.name}", facts, gait.biped, result, as_json)


def _export(path: Path, gait: Gait, reference: Reference, robot: Robot) -> None:
    if path.suffix.lower() == ".npz":
        save_reference(path, reference, robot)
    elif path.suffix.lower() == ".csv":
        path.write_text(footsteps_csv(gait.pattern.timeline.footsteps), encoding="utf-8")
    else:
        path.write_text(bvh_text(robot, gait.qpos, RATE), encoding="utf-8")


def _place(label: str, pose: np.ndarray) -> dict[str, float]:
    place = {f"{label}_{axis}_m": value for axis, value in zip("xyz", pose, strict=False)}
    return place | {f"{label}_yaw_deg": np.degrees(pose[YAW])}


def _report(title: str, facts: dict[str, float], biped: Biped, result: Result | None, as_json: bool) -> None:
    if result:
        feet = biped.observe(result.recording.qpos[-1], result.recording.qvel[-1])[0][:2]
        feet[:, YAW] = np.unwrap(feet[:, YAW])
        facts = facts | _place("reached", feet.mean(axis=0))
    if as_json:
        print_summary(title, facts | (result.summary if result else {}), True)
        return
    rows = [("length", f"{facts['steps']} steps in {facts['duration_s']:.1f} s")]
    if "multibody_zmp_error_mm" in facts:
        rows.append(("multibody ZMP", f"{facts['multibody_zmp_error_mm']:.1f} mm RMS from the pattern's"))
    for label in ("planned", "reached"):
        if f"{label}_x_m" in facts:
            x, y, z, yaw = (round(facts[f"{label}_{part}"], 2) + 0.0 for part in ("x_m", "y_m", "z_m", "yaw_deg"))
            rows.append((f"{label} end", f"x {x:.2f} m, y {y:.2f} m, z {z:.2f} m, heading {yaw:.0f}°"))
    print_facts(title, rows)
    if result:
        print_summary("Simulation", result.summary, False)
