"""Tracking on the estimated state alone, with realistic noise and 5 ms of delay.

python benchmarks/estimated_state.py [MOTION ...] [--trials 30]
"""

from typing import Annotated

import typer

from zmptrack_ros.evaluation.metrics import measure, summarise
from zmptrack_ros.evaluation.trial import run_trial
from zmptrack_ros.reference.load import load_reference
from zmptrack_ros.robot.robot import load_robot
from zmptrack_ros.sim.plant import Plant
from zmptrack_ros.sim.sensed import SensedController


def main(
    motions: Annotated[list[str] | None, typer.Argument()] = None,
    trials: int = 30,
    robot: str = "humanoid",
    noise: float = 1.0,
    delay: float = 0.005,
) -> None:
    model = load_robot(robot)
    print("| motion | completed | local RMSE (cm) | slip RMS (cm/s) |\n|---|---|---|---|")
    for motion in motions or ["walk", "run", "stop_and_go"]:
        reference, plant = load_reference(motion, model), Plant(model)
        measured = [
            measure(
                model, reference, run_trial(plant, SensedController(plant, None, noise, delay, seed), reference, seed)
            )
            for seed in range(trials)
        ]
        means, completed = summarise(measured), sum(trial.completed for trial in measured)
        print(
            f"| {motion} | {completed}/{trials} | {means['local_rmse_cm']:.1f} | {means['slip_rms_cm_s']:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    typer.run(main)
