"""Whole-body MPC that makes a humanoid follow human motion. `zmptrack_ros.api` is the place to start."""
