"""The controller: state in, torque out."""
