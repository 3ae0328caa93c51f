"""What there is to tell a user about a reference."""

from typing import Any

from zmptrack_ros.arrays import Bools
from zmptrack_ros.motion.clip import Clip
from zmptrack_ros.motion.contacts import detect_contacts
from zmptrack_ros.reference.feasibility import find_warnings
from zmptrack_ros.reference.reference import Reference
from zmptrack_ros.robot.description import SUPPORTS
from zmptrack_ros.robot.robot import Robot

TOPICS = ("rig", "rate", "unit", "up", "floor", "cleaned", "warning")


def support_timeline(clip: Clip) -> dict[str, Bools]:
    """For each of SUPPORTS, the frames in which it rests on the floor."""
    heels, toes, hands = detect_contacts(clip).T.reshape(3, 2, -1)
    return dict(zip(SUPPORTS, [*(heels | toes), *hands], strict=True))


def findings(reference: Reference, robot: Robot, clip: Clip | None) -> dict[str, Any]:
    """Plain values, ready for JSON. Each of TOPICS is a list of sentences."""
    told: dict[str, list[str]] = {topic: [] for topic in TOPICS}
    for note in reference.notes:
        topic, _, text = note.partition(": ")
        told[topic if topic in told else "rig"].append(text if topic in told else note)
    told["warning"] += find_warnings(reference, robot)
    supports = support_timeline(clip) if clip else {}
    return {
        "name": reference.name,
        "robot": robot.name,
        "clip_duration_s": clip.duration if clip else None,
        "duration_s": reference.end - reference.start,
        "duration_with_stands_s": reference.duration,
        "hands": reference.hands,
        "contact_share": {name: float(down.mean()) for name, down in supports.items()},
        **told,
    }
