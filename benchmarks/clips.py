"""Track every clip under a folder, whole and with no option: python benchmarks/clips.py FOLDER [--robot R]."""

from pathlib import Path

import typer

from zmptrack_ros.api import Tracker
from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.load import READERS
from zmptrack_ros.reference.feasibility import find_warnings
from zmptrack_ros.robot.robot import load_robot


def main(places: list[Path], robot: str = "humanoid", trials: int = 1) -> None:
    files = [file for place in places for file in (sorted(place.rglob("*")) if place.is_dir() else [place])]
    clips, body, completed = [file for file in files if file.suffix.lower() in READERS], load_robot(robot), 0.0
    print(
        "| clip | completed | RMSE, cm | progress, m/s | heading, ° | first trial | warnings |\n|---" + "|---" * 6 + "|"
    )
    for clip in clips:
        try:
            result = Tracker(clip, body).run(trials)
        except InputError as error:
            print(f"| {clip.name} | 0% | | | | refused | {error} |")
            continue
        found, reference, recording = result.summary, result.reference, result.recording
        completed += found["completed_rate"]
        length = reference.end - reference.start
        fate = f"fell at {recording.time[-1] - reference.start:.1f} of {length:.1f} s" if recording.failed else "stood"
        print(
            f"| {clip.name} | {found['completed_rate']:.0%} | {found['local_rmse_cm']:.1f} "
            f"| {found['progress_error_m_s']:.2f} | {found['heading_error_deg']:.0f} | {fate} "
            f"| {'; '.join(find_warnings(reference, body))} |",
            flush=True,
        )
    print(f"\nCompleted {completed:g} of {len(clips)} clips.")


if __name__ == "__main__":
    typer.run(main)
