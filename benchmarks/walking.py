"""The figures of docs/walking.md: python benchmarks/walking.py generators|commands|pushes|ground."""

from collections.abc import Callable
from time import perf_counter

import numpy as np
import typer

from zmptrack_ros.control.controller import Controller
from zmptrack_ros.control.methods import build_controller
from zmptrack_ros.control.walker import Walker
from zmptrack_ros.evaluation.trial import run_trial
from zmptrack_ros.evaluation.walks import Command, body_velocity, steer, survives
from zmptrack_ros.reference.gait import gait_reference
from zmptrack_ros.reference.gait_live import REPLAN, LiveGait
from zmptrack_ros.robot.robot import load_robot
from zmptrack_ros.sim.plant import Plant
from zmptrack_ros.sim.terrain import with_terrain
from zmptrack_ros.walking import terrain
from zmptrack_ros.walking.biped import Biped
from zmptrack_ros.walking.footsteps import from_velocity
from zmptrack_ros.walking.generators.registry import GENERATORS
from zmptrack_ros.walking.whole_body import generate

app = typer.Typer()
HOLD = 5.0  # s for which each random command is given
LOWEST, HIGHEST = (-0.3, -0.3, -0.8), (1.0, 0.3, 0.8)


def median_ms(work: Callable[[], object], repeats: int = 15) -> float:
    times = []
    for _ in range(repeats):
        began = perf_counter()
        work()
        times.append(perf_counter() - began)
    return 1000 * np.median(times)


def rms_mm(errors: np.ndarray) -> float:
    return 1000 * np.sqrt(np.mean(np.sum(errors[:, :2] ** 2, axis=1)))


@app.command()
def generators(robot: str = "humanoid") -> None:
    """Three steps at 0.5 m/s, from footsteps to corrected postures; and one plan of the live gait."""
    gait = LiveGait(load_robot(robot))
    biped, footsteps = gait.biped, from_velocity((0.5, 0, 0), 3, gait.biped.style)
    for name in GENERATORS:
        raw, made = generate(footsteps, biped, name, corrections=0), generate(footsteps, biped, name)
        timeline, zmp = made.pattern.timeline, made.pattern.zmp
        print(
            f"{name}: {timeline.times[-1]:.2f} s in {median_ms(lambda n=name: generate(footsteps, biped, n)):.0f} ms;",
            f"ZMP {rms_mm(zmp - timeline.zmp(timeline.times)):.1f} mm from the reference;",
            f"multibody {rms_mm(raw.zmp - zmp[:, :2]):.0f} mm, corrected {rms_mm(made.zmp - zmp[:, :2]):.1f} mm",
        )
    times, rest = iter(np.arange(100) * REPLAN), np.zeros(biped.robot.model.nv)
    gait.command(0.0, 0.5, 0, 0)
    print(f"a live plan: {median_ms(lambda: gait.plan(next(times), gait.stand, rest)):.1f} ms")


@app.command()
def commands(minutes: float = 10, seed: int = 0, robot: str = "humanoid") -> None:
    """Random commands. The steady error is that of the mean over a command's last four steps."""
    body = load_robot(robot)
    wanted = np.random.default_rng(seed).uniform(LOWEST, HIGHEST, (round(60 * minutes / HOLD), 3))
    walker = Walker(Controller(body))
    recording = steer(Plant(body), walker, [Command(HOLD, row) for row in wanted])[0]
    velocity, step = body_velocity(body, recording), walker.gait.biped.style.step_time
    ends = HOLD * np.arange(1, int((recording.time[-1] + 0.1) / HOLD) + 1)

    def means(first: float, last: float) -> np.ndarray:
        return np.array(
            [velocity[slice(*np.searchsorted(recording.time, (t + first, t + last)))].mean(0) for t in ends[:-1]]
        )

    errors, changes = means(-4 * step, 0) - wanted[: len(ends) - 1], np.diff(wanted[: len(ends)], axis=0)
    planar = np.linalg.norm(errors[:, :2], axis=1)
    print(f"{'FELL at' if recording.failed else 'No fall in'} {recording.time[-1]:.0f} s")
    print(
        f"steady error: mean {planar.mean():.3f}, worst {planar.max():.3f} m/s, at {wanted[planar.argmax()].round(2)}"
    )
    print(f"within 0.1 m/s: {np.sum(planar <= 0.1)} of {len(planar)} commands")
    for row in np.flatnonzero(planar > 0.1):
        print(f"  {wanted[row].round(2)} is off by {errors[row].round(2)}")
    print(f"turning: mean {np.abs(errors[:, 2]).mean():.3f}, worst {np.abs(errors[:, 2]).max():.3f} rad/s")
    # The second step after a change against the last before it: they are on the same foot, so sway cancels.
    shown = (means(step, 2 * step) - means(-step, 0)) * np.sign(changes)
    for axis, name in enumerate(("forward", "sideways", "turning")):
        large = shown[np.abs(changes[:, axis]) > 0.2, axis]
        print(f"{name}: {np.sum(large > 0)} of {len(large)} changes over 0.2 show in the second step")


@app.command()
def pushes(method: list[str] = ("ours", "classic"), robot: str = "humanoid", rung: int = 10) -> None:
    """The push on a standing robot is raised by `rung` N·s until it no longer comes back to a stand."""
    body = load_robot(robot)
    for name in method:
        walker = Walker(build_controller(body, name))
        for towards in (0, 90, 180):
            impulse = 0
            while survives(walker, impulse + rung, towards):
                impulse += rung
            print(f"{name}, towards {towards}°: {impulse} N·s", flush=True)


@app.command()
def ground(trials: int = 10, robot: str = "humanoid") -> None:
    """Five 10 cm stairs and a 10° slope, up and down, from perturbed starts."""
    biped = Biped(load_robot(robot))
    for make, count, size in (
        (terrain.stairs, 5, 0.1),
        (terrain.stairs, 5, -0.1),
        (terrain.slope, 6, 10),
        (terrain.slope, 6, -10),
    ):
        footsteps, blocks = make(count, size, biped)
        reference, plant = gait_reference(generate(footsteps, biped), biped), Plant(with_terrain(biped.robot, blocks))
        arrived = 0
        for seed in range(trials):
            failed = run_trial(plant, Controller(biped.robot), reference, seed).failed
            heights = biped.observe(plant.qpos, plant.qvel)[0][:2, 2]
            arrived += not failed and np.allclose(heights, footsteps.poses[-1, 2], atol=0.02)
        print(f"{make.__name__} {size:+g}: {arrived} of {trials} arrive", flush=True)


if __name__ == "__main__":
    app()
