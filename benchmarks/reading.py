"""How fast a BVH becomes a reference, and how fast oversized files are refused: python benchmarks/reading.py A.bvh.

The clip's frames are played forwards and backwards at 120 fps until they fill one minute, then ten.
"""

import re
import resource
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
import typer

from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.limits import MAX_BYTES, MAX_DEPTH, MAX_FRAMES, MAX_JOINTS
from zmptrack_ros.reference.load import load_reference
from zmptrack_ros.robot.ik import solve_postures
from zmptrack_ros.robot.robot import load_robot

FPS = 120
MEMORY_CAP = 2**30  # bytes of data


def main(clip: Path, robot: str = "humanoid") -> None:
    hierarchy, motion = clip.read_text().split("MOTION")
    rows = re.split(r"Frame Time:.*\n", motion)[1].strip().splitlines()[1:]
    body, joint = load_robot(robot), "JOINT a\n{\nOFFSET 0 1 0\n"
    load_reference(clip, body)  # loads the kernels
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    with TemporaryDirectory() as folder:
        path = Path(folder) / "clip.bvh"
        for minutes in (1, 10):
            frames = np.resize(np.r_[0 : len(rows), len(rows) - 2 : 0 : -1], minutes * 60 * FPS)
            lines = [hierarchy + "MOTION", f"Frames: {len(frames)}", f"Frame Time: {1 / FPS}"]
            path.write_text("\n".join(lines + [rows[frame] for frame in frames]))
            began = process_time()
            targets = load_reference(path, body).frames
            print(f"{minutes} min of clip: {process_time() - began:.2f} s")
        began = process_time()
        solve_postures(body, targets.keypoints + targets.pelvis[:, None])
        print(f"IK: {len(targets) / (process_time() - began):,.0f} frames/s")

        header = f"{hierarchy}MOTION\nFrames: 9\nFrame Time: 0.01\n"
        for start, repeated, count in (
            ("HIERARCHY\n", joint, 1000 * MAX_DEPTH),
            ("HIERARCHY\n", joint + "}\n", 1000 * MAX_JOINTS),
            (header, "0\n", 200 * MAX_FRAMES),
            (header, "0 ", 50_000_000),
            (header, " ", MAX_BYTES),
        ):
            path.write_text(start + repeated * count)
            began = process_time()
            try:
                load_reference(path, body)
            except InputError as error:
                print(f"refused in {process_time() - began:.2f} s{str(error).removeprefix(str(path))}")


if __name__ == "__main__":
    typer.run(main)
