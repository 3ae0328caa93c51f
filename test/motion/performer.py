"""A small animated human, and writers that export it as different tools would."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from zmptrack_ros.motion.convention import UP_AXES
from zmptrack_ros.robot.keypoints import INDEX

FPS = 60
ANKLE_HEIGHT = 0.07
# name: parent, offset (forward, left, up); "#" is a side
BONES = {
    "pelvis": (None, (0, 0, 0)),
    "spine": ("pelvis", (0, 0, 0.15)),
    "chest": ("spine", (0, 0, 0.2)),
    "neck": ("chest", (0, 0, 0.17)),
    "head": ("neck", (0, 0, 0.1)),
    "crown": ("head", (0, 0, 0.18)),
    "#collar": ("chest", (0, 0.03, 0.12)),
    "#shoulder": ("#collar", (0, 0.15, 0)),
    "#elbow": ("#shoulder", (0, 0, -0.29)),
    "#wrist": ("#elbow", (0, 0, -0.25)),
    "#finger": ("#wrist", (0, 0, -0.16)),
    "#hip": ("pelvis", (0, 0.09, -0.04)),
    "#knee": ("#hip", (0, 0, -0.42)),
    "#ankle": ("#knee", (0, 0, -0.42)),
    "#toe": ("#ankle", (0.13, 0, -0.05)),
    "#tip": ("#toe", (0.06, 0, 0)),
}
PARTS = ("collar", "shoulder", "elbow", "wrist", "hip", "knee", "ankle", "toe")
# Each rig's pattern, its sides, and its words for PARTS.
RIGS = {
    "mixamo": ("mixamorig:{side}{part}", "Left Right", "Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase"),
    "biped": ("Bip01 {side} {part}", "L R", "Clavicle UpperArm Forearm Hand Thigh Calf Foot Toe0"),
    "daz": ("{side}{part}", "l r", "Collar Shldr ForeArm Hand Thigh Shin Foot Toe"),
    "xsens": ("{side}{part}", "Left Right", "Collar Shoulder Elbow Wrist Hip Knee Ankle Toe"),
    "kinect": ("{part}{side}", "Left Right", "Collar Shoulder Elbow Wrist Hip Knee Ankle Foot"),
    "iclone": ("CC_Base_{side}_{part}", "L R", "Clavicle Upperarm Forearm Hand Thigh Calf Foot ToeBase"),
    "shouting": ("ANNA_{side}{part}", "LEFT RIGHT", "SHOULDER ARM FOREARM HAND UPLEG LEG FOOT TOE"),
    "foreign": ("{part}.{side}", "g d", "clavicule bras coude main cuisse genou pied orteil"),
    "numbered": None,
}


@dataclass
class Joint:
    parent: str | None
    offset: np.ndarray
    rotation: Rotation  # in the world, per frame
    position: np.ndarray


def perform(seed=0, frames=90):
    """A person of random build who squats on flat feet, twisting and swinging the arms unevenly."""
    rng = np.random.default_rng(seed)
    wave = np.sin(np.arange(frames) / FPS * 4)
    squat = 0.35 - 0.25 * np.cos(np.arange(frames) / FPS * 3)
    pitches = {"hip": -squat, "knee": squat, "shoulder": 0.5 * wave, "elbow": 0.7 * wave - 0.8}
    pitches |= {"wrist": wave - 0.8, "collar": 0.1 * wave, "spine": squat / 2, "chest": squat / 3}
    heading = Rotation.from_rotvec([0, 0, rng.uniform(-3, 3)])
    size = rng.uniform(0.9, 1.1)
    joints = {}
    for name, (parent, offset) in BONES.items():
        part = name.lstrip("#")
        length = size * (1 if part in ("knee", "ankle", "toe") else rng.uniform(0.92, 1.08))
        for side, sign in (("left_", 1), ("right_", -1)) if "#" in name else (("", 1),):
            angles = np.zeros((frames, 3))
            angles[:, 1] = pitches.get(part, 0) * (0.5 if sign < 0 and part == "elbow" else 1)
            angles[:, 0] = sign * 0.2 * (1 + wave) * (part in ("collar", "shoulder"))
            angles[:, 2] = 0.3 * wave * (part in ("chest", "head"))
            rotation = heading * Rotation.from_rotvec(angles)
            above = parent and parent.replace("#", side)
            add(joints, name.replace("#", side), above, length * np.multiply(offset, (1, sign, 1)), rotation)
    ground = joints["left_ankle"].position - (0, 0, ANKLE_HEIGHT * size)
    for joint in joints.values():
        joint.position = joint.position - ground
    return joints


def add(joints, name, parent, offset, rotation=None):
    offset, above = np.array(offset, dtype=float), joints.get(parent)
    position = above.position + above.rotation.apply(offset) if above else np.zeros((len(rotation), 3))
    joints[name] = Joint(parent, offset, above.rotation if rotation is None else rotation, position)


def without(joints, *parts):
    return {name: joint for name, joint in joints.items() if not name.endswith(parts)}


def with_extras(joints, rng):
    """Twist joints in mid-bone, thumbs, a ponytail, a tail and a fixed root, each at random."""
    joints = dict(joints)
    for part in ("elbow", "wrist", "knee", "ankle"):
        for name in (f"left_{part}", f"right_{part}") if rng.random() < 0.4 else ():
            half = joints[name].offset / 2
            add(joints, f"{name}_twist", joints[name].parent, half)
            joints[name] = replace(joints[name], parent=f"{name}_twist", offset=half)
    if rng.random() < 0.5:
        add(joints, "left_thumb", "left_wrist", (0.06, 0, -0.06))
        add(joints, "right_thumb", "right_wrist", (0.06, 0, -0.06))
    if rng.random() < 0.3:
        add(joints, "ponytail", "head", (-0.08, 0, 0.1))
    if rng.random() < 0.3:
        add(joints, "tail", "pelvis", (-0.5, 0, 0))
    if rng.random() < 0.5:
        add(joints, "reference", None, (0, 0, 0), Rotation.identity(len(joints["pelvis"].position)))
        joints["pelvis"] = replace(joints["pelvis"], parent="reference")
    return joints


def joint_name(name, rig, number):
    side, _, part = name.partition("_")
    if name == "head" and rig not in ("foreign", "numbered"):
        return "Head"
    if RIGS[rig] is None or part not in PARTS:
        return f"n{number}"
    pattern, sides, words = RIGS[rig]
    return pattern.format(side=sides.split()[side == "right"], part=words.split()[PARTS.index(part)])


def bvh_text(joints, seed=0, rig="xsens", up="y", unit=0.01, rest_frame=False):
    """BVH with random rest poses, channel orders, position channels and order of siblings."""
    rng = np.random.default_rng(seed)
    axes = Rotation.from_matrix(UP_AXES[up].T)
    rests = {name: Rotation.from_rotvec(rng.normal(size=3)) for name in joints}
    lines, columns = ["HIERARCHY"], []

    def write(name):
        joint, above = joints[name], joints.get(joints[name].parent)
        frame = above.rotation * rests[joint.parent] if above else axes.inv()
        position = frame.inv().apply(joint.position - (above.position if above else 0)) / unit
        offset = "OFFSET " + " ".join(f"{x:.6f}" for x in position[0])
        children = [child for child in joints if joints[child].parent == name]
        if not children:
            lines.extend(["End Site", "{", offset, "}"])
            return
        order = "".join(rng.permutation(list("XYZ")))
        channels = [f"{axis}rotation" for axis in order]
        if name in ("pelvis", "reference") or rng.random() < 0.2:
            channels = [f"{axis}position" for axis in "XYZ"] + channels
            columns.append(position)
        angles = (frame.inv() * joint.rotation * rests[name]).as_euler(order, degrees=True)
        if rest_frame:
            angles[0] = 0
        columns.append(angles)
        lines.append(f"{'JOINT' if above else 'ROOT'} {joint_name(name, rig, len(lines))}")
        lines.extend(["{", offset, f"CHANNELS {len(channels)} {' '.join(channels)}"])
        for child in rng.permutation(children):
            write(str(child))
        lines.append("}")

    write(next(name for name, joint in joints.items() if joint.parent is None))
    rows = [" ".join(f"{x:.5f}" for x in row) for row in np.hstack(columns)]
    return "\n".join([*lines, "MOTION", f"Frames: {len(rows)}", f"Frame Time: {1 / FPS:.6f}", *rows, ""])


def acclaim_texts(joints, seed=0):
    """An ASF and an AMC, y up and in inches, with random bone axes."""
    rng = np.random.default_rng(seed)
    turn = Rotation.from_matrix(UP_AXES["y"].T)
    asf = [":units", "length 1", "angle deg", ":root", "order TX TY TZ RX RY RZ", "axis XYZ", ":bonedata"]
    pelvis = joints["pelvis"]
    angles = (turn * pelvis.rotation * turn.inv()).as_euler("xyz", degrees=True)
    values = {"root": np.hstack([turn.apply(pelvis.position) / 0.0254, angles])}
    hierarchy, bones = [], {name: f"bone{number}" if number else "root" for number, name in enumerate(joints)}
    # An Acclaim bone runs from a joint to one child, and turns with that joint.
    for name, joint in list(joints.items())[1:]:
        start = joints[joint.parent]
        vector, axis = turn.apply(joint.offset) / 0.0254, rng.uniform(-80, 80, 3)
        length = np.linalg.norm(vector)
        asf += ["begin", f"name {bones[name]}", "direction {} {} {}".format(*vector / length), f"length {length}"]
        asf += ["axis {} {} {} XYZ".format(*axis), "dof rx ry rz", "end"]
        hierarchy.append(f"{bones[joint.parent]} {bones[name]}")
        axes = turn.inv() * Rotation.from_euler("xyz", axis, degrees=True)
        local = joints.get(start.parent, pelvis).rotation.inv() * start.rotation
        values[bones[name]] = (axes.inv() * local * axes).as_euler("xyz", degrees=True)
    amc = [":FULLY-SPECIFIED", ":DEGREES"]
    for frame in range(len(pelvis.position)):
        amc += [str(frame + 1), *(" ".join([name, *map(str, rows[frame])]) for name, rows in values.items())]
    return "\n".join([*asf, ":hierarchy", "begin", *hierarchy, "end", ""]), "\n".join([*amc, ""])


def csv_text(names, positions, fps, delimiter=","):
    rows = [["time", *(f"{name}_{axis}" for name in names for axis in "xyz")]]
    rows += [[f"{x:.5f}" for x in (i / fps, *frame.ravel())] for i, frame in enumerate(positions)]
    return "".join(delimiter.join(row) + "\n" for row in rows)


def largest_error(clip, joints, skipped=0):
    """Between a clip's joint centres and the performer's, in metres."""
    names = [name for name in INDEX if name.endswith(("hip", "knee", "shoulder", "elbow"))]
    errors = [clip.positions[:, INDEX[name]] - joints[name].position[skipped:] for name in names]
    return np.linalg.norm(errors, axis=-1).max()
