import numpy as np
import pytest

pytest.importorskip("rclpy")

from geometry_msgs.msg import Twist, TwistStamped, Vector3
from nav_msgs.msg import Odometry
from stack import Stack
from tf_transformations import euler_from_quaternion

from zmptrack_ros.nodes.messages import seconds, wxyz, xyz


def steer(stack, odometry, command, duration):
    """Publish the command until the robot has walked for this long. Returns how far its x, y and yaw have gone."""

    def pose():
        latest = odometry[-1].pose.pose
        return np.array([*xyz(latest.position)[:2], euler_from_quaternion(np.roll(wxyz(latest.orientation), -1))[2]])

    publisher = stack.node.create_publisher(type(command), "cmd_vel", 1)
    stack.wait(publisher.get_subscription_count)
    start, end = pose(), seconds(odometry[-1].header.stamp) + duration
    stack.wait(lambda: publisher.publish(command) or seconds(odometry[-1].header.stamp) > end)
    stack.node.destroy_publisher(publisher)
    return pose() - start


def test_two_robots_side_by_side_each_follow_their_own_commands():
    with Stack() as first, Stack() as second:
        first.launch("teleop.launch.py", lockstep=True)
        second.launch("teleop.launch.py", lockstep=True, method="classic", paused=True)
        odometry, other = first.listen(Odometry, "odom"), second.listen(Odometry, "odom")
        first.wait_for("simulator", "running")
        first.wait(lambda: odometry)

        x, y, _ = steer(first, odometry, Twist(linear=Vector3(x=0.5)), 3)
        assert 0.7 < x < 1.7
        assert abs(y) < 0.25
        turn = TwistStamped(twist=Twist(angular=Vector3(z=0.6)))
        assert 0.7 < steer(first, odometry, turn, 2.5)[2] < 1.8

        second.wait(lambda: other)
        assert seconds(other[-1].header.stamp) == 0
        second.call("simulator/resume")
        first.wait_for("reference", "standing")  # silence stops it
        assert first.status("simulator") == "running"
        first.call("simulator/pause")
        assert steer(second, other, Twist(linear=Vector3(x=0.2)), 4)[0] > 0.25
        second.wait_for("simulator", "running")


def test_steering_gives_way_to_a_motion_and_back():
    with Stack() as stack:
        stack.launch("teleop.launch.py", lockstep=True)
        odometry = stack.listen(Odometry, "odom")
        stack.wait(lambda: odometry)
        steer(stack, odometry, Twist(angular=Vector3(z=0.8)), 2.5)
        assert stack.set("reference", "motion", "walk@2:3.5").successful
        stack.wait_for("reference", "playing")
        assert stack.set("reference", "speed", 1).successful
        stack.wait_for("reference", "finished")
        assert odometry[-1].pose.pose.position.y > 0.8  # it walked the way that it had turned
        assert stack.set("reference", "motion", "cmd_vel").successful
        stack.wait_for("reference", "standing")
        assert steer(stack, odometry, Twist(linear=Vector3(x=0.4)), 2)[1] > 0.2
        stack.wait_for("simulator", "running")
