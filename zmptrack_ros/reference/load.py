"""The reference for whatever a user names as the motion."""

from pathlib import Path

from zmptrack_ros.motion.load import cut, load_clip
from zmptrack_ros.motion.synthetic.builtins import BUILTINS
from zmptrack_ros.reference.build import build_reference
from zmptrack_ros.reference.reference import Reference
from zmptrack_ros.robot.robot import Robot


def load_reference(
    motion: str | Path,
    robot: Robot,
    window: tuple[float, float] | None = None,
    hands: bool | None = None,
    keep_timing: bool = False,
) -> Reference:
    """The reference for a built-in motion's name or a clip file. `window` is in the clip's seconds."""
    if motion in BUILTINS:
        clip = BUILTINS[str(motion)]()
        clip = cut(clip, window) if window else clip
    else:
        clip = load_clip(motion, window)
    return build_reference(clip, robot, hands, keep_timing)
