"""The nodes between the MPC and ros2_control."""
