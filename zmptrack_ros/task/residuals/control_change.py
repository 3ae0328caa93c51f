from zmptrack_ros.dynamics.knot import stride
from zmptrack_ros.numerics.jit import Record
from zmptrack_ros.task.stage import add_entry
from zmptrack_ros.task.term import Reach, term


@term(4.8, Reach.ENTRY, terminal=0.0)
def control_change(tree: Record, knot: Record, target: Record, stage: Record) -> None:
    """Each torque's change from knot to knot, as a share of its limit, times the robot's strength.

    A control is compared with the warm start's on both sides. That gives Σ ‖u − u_previous‖² its exact
    gradient without adding the previous control to the state.
    """
    for side in range(2):
        for joint in range(tree.nv - 6):
            change = knot.control[joint] - stage.neighbours[side, joint]
            add_entry(stage, change, 2 * stride(tree) + joint, tree.strength)
