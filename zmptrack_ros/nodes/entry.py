"""The nodes' executables."""

from functools import partial

from zmptrack_ros.nodes.runner import run

simulator = partial(run, "simulator", "Simulator")
reference = partial(run, "reference", "ReferenceNode")
mpc = partial(run, "mpc", "Mpc")
estimator = partial(run, "hardware.estimator", "Estimator")
supervisor = partial(run, "hardware.supervisor", "Supervisor")
bridge = partial(run, "hardware.bridge", "Bridge")
rig = partial(run, "hardware.rig", "Rig")
