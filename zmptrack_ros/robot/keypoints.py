"""The sixteen points that clips and robots have in common.

pelvis                       midway between the hip joints
head                         the centre of the skull
hip, knee, shoulder, elbow   joint centres
heel, toe                    on the sole, under the heel bone and the ball of the foot
hand                         the centre of the palm
"""

SIDES = ("left", "right")
LEG = ("hip", "knee", "heel", "toe")
ARM = ("shoulder", "elbow", "hand")

KEYPOINTS = ("pelvis", "head", *(f"{side}_{part}" for side in SIDES for part in (*LEG, *ARM)))
INDEX = {name: index for index, name in enumerate(KEYPOINTS)}


def both(part: str) -> list[int]:
    """Indices of a part's left and right keypoints."""
    return [INDEX[f"{side}_{part}"] for side in SIDES]


# The keypoints that can bear weight, and on which local RMSE is measured.
EXTREMITIES = [*both("heel"), *both("toe"), *both("hand")]
