"""Finding a human's joints in a skeleton, from its shape and its names together."""

from itertools import combinations

import numpy as np

from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.naming import parse_name
from zmptrack_ros.motion.skeleton import Skeleton
from zmptrack_ros.robot.keypoints import SIDES

LEG_JOINTS = ("hip", "knee", "ankle")
ARM_JOINTS = ("shoulder", "elbow", "wrist")
ROLES = ("head", *(f"{side}_{part}" for side in SIDES for part in (*LEG_JOINTS, *ARM_JOINTS)))

_SAMPLES = 40
_NAME_BONUS = 0.15  # outweighs a bone that is a third off its expected length
_ARM_PER_LEG = 0.64
_LEG_PER_CHAIN = 0.74  # hip to ankle, out of pelvis to toe tip


class Shape:
    """A skeleton's geometry over a few frames."""

    def __init__(self, skeleton: Skeleton) -> None:
        self.skeleton = skeleton
        joints = range(len(skeleton.names))
        poses = skeleton.world_poses(joints, slice(None, None, max(1, skeleton.frames // _SAMPLES)))
        self.points = np.array([poses[joint][1] for joint in joints])  # (joints, samples, 3)
        self.lines = [skeleton.lineage(joint) for joint in joints]
        self.sides, self.roles = zip(*map(parse_name, skeleton.names), strict=True)
        self.depth = np.zeros(len(joints))  # along the bones from the root
        for joint, parent in enumerate(skeleton.parents):
            if parent >= 0:
                self.depth[joint] = self.depth[parent] + self.length(parent, joint)

    def distances(self, a: int, b: int) -> np.ndarray:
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
        below = [other for other, line in enumerate(self.lines) if joint in line]
        return max(below, key=lambda other: (self.depth[other], other))

    def chain(self, top: int, tip: int) -> list[int]:
        """The joints below `top`, down to `tip`."""
        return self.lines[tip][len(self.lines[top]) :]

    def side(self, joints: list[int]) -> str | None:
        named = {self.sides[joint] for joint in joints} - {None}
        return named.pop() if len(named) == 1 else None


def find_joints(shape: Shape) -> tuple[dict[str, int], bool]:
    """The joint for each of ROLES, and whether names told left from right; if not, they may be swapped."""
    feet, hands, crown = _named_tips(shape) or _longest_tips(shape)
    chains = [shape.chain(shape.fork(*feet), tip) for tip in feet]
    reach = _LEG_PER_CHAIN * shape.path(*feet) / 2
    legs = [_limb(shape, chain, LEG_JOINTS, reach, 1.0) for chain in chains]
    reach = _ARM_PER_LEG * (shape.length(*legs[0][:2]) + shape.length(*legs[0][1:]))
    arms = [_limb(shape, shape.chain(shape.fork(*hands), tip), ARM_JOINTS, reach, 1.1) for tip in hands]

    if shape.side(legs[0]) == "right":
        legs.reverse()
    hips, shoulders = (shape.points[left[0]] - shape.points[right[0]] for left, right in (legs, arms))
    if np.vdot(hips, shoulders) < 0:
        arms.reverse()

    neck = shape.chain(shape.fork(crown, hands[0]), crown)
    if not neck:
        raise InputError("it has no head")
    head = next((joint for joint in neck if shape.roles[joint] == "head"), neck[-2:][0])
    joints = [head, *legs[0], *arms[0], *legs[1], *arms[1]]
    return dict(zip(ROLES, joints, strict=True)), (shape.side(legs[0]), shape.side(legs[1])) == SIDES


Tips = tuple[list[int], list[int], int]  # the ends of the feet, the hands and the head


def _named_tips(shape: Shape) -> Tips | None:
    def tip(side: str | None, role: str) -> int:
        named = [
            j for j, name in enumerate(zip(shape.sides, shape.roles, strict=True)) if name == (side, role)
        ]
        # Control handles share these names, but hang straight from the root.
        return shape.tip(max(named, key=lambda joint: len(shape.lines[joint]))) if named else -1

    feet, hands = ([tip(side, role) for side in SIDES] for role in ("ankle", "wrist"))
    crown = tip(None, "head")
    return None if -1 in (*feet, *hands, crown) else (feet, hands, crown)


def _longest_tips(shape: Shape) -> Tips:
    """The five leaves that span the most bone, told apart by how their branches join."""
    leaves = sorted(set(range(len(shape.lines))) - set(shape.skeleton.parents))
    if len(leaves) < 5:
        raise InputError(f"it has {len(leaves)} branch(es), not two legs, two arms and a head")
    tips = [max(leaves, key=lambda leaf: shape.depth[leaf])]
    tips.append(max(leaves, key=lambda leaf: shape.path(leaf, tips[0])))

    def branch(leaf: int, others: list[int]) -> float:
        """The length that a leaf adds to the tree that joins the others."""
        pairs = combinations(others, 2)
        return min(shape.path(leaf, a) + shape.path(leaf, b) - shape.path(a, b) for a, b in pairs) / 2

    while len(tips) < 5:
        tips.append(max((leaf for leaf in leaves if leaf not in tips), key=lambda leaf: branch(leaf, tips)))
    crown = min(tips, key=lambda tip: branch(tip, [other for other in tips if other != tip]))
    limbs = sorted((tip for tip in tips if tip != crown), key=lambda tip: shape.path(tip, crown))
    return limbs[2:], limbs[:2], crown


def _limb(shape: Shape, chain: list[int], roles: tuple[str, ...], reach: float, ratio: float) -> list[int]:
    """The three joints of a chain that best make two rigid bones of this total length and ratio."""
    expected = reach * np.array([ratio, 1]) / (ratio + 1)
    misfit = {}
    for a, b in combinations(chain, 2):
        distances = shape.distances(a, b)
        if (length := np.median(distances)) > 0.2 * reach > 0:
            flex = np.median(np.abs(distances / length - 1))
            misfit[a, b] = np.log(length / expected) ** 2 + min(10 * flex, 0.1)

    def cost(joints: tuple[int, ...]) -> float:
        named = sum(shape.roles[joint] == role for joint, role in zip(joints, roles, strict=True))
        return misfit[joints[:2]][0] + misfit[joints[1:]][1] - _NAME_BONUS * named

    options = [three for three in combinations(chain, 3) if three[:2] in misfit and three[1:] in misfit]
    if not options:
        raise InputError(f"no limb has a {roles[0]}, {roles[1]} and {roles[2]}")
    return list(min(options, key=cost))
