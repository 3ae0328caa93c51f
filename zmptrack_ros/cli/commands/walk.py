"""`zmptrack walk`."""

from dataclasses import astuple
from pathlib import Path
from typing import Annotated, Any

import typer

from zmptrack_ros.cli.options import Json, RobotName, check_outputs
from zmptrack_ros.cli.outputs import PANEL, Out, Outputs, Plots, Strip, Video
from zmptrack_ros.errors import InputError
from zmptrack_ros.view.video import check_suffix


def _in(panel: str, text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel=panel, **more)


def walk(
    footsteps: Annotated[Path | None, typer.Argument(help="A CSV or YAML file of footsteps.")] = None,
    robot: RobotName = "humanoid",
    velocity: Annotated[
        str | None, _in("Route", "m/s forward, m/s leftward, rad/s. 0.5,0,0 by default.", metavar="X,Y,TURN")
    ] = None,
    steps: Annotated[int | None, _in("Route", "How many steps, at a velocity or on a slope. 8 by default.")] = None,
    stairs: Annotated[int | None, _in("Route", "Take this many stairs.")] = None,
    rise: Annotated[float | None, _in("Route", "Of each stair, in metres; negative goes down. 0.1 by default.")] = None,
    slope: Annotated[float | None, _in("Route", "Take a ramp of so many degrees; negative goes down.")] = None,
    generator: Annotated[str, _in("Pattern", "primitives, cart_table, preview, harada or wieber.")] = "cart_table",
    step_time: Annotated[float | None, _in("Pattern", "Seconds from landing to landing.")] = None,
    simulate: Annotated[bool, _in("Simulation", "Drive the simulated robot through it.", "--simulate")] = False,
    method: Annotated[str | None, _in("Simulation", "ours (the MPC, the default), a baseline or classic.")] = None,
    live: Annotated[bool, _in("Simulation", "Plan as it goes, as cmd_vel does.", "--live")] = False,
    push: Annotated[float, _in("Simulation", "N·s of push, half-way. Alone, it pushes a standing robot.")] = 0.0,
    push_towards: Annotated[float, _in("Simulation", "Degrees left of ahead.")] = 0.0,
    seed: Annotated[int, _in("Simulation", "Of the perturbed start.", min=0)] = 0,
    plot: Annotated[Path | None, _in(PANEL, "Draw the footprints, centre of mass and ZMP.", metavar="FILE")] = None,
    export: Annotated[
        Path | None, _in(PANEL, "The reference (.npz), the footsteps (.csv) or the postures (.bvh).", metavar="FILE")
    ] = None,
    out: Out = None,
    video: Video = None,
    strip: Strip = None,
    plots: Plots = None,
    as_json: Json = False,
) -> None:
    """Generate a walk from footsteps, a velocity, stairs or a slope; plot it, simulate it and export it."""
    outputs, routes = Outputs(out, video, strip, plots), [footsteps, velocity, stairs, slope]
    given = sum(route is not None for route in routes)
    if given > 1:
        raise InputError("choose one of a footstep file, --velocity, --stairs and --slope")
    if rise is not None and stairs is None:
        raise InputError("--rise goes with --stairs")
    if steps is not None and (footsteps or stairs is not None):
        raise InputError("--steps goes with --velocity or --slope")
    if push and not given and not live:
        velocity, live = "0,0,0", True
    if live and (given > (velocity is not None) or plot or export):
        raise InputError("a live walk takes only --velocity, and has no pattern to --plot or --export")
    for path, suffixes in ((plot, (".png", ".svg", ".pdf")), (export, (".npz", ".csv", ".bvh"))):
        if path:
            check_suffix(path, suffixes)
    outputs.check(footsteps, robot)
    check_outputs(plot, export, *astuple(outputs), inputs=(footsteps, robot))

    from zmptrack_ros.cli import walking

    route = walking.Route(footsteps, _parse_velocity(velocity or "0.5,0,0"), steps, stairs, rise, slope, step_time)
    wanted = simulate or live or push or method or any(astuple(outputs))
    trial = walking.Trial(method or "ours", push, push_towards, seed, outputs) if wanted else None
    if trial and live:
        walking.walk_live(robot, route, trial, as_json)
    else:
        walking.walk_pattern(robot, route, generator, trial, plot, export, as_json)


def _parse_velocity(text: str) -> tuple[float, ...]:
    try:
        parts = tuple(map(float, text.split(",")))
    except ValueError:
        parts = ()
    if len(parts) not in (1, 3) or not all(abs(part) < 100 for part in parts):
        raise InputError(f"the velocity {text} is not FORWARD or FORWARD,LEFTWARD,TURN, such as 0.5,0,0.3")
    return (*parts, 0.0, 0.0)[:3]
