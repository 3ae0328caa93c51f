"""`--view`: choosing a live view, and keeping it going."""

import itertools
from contextlib import suppress

from zmptrack_ros.api import Tracker
from zmptrack_ros.cli.progress import Progress
from zmptrack_ros.evaluation.trial import Step
from zmptrack_ros.view.live import LiveView
from zmptrack_ros.view.window import WindowView, can_open_window


def open_view(tracker: Tracker, browser: bool, host: str, port: int, progress: Progress) -> LiveView:
    if not browser and can_open_window():
        return WindowView(tracker.robot, tracker.reference)
    from zmptrack_ros.view.browser import BrowserView

    view = BrowserView(tracker.robot, tracker.reference, tracker.weights, tracker.retune, host, port)
    progress.say(f"Watch at {view.url}")
    return view


def repeat_until_closed(tracker: Tracker, view: LiveView, first_seed: int) -> None:
    def watch(step: Step) -> None:
        view.watch(step)
        if not view.is_open:
            raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        for seed in itertools.count(first_seed):
            tracker.run(seed=seed, watch=watch)
