"""The planners by name."""

from zmptrack_ros.errors import InputError
from zmptrack_ros.planners.gradient import GradientDescent
from zmptrack_ros.planners.ilqg import ILQG
from zmptrack_ros.planners.planner import Planner
from zmptrack_ros.planners.sampling import PredictiveSampling
from zmptrack_ros.plugins import look_up

PLANNERS: dict[str, type[Planner]] = {"ilqg": ILQG, "gradient": GradientDescent, "sampling": PredictiveSampling}


def find_planner(name: str) -> type[Planner]:
    """One of PLANNERS, or a user's subclass of Planner as `package.module:Class`."""
    planner = look_up("planner", name, PLANNERS)
    if not (isinstance(planner, type) and issubclass(planner, Planner)):
        raise InputError(f"the planner {name!r} is not a subclass of Planner")
    return planner
