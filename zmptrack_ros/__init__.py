"""Whole-body MPC that makes a humanoid follow human motion."""
