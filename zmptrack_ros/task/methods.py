"""Named presets over the one task."""

from zmptrack_ros.task.task import Task

METHODS = {"ours": Task()}
