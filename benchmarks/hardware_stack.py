"""hardware.launch.py on the real controller manager, with the rig as the robot. Source ROS first.

python benchmarks/hardware_stack.py motions [MOTION ...] [--no-lockstep]
python benchmarks/hardware_stack.py faults [FAULT ...] [--repeats 3] [--pace 0.7]
python benchmarks/hardware_stack.py soak [--minutes 30]
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import psutil
import typer

from zmptrack_ros.evaluation.bag import read_bag
from zmptrack_ros.evaluation.metrics import measure
from zmptrack_ros.robot.robot import load_robot

sys.path.insert(0, str(Path(__file__).parents[1] / "test" / "ros"))
from chain import Chain
from faults import FAULTS, Fault

app = typer.Typer(add_completion=False)
Names = Annotated[list[str] | None, typer.Argument()]


@app.command()
def motions(names: Names = None, lockstep: bool = True) -> None:
    """Each motion through the whole chain, measured on the bag's ground truth."""
    robot = load_robot()
    for motion in names or ["walk", "stop_and_go"]:
        with TemporaryDirectory() as folder:
            with Chain(robot, motion=motion, lockstep=lockstep, patience=10, record=f"{folder}/bag") as chain:
                chain.enable()
                chain.run_for(1.0)
                chain.play()
                ending = f"supervisor {chain.status('supervisor')}, reference {chain.status('reference')}"
            reference, recording = read_bag(f"{folder}/bag", robot, chain.namespace)
        found = measure(robot, reference, recording)
        print(
            f"{motion}: completed {found.completed}, {recording.time[-1]:.1f} s, {ending}; local RMSE"
            f" {found.local_rmse_cm:.1f} cm, progress error {found.progress_error_m_s:.2f} m/s",
            flush=True,
        )


def time_to_damp(chain: Chain, fault: Fault) -> str:
    """From injecting the fault until the hardware plugin sends damping."""
    chain.run_for(0.6)
    driven, began = chain.mode == "enabled", time.monotonic()
    fault.inject(chain)
    time.sleep(0.3)
    cause = chain.status("supervisor")
    later = [command for command in list(chain.commands) if command.arrival > began]
    # Where the rates are lost, damping may first act on the last of them.
    damped = (one for one in later if chain.is_damping(one, False) or chain.is_damping(one, fault.blind))
    first = next((command.arrival for command in damped), float("inf"))
    chain.recover()
    return f"{1000 * (first - began):.1f} ms" if driven else f"(before the fault, {cause})"


@app.command()
def faults(names: Names = None, repeats: int = 3, pace: float = 0.7) -> None:
    """On the wall clock, with the default limits. Faults on messages need the probe as a relay, which adds two hops."""
    timed = {name: FAULTS[name] for name in names or FAULTS if FAULTS[name].loses_control and FAULTS[name].sudden}
    for relayed in (False, True):
        chosen = {name: one for name, one in timed.items() if one.reaches_the_joints and one.relayed == relayed}
        if not chosen:
            continue
        with Chain(load_robot(), tampered=relayed, real_time_factor=pace) as chain:
            chain.enable()
            for name, fault in chosen.items():
                print(f"{name}:", *(time_to_damp(chain, fault) for _ in range(repeats)), flush=True)
            print(f"commands not finite or over the limit: {len(chain.bad_commands)}")


@app.command()
def soak(minutes: int = 30, motion: str = "stop_and_go", lockstep: bool = True) -> None:
    """A motion on a loop, with each process's resident memory in MB after each minute of the robot's time."""
    with Chain(load_robot(), motion=motion, loop=True, lockstep=lockstep, patience=10) as chain:
        chain.enable()
        chain.call("reference/play")
        names = "mpc", "reference", "estimator", "supervisor", "bridge", "rig", "ros2_control_node"
        processes = [psutil.Process(chain.pid(name)) for name in names]
        print("minute", *names, "state")
        for minute in range(1, minutes + 1):
            for _ in range(6):
                chain.run_for(10.0)
            sizes = (f"{process.memory_info().rss / 1e6:.1f}" for process in processes)
            print(minute, *sizes, ", ".join(map(chain.status, ("supervisor", "rig", "reference"))), flush=True)
            if chain.mode != "enabled" or chain.status("rig") != "running":
                raise typer.Exit(1)


if __name__ == "__main__":
    app()
