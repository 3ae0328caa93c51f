"""Measurements of a skeleton's tree."""

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.motion.naming import parse_name
from zmptrack_ros.motion.skeleton import Skeleton

_SAMPLES = 40


class Shape:
    """A skeleton's geometry over a few frames, and the side and role that each joint's name suggests."""

    def __init__(self, skeleton: Skeleton, known: dict[str, int]) -> None:
        """`known` holds roles, such as left_knee, that are certain whatever the names say."""
        joints = range(len(skeleton.names))
        poses = skeleton.world_poses(joints, slice(None, None, max(1, skeleton.frames // _SAMPLES)))
        self.points = np.array([poses[joint][1] for joint in joints])  # (joints, samples, 3)
        self.lines = [skeleton.lineage(joint) for joint in joints]
        self.leaves = sorted(set(joints) - set(skeleton.parents))
        self.depth = np.zeros(len(joints))  # along the bones from the root
        for joint, parent in enumerate(skeleton.parents):
            if parent >= 0:
                self.depth[joint] = self.depth[parent] + self.length(parent, joint)
        self.hints = [parse_name(name) for name in skeleton.names]
        for role, joint in known.items():
            side, _, part = role.rpartition("_")
            hint = side or None, part
            self.hints = [(None, None) if other == hint else other for other in self.hints]
            self.hints[joint] = hint

    def distances(self, a: int, b: int) -> Floats:
        return np.linalg.norm(self.points[a] - self.points[b], axis=1)

    def length(self, a: int, b: int) -> float:
        return float(np.median(self.distances(a, b)))

    def fork(self, a: int, b: int) -> int:
        """The last joint that two joints both descend from."""
        return max(set(self.lines[a]) & set(self.lines[b]), default=self.lines[a][0])

    def path(self, a: int, b: int) -> float:
        return float(self.depth[a] + self.depth[b] - 2 * self.depth[self.fork(a, b)])

    def tip(self, joint: int) -> int:
        """The farthest descendant."""
        return max((leaf for leaf in self.leaves if joint in self.lines[leaf]), key=lambda j: self.depth[j])

    def chain(self, top: int, tip: int) -> list[int]:
        """The joints below `top`, down to `tip`."""
        return self.lines[tip][len(self.lines[top]) :]

    def named_tip(self, side: str | None, part: str) -> int | None:
        named = [joint for joint, hint in enumerate(self.hints) if hint == (side, part)]
        # Control handles share these names, but hang straight from the root.
        return self.tip(max(named, key=lambda joint: len(self.lines[joint]))) if named else None

    def side(self, joints: list[int]) -> str | None:
        named = {self.hints[joint][0] for joint in joints} - {None}
        return named.pop() if len(named) == 1 else None
