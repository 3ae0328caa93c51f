"""One launch of the hardware stack goes through every fault, and is never launched again."""

import numpy as np
import pytest

pytest.importorskip("rclpy")
pytest.importorskip("controller_manager")

from chain import Chain
from faults import FAULTS


@pytest.fixture(scope="module")
def chain(robot):
    with Chain(robot, tampered=True, lockstep=True, patience=4) as started:
        started.enable()
        started.run_for(0.6)
        yield started


@pytest.fixture
def driven(chain):
    if chain.mode != "enabled":  # a test before this one has failed
        chain.call("supervisor/stop")
        chain.recover()
    yield chain
    chain.mend()
    assert not chain.bad_commands


@pytest.mark.parametrize("name", [name for name, fault in FAULTS.items() if not fault.loses_control])
def test_the_robot_stays_under_control(driven, name):
    fault = FAULTS[name]
    fault.inject(driven)
    driven.run_for(0.3)
    driven.wait_for(fault.node, fault.words)
    driven.mend()
    driven.wait_for("mpc", "tracking")
    assert driven.mode == "enabled", driven.status("supervisor")


@pytest.mark.parametrize("name", [name for name, fault in FAULTS.items() if fault.loses_control])
def test_the_robot_is_damped_and_recovers_after_a_reset(driven, name):
    fault = FAULTS[name]
    fault.inject(driven)
    driven.wait_for(fault.node, fault.words)
    if fault.reaches_the_joints:
        driven.wait(lambda: driven.is_damping(driven.commands[-1], fault.blind))
    driven.mend()
    driven.wait_for("supervisor", "damping")
    assert "reset first" in driven.call("supervisor/enable").message
    driven.recover()
    driven.run_for(0.6)
    assert driven.mode == "enabled", driven.status("supervisor")
    assert np.abs(driven.commands[-1].torque).max() > 5
