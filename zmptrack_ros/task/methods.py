"""Named presets over the one task. Their weights are multiples of the defaults."""

from zmptrack_ros.errors import InputError
from zmptrack_ros.plugins import look_up
from zmptrack_ros.task.residuals.com_margin import com_margin
from zmptrack_ros.task.residuals.root_velocity import root_velocity
from zmptrack_ros.task.residuals.world_keypoints import world_keypoints
from zmptrack_ros.task.task import TERMS, Task
from zmptrack_ros.task.term import Term

POSE = ("pelvis_height", "pelvis_tilt", "keypoints", "extremities", "control", "control_change")
INTENT = ("com_velocity", "vertical_velocity", "spin", "turn")
BALANCE = ("zmp_margin", "zmp_centring")
CONTACT = ("slip", "penetration", "clearance")
# The IK trajectory: its joints, its root, and their rates.
JOINTS = ("posture", "posture_rate", "pelvis_height", "pelvis_tilt", "turn", "spin", "vertical_velocity")
EVERY = tuple(term.name for term in TERMS)


def preset(names: tuple[str, ...], *added: Term, **factors: float) -> Task:
    """The default terms in `names` and the `added` ones, with some weights multiplied. The rest weigh nothing."""
    task, kept = Task((*TERMS, *added)), {*names, *(term.name for term in added)}
    return task.with_weights({name: (name in kept) * factors.get(name, 1) * w for name, w in task.weights.items()})


def _joint_tracking(*more: str, **factors: float) -> Task:
    shared = {"posture_rate": 3, "turn": 2, "spin": 2}
    return preset((*JOINTS, "control", "control_change", *more), root_velocity, **shared, **factors)


METHODS = {
    "ours": Task(),
    "b1": preset(POSE),
    "b2": _joint_tracking(posture=120, pelvis_height=2.5, pelvis_tilt=12, root_velocity=0.35),
    "b2+": _joint_tracking(
        *BALANCE, "slip", "penetration", posture=300, pelvis_height=5, pelvis_tilt=24, root_velocity=0.7, slip=0.75
    ),
    "a0": preset(POSE),
    "a1": preset(POSE + INTENT),
    "a2": preset(POSE + INTENT + BALANCE),
    "a3": preset(POSE + INTENT + BALANCE + CONTACT),
    "a4": Task(),
    "intent_none": preset(EVERY, com_velocity=0),
    "intent_root": preset(EVERY, root_velocity, com_velocity=0),
    "balance_com": preset(EVERY, com_margin, zmp_margin=0, zmp_centring=0),
    "world_frame": preset(EVERY, world_keypoints, keypoints=0, extremities=0, com_velocity=0, turn=0),
}


def find_method(name: str) -> Task:
    """One of METHODS, or a user's Task as `package.module:NAME`."""
    task = look_up("method", name, METHODS)
    if not isinstance(task, Task):
        raise InputError(f"the method {name!r} is not a Task")
    return task
