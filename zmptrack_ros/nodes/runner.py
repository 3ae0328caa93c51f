"""Running a node as a process. This module imports nothing slow, so that Ctrl-C is clean from the start."""

import gc
import os
import signal
import sys
from importlib import import_module
from types import FrameType

from zmptrack_ros.errors import InputError

BAD_INPUT = 2  # the exit code
_POLL = 0.1  # s between looks for a signal while nothing else happens


class _Interruption:
    """Until `deferred`, a signal ends the process at once: compiling can take half a minute, and nothing moves yet."""

    def __init__(self) -> None:
        self.deferred = self.requested = False
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._handle)

    def _handle(self, _number: int, _frame: FrameType | None) -> None:
        if not self.deferred:
            os._exit(0)
        self.requested = True


def run(module: str, class_name: str) -> None:
    """Spin the node of that class, from that module of this folder, until SIGINT or SIGTERM."""
    interruption = _Interruption()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, on cores that other nodes need

    import rclpy
    from rclpy.experimental import EventsExecutor
    from rclpy.signals import SignalHandlerOptions

    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = getattr(import_module(f"{__package__}.{module}"), class_name)()
    except InputError as error:
        print(f"zmptrack: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    executor = EventsExecutor()
    executor.add_node(node)
    gc.collect()
    gc.freeze()  # a full collection over Numba's objects would take many ticks
    interruption.deferred = True
    while not interruption.requested:
        executor.spin_once(_POLL)
    # Launch repeats the terminal's signal, and Python drops its handlers as it exits.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    node.destroy_node()
    rclpy.shutdown()
