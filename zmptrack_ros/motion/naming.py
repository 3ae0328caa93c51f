"""What a joint's name suggests about its side and its place in the body."""

import re

from zmptrack_ros.robot.keypoints import SIDES

LEG_JOINTS = ("hip", "knee", "ankle")
ARM_JOINTS = ("shoulder", "elbow", "wrist")
ROLES = ("head", *(f"{side}_{part}" for side in SIDES for part in (*LEG_JOINTS, *ARM_JOINTS)))

# A name can suit two roles: rigs disagree on whether a "shoulder" is the collarbone and a "leg" the shank.
_PARTS = {
    "hip": "hip|upleg|upperleg|legupper|thigh|thighbend|femur",
    "knee": "knee|leg|lowleg|loleg|lowerleg|leglower|shin|calf|shank|tibia",
    "ankle": "ankle|foot",
    "toe": "toes?|toebase|ball|forefoot|bigtoe|footindex",
    "heel": "heel",
    "shoulder": "shoulder|shldr|shldrbend|arm|uparm|upperarm|armupper|humerus",
    "elbow": "elbow|forearm|forearmbend|lowarm|loarm|lowerarm|armlower|radius",
    "wrist": "wrist|hand",
    "head": "head",
    "ear": "ear",
}
_SIDES = {"l": "left", "left": "left", "r": "right", "right": "right"}
_FILLER = {"bip", "mixamorig", "cc", "base", "def", "joint", "jnt", "bone", "character", "j", "b", "c", "m"}


def parse_name(name: str) -> tuple[str | None, str | None]:
    """The side and the role, as in ("left", "knee") for "mixamorig:LeftLeg"; None for what is not said."""
    bare = re.split("[:|]", name)[-1][-100:]
    words = [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", bare)]
    # Words are dropped from the front, since a prefix may be the performer's name.
    for start in range(len(words)):
        rest = words[start:]
        side = next((_SIDES[word] for word in rest if word in _SIDES), None)
        stem = "".join(word for word in rest if word not in _SIDES and word not in _FILLER)
        for role, pattern in _PARTS.items():
            if match := re.fullmatch(f"(left|right|l|r)??(?:{pattern})(left|right|l|r)?", stem):
                return side or _SIDES.get(match[1] or match[2]), role
        if rest[0] in _SIDES:
            return side, None
    return None, None
