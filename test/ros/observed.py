"""A run as its topics tell it."""

import numpy as np
from nav_msgs.msg import Odometry
from sensor_msgs.msg import JointState

from zmptrack_ros.evaluation.metrics import measure
from zmptrack_ros.evaluation.recording import Recording
from zmptrack_ros.nodes.messages import nanoseconds, root_state
from zmptrack_ros.reference.player import SETTLING
from zmptrack_ros.reference.reference import RATE


def by_stamp(messages):
    return {nanoseconds(message.header.stamp): message for message in list(messages)}


def postures(joints, odometry):
    """qpos by stamp, for the stamps that both topics have."""
    joints, odometry = by_stamp(joints), by_stamp(odometry)
    shared = sorted(joints.keys() & odometry.keys())
    return {stamp: np.r_[root_state(odometry[stamp])[0], joints[stamp].position] for stamp in shared}


def listen_to_state(stack):
    return stack.listen(JointState, "joint_states"), stack.listen(Odometry, "odom")


def tracking(robot, reference, qpos_by_stamp, fallen):
    """The figures of `zmptrack track` that need only postures, for a reference played from the time 0."""
    time, qpos = np.array(list(qpos_by_stamp)) * 1e-9 - SETTLING / RATE, np.array(list(qpos_by_stamp.values()))
    none = np.zeros((len(time), 4, 6))
    recording = Recording(time, qpos, qpos, qpos, none, none[..., :2], np.zeros(1), np.ones(1, bool), fallen)
    return measure(robot, reference, recording)
