"""Joint centres from skin markers, in the Plug-in Gait, CMU and Motive sets."""

import re

import numpy as np

from zmptrack_ros.arrays import Floats
from zmptrack_ros.motion.capture import normalised
from zmptrack_ros.robot.keypoints import SIDES

# Labels for each site, best first, with # for L or R. Those that share a tuple are averaged.
_SITES: dict[str, list[tuple[str, ...]]] = {
    "front": [("#ASI",), ("#ASIS",), ("#FWT",), ("WAIST#FRONT",), ("#IAS",)],
    "back": [("#PSI",), ("#PSIS",), ("#BWT",), ("WAIST#BACK",), ("#IPS",), ("SACR",)],
    "knee": [("#KNE",), ("#KNEEOUT",), ("#FLE",)],
    "ankle": [("#ANK",), ("#ANKLEOUT",), ("#FAL",)],
    "toe": [("#MT1", "#MT5"), ("#TOEIN", "#TOEOUT"), ("#FM1", "#FM5"), ("#TOE",), ("#TOETIP",)],
    "shoulder": [("#SHO",), ("#SHOULDERTOP",), ("#CAJ",), ("#FSH", "#BSH")],
    "elbow": [("#ELB", "#IEL"), ("#ELB", "#ELBIN"), ("#ELB",), ("#ELBOWOUT",), ("#HLE",)],
    "wrist": [("#WRA", "#WRB"), ("#IWR", "#OWR"), ("#WRISTIN", "#WRISTOUT"), ("#RSP", "#USP"), ("#WRA",), ("#OWR",)],
    "head": [("#FHD", "#BHD"), ("#AH", "#PH"), ("#FHD",), ("HEADTOP", "HEADSIDE", "HEADFRONT")],
}

# From the skin to the joint centres of an adult, in metres.
_WAIST_TO_ANKLE = 0.9  # by way of the knee
_HIP_BACK, _HIP_OUT, _HIP_DOWN = 0.05, 0.088, 0.085  # from midway between the front markers
_INWARD = {"knee": 0.055, "ankle": 0.04}
_SHOULDER_DOWN, _HEAD_DOWN = 0.045, 0.03


def joints_from_markers(markers: dict[str, Floats]) -> dict[str, Floats]:
    """As many joints as the labels allow; none unless they cover the pelvis and the legs."""
    by_label = {re.sub("[^A-Z0-9]", "", name.upper()): track for name, track in markers.items()}
    found = {site: _best_seen(options, by_label) for site, options in _SITES.items()}
    sites = {site: pair for site, pair in found.items() if pair is not None}
    if not {"front", "back", "knee", "ankle"} <= sites.keys():
        return {}

    # From here on a site is (sides, frames, 3).
    front, back = sites.pop("front"), sites.pop("back")
    leg = np.linalg.norm([front - sites["knee"], sites["knee"] - sites["ankle"]], axis=-1).sum(axis=0)
    size = np.nanmedian(leg) / _WAIST_TO_ANKLE
    left = normalised(front[0] - front[1])
    up = normalised(np.cross((front - back).mean(axis=0), left))
    outward = np.stack([left, -left])
    inside = _HIP_OUT * outward - _HIP_BACK * np.cross(left, up) - _HIP_DOWN * up
    sites["hip"] = front.mean(axis=0) + size * inside
    for site, above in (("knee", "hip"), ("ankle", "knee")):
        bone = normalised(sites[site] - sites[above])
        sites[site] -= size * _INWARD[site] * normalised(np.cross(np.cross(bone, outward), bone))
    if "shoulder" in sites:
        up = normalised((sites["shoulder"] - sites["hip"]).mean(axis=0))
        sites["shoulder"] -= size * _SHOULDER_DOWN * up

    joints = {"head": sites.pop("head").mean(axis=0) - size * _HEAD_DOWN * up} if "head" in sites else {}
    return joints | {f"{side}_{site}": pair[i] for site, pair in sites.items() for i, side in enumerate(SIDES)}


def _best_seen(options: list[tuple[str, ...]], markers: dict[str, Floats]) -> Floats | None:
    """A site's left and right tracks, from the first option that is not hidden much more than the others."""
    pairs = []
    for option in options:
        labels = [[label.replace("#", side) for label in option] for side in "LR"]
        if all(label in markers for side in labels for label in side):
            pairs.append(np.mean([[markers[label] for label in side] for side in labels], axis=1))
    hidden = [np.isnan(pair).mean() for pair in pairs]
    return next((pair for pair, share in zip(pairs, hidden, strict=True) if share < min(hidden) + 0.03), None)
