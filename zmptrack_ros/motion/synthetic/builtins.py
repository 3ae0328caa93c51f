"""The motions that need no file. Each starts and ends in a stand."""

from collections.abc import Callable
from functools import partial

from zmptrack_ros.arrays import Floats
from zmptrack_ros.motion.clip import Clip
from zmptrack_ros.motion.synthetic.cartwheel import cartwheel
from zmptrack_ros.motion.synthetic.jump import jump_turn
from zmptrack_ros.motion.synthetic.locomotion import run, stop_and_go, walk

FPS = 100.0


def _clip(motion: Callable[[float], Floats]) -> Clip:
    return Clip(motion.__name__, FPS, motion(FPS))


BUILTINS: dict[str, Callable[[], Clip]] = {
    motion.__name__: partial(_clip, motion) for motion in (walk, run, jump_turn, cartwheel, stop_and_go)
}
