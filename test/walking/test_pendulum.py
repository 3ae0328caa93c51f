import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.interpolate import PPoly

from zmptrack_ros.errors import InputError
from zmptrack_ros.walking.generators.harada import join
from zmptrack_ros.walking.pendulum import Pendulum, double_support
from zmptrack_ros.walking.timeline import eased

PENDULUM = Pendulum(0.8)
STATES = np.random.default_rng(0).uniform(-0.5, 0.5, (6, 2))


def integrate(state, times, zmp=lambda _: 0.0):
    def rates(time, state):
        return state[1], 9.81 / 0.8 * (state[0] - zmp(time))

    return solve_ivp(rates, times[[0, -1]], state, t_eval=times, rtol=1e-10, atol=1e-12, max_step=0.01).y


@pytest.mark.parametrize("state", STATES)
def test_the_closed_form_is_the_integral_and_conserves_orbital_energy(state):
    times = np.linspace(0, 0.8, 9)
    motion = PENDULUM.motion(*state, times)
    assert np.allclose(motion, integrate(state, times), atol=1e-8)
    assert np.allclose(PENDULUM.orbital_energy(*motion), PENDULUM.orbital_energy(*state))


@pytest.mark.parametrize("state", [*STATES, (-0.2, 0.2 / PENDULUM.time_constant)])
def test_the_transfer_time_is_the_time_that_it_took(state):
    assert PENDULUM.transfer_time(state, PENDULUM.motion(*state, 0.37)) == pytest.approx(0.37)


def test_states_of_different_energy_have_no_transfer_time():
    with pytest.raises(InputError, match="no motion"):
        PENDULUM.transfer_time((0.1, 0.5), (0.2, 0.5))


def test_a_support_at_the_capture_point_stops_the_pendulum():
    assert np.allclose(PENDULUM.motion(0.1 - PENDULUM.capture_point(0.1, 0.6), 0.6, 4.0), 0, atol=1e-5)


def test_exchanging_support_gives_the_wanted_energy():
    position = PENDULUM.exchange_position(0.1, 0.25, 0.4)
    velocity = np.sqrt(0.2 + (position / PENDULUM.time_constant) ** 2)
    assert PENDULUM.orbital_energy(position - 0.4, velocity) == pytest.approx(0.25)


def test_on_a_sloped_constraint_line_the_leg_pushes_along_itself():
    times = np.linspace(0, 0.5, 501)
    x = PENDULUM.motion(-0.15, 0.7, times)[0]
    z = PENDULUM.constrained_height(x, 0.3)
    ax, az = np.diff([x, z], 2) / 1e-6
    assert np.allclose(ax * z[1:-1], (az + 9.81) * x[1:-1], atol=1e-4)


def test_a_walk_primitive_is_symmetric():
    end = np.array([0.15, 0.09])
    velocity = PENDULUM.primitive_velocity(end, 0.6)
    assert np.allclose(PENDULUM.motion(end * (-1, 1), velocity * (1, -1), 0.6), (end, velocity))


@pytest.mark.parametrize("state", STATES)
def test_foot_placement_minimises_its_cost(state):
    supports = np.linspace(-1.5, 1.5, 30001)
    position, velocity = PENDULUM.motion(state[0] - supports, state[1], 0.5)
    best = supports[np.argmin(10 * (position + supports - 0.3) ** 2 + (velocity - 0.4) ** 2)]
    assert PENDULUM.place_foot(state, (0.3, 0.4), 0.5) == pytest.approx(best, abs=1e-4)


def test_the_double_support_quartic_meets_both_ends():
    start, end = STATES[:3], STATES[3:5]
    quartic = double_support(start, end, 0.1)
    assert np.allclose([quartic(0, order) for order in range(3)], start)
    assert np.allclose([quartic(0.1, order) for order in (1, 2)], end)


def test_the_analytic_motion_follows_any_piecewise_polynomial():
    zmp = PPoly(np.random.default_rng(1).normal(size=(5, 3, 1)), [0, 0.3, 0.5, 1.0])
    times = np.linspace(0.05, 0.95, 10)
    motion = np.array(PENDULUM.bounded_motion(zmp, times))[..., 0]
    assert np.allclose(motion, integrate(motion[:, 0], times, lambda time: zmp(time)[0]), atol=1e-6)


def test_a_joined_piece_starts_from_the_given_state_and_ends_on_course():
    zmp, times = eased(np.array([0.5, 0.6]), np.array([[0.0], [0.3]])), np.linspace(0, 0.4, 401)
    path, velocity, bent = (rows[:, 0] for rows in join(PENDULUM, zmp, times, np.array([0.02]), np.array([0.3])))
    assert np.allclose([path, velocity], integrate((0.02, 0.3), times, lambda t: np.interp(t, times, bent)), atol=1e-5)
    on_course = PENDULUM.capture_point(*PENDULUM.bounded_motion(zmp, times[-1:]))
    assert PENDULUM.capture_point(path[-1], velocity[-1]) == pytest.approx(on_course.item())
