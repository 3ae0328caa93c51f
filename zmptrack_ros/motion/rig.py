"""Finding a human's joints in a skeleton, from its shape and its names together."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from zmptrack_ros.errors import InputError
from zmptrack_ros.motion.naming import ARM_JOINTS, LEG_JOINTS, ROLES
from zmptrack_ros.motion.shape import Shape
from zmptrack_ros.robot.keypoints import SIDES

_NAME_BONUS = 0.15  # outweighs a bone that is a third off its expected length
_LEG_PER_CHAIN = 0.74  # hip to ankle, out of pelvis to toe tip
_ARM_PER_LEG = 0.64
_NECK_PER_LEG = 0.2  # from between the shoulders to the head joint


class _Limb(NamedTuple):
    cost: float
    joints: list[int]


def find_joints(shape: Shape) -> dict[str, int]:
    """The joint for each of ROLES. Where no name tells left from right, the sides may be swapped."""
    tips = _limb_tips(shape)
    # Two of the four tips join at the pelvis and two at the chest.
    # Where all four join at one joint, every pairing is as short as the others.
    pairs = [(list(pair), [tip for tip in tips if tip not in pair]) for pair in combinations(tips, 2)]
    lengths = [shape.path(*feet) + shape.path(*hands) for feet, hands in pairs]
    limbs = min(
        (_limbs(shape, *pair) for pair, length in zip(pairs, lengths, strict=True) if length <= 1.01 * min(lengths)),
        key=lambda four: sum(limb.cost for limb in four),
    )
    if len(limbs) < 4 or not all(limb.joints for limb in limbs):
        raise InputError("its branches do not make two legs and two arms")
    legs, arms = [limb.joints for limb in limbs[:2]], [limb.joints for limb in limbs[2:]]

    hips, shoulders = (shape.points[left[0]] - shape.points[right[0]] for left, right in (legs, arms))
    if np.vdot(hips, shoulders) < 0:
        arms.reverse()
    if shape.side(legs[0] + arms[0]) == "right" or shape.side(legs[1] + arms[1]) == "left":
        legs, arms = legs[::-1], arms[::-1]
    joints = [_head(shape, legs, arms), *legs[0], *arms[0], *legs[1], *arms[1]]
    return dict(zip(ROLES, joints, strict=True))


def _limb_tips(shape: Shape) -> list[int]:
    """Four leaves: those under the named feet and hands, then those that add the most bone."""
    if len(shape.leaves) < 5:
        raise InputError(f"it has {len(shape.leaves)} branch(es), not two legs, two arms and a head")
    named = [shape.named_tip(side, part) for part in ("ankle", "wrist") for side in SIDES]
    tips = list(dict.fromkeys(tip for tip in named if tip is not None))
    tips = tips or [max(shape.leaves, key=lambda leaf: shape.depth[leaf])]
    while len(tips) < 4:
        rest = [leaf for leaf in shape.leaves if leaf not in tips]
        tips.append(max(rest, key=lambda leaf: _added_length(shape, leaf, tips)))
    return tips


def _added_length(shape: Shape, leaf: int, tips: list[int]) -> float:
    """The bone between a leaf and the tree that joins some tips."""
    return min(shape.path(leaf, a) + shape.path(leaf, b) - shape.path(a, b) for a in tips for b in tips) / 2


def _limbs(shape: Shape, feet: list[int], hands: list[int]) -> list[_Limb]:
    """The legs and then the arms that end in these tips."""
    reach = _LEG_PER_CHAIN * shape.path(*feet) / 2
    legs = [_limb(shape, shape.chain(shape.fork(*feet), tip), LEG_JOINTS, reach, 1.0) for tip in feet]
    if not legs[0].joints:
        return legs
    reach = _ARM_PER_LEG * _leg_length(shape, legs[0].joints)
    return legs + [_limb(shape, shape.chain(shape.fork(*hands), tip), ARM_JOINTS, reach, 1.1) for tip in hands]


def _leg_length(shape: Shape, leg: list[int]) -> float:
    return shape.length(*leg[:2]) + shape.length(*leg[1:])


def _limb(shape: Shape, chain: list[int], parts: tuple[str, ...], reach: float, ratio: float) -> _Limb:
    """The three joints of a chain that best make two rigid bones of this total length and ratio."""
    expected = reach * np.array([ratio, 1]) / (ratio + 1)
    misfit = {}
    for a, b in combinations(chain, 2):
        distances = shape.distances(a, b)
        if (length := np.median(distances)) > 0.2 * reach > 0:
            flex = np.median(np.abs(distances / length - 1))
            misfit[a, b] = np.log(length / expected) ** 2 + min(10 * flex, 0.1)

    best = _Limb(np.inf, [])
    for a, b, c in combinations(chain, 3):
        if (a, b) in misfit and (b, c) in misfit:
            named = sum(shape.hints[joint][1] == part for joint, part in zip((a, b, c), parts, strict=True))
            best = min(best, _Limb(misfit[a, b][0] + misfit[b, c][1] - _NAME_BONUS * named, [a, b, c]))
    return best


def _head(shape: Shape, legs: list[list[int]], arms: list[list[int]]) -> int:
    """The joint named so, else one a neck's length along the longest other branch of the chest."""
    if (None, "head") in shape.hints:
        return shape.hints.index((None, "head"))
    pelvis, chest = (shape.fork(left[0], right[0]) for left, right in (legs, arms))
    limb_roots = {shape.chain(chest, arm[0])[0] for arm in arms} | {leg[0] for leg in legs}
    crowns = [
        leaf
        for leaf in shape.leaves
        if shape.path(leaf, chest) < shape.path(leaf, pelvis) and limb_roots.isdisjoint(shape.lines[leaf])
    ]
    if not crowns:
        raise InputError("it has no head")
    crown = max(crowns, key=lambda leaf: shape.path(leaf, chest))
    shoulders = (shape.points[arms[0][0]] + shape.points[arms[1][0]]) / 2
    neck = _NECK_PER_LEG * _leg_length(shape, legs[0])
    chain = shape.chain(shape.fork(crown, chest), crown)
    reaches = np.median(np.linalg.norm(shape.points[chain[:-1] or chain] - shoulders, axis=-1), axis=1)
    return chain[np.abs(reaches - neck).argmin()]
