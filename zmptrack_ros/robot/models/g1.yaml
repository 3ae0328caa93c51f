# Unitree G1 with 29 joints, as MuJoCo Menagerie and Unitree's URDF name its parts.
pelvis: pelvis
keypoints:
  head: {body: torso_link, offset: [0, 0, 0.43]}
  left_hip: {joint: left_hip_roll_joint}
  left_knee: {joint: left_knee_joint}
  left_heel: {body: left_ankle_roll_link, offset: [-0.045, 0, -0.035]}
  left_toe: {body: left_ankle_roll_link, offset: [0.12, 0, -0.035]}
  left_shoulder: {joint: left_shoulder_roll_joint}
  left_elbow: {joint: left_elbow_joint}
  left_hand: {body: left_wrist_yaw_link, offset: [0.08, 0, 0]}
  right_hip: {joint: right_hip_roll_joint}
  right_knee: {joint: right_knee_joint}
  right_heel: {body: right_ankle_roll_link, offset: [-0.045, 0, -0.035]}
  right_toe: {body: right_ankle_roll_link, offset: [0.12, 0, -0.035]}
  right_shoulder: {joint: right_shoulder_roll_joint}
  right_elbow: {joint: right_elbow_joint}
  right_hand: {body: right_wrist_yaw_link, offset: [0.08, 0, 0]}
supports:
  left_foot: [left_ankle_roll_link]
  right_foot: [right_ankle_roll_link]
  left_hand: [left_wrist_yaw_link]
  right_hand: [right_wrist_yaw_link]
# rad/s, from Unitree's URDF.
speed_limits: {"*": 37, "*hip*": 32, "waist_yaw*": 32, "*hip_roll*": 20, "*knee*": 20, "*wrist_[py]*": 22}
