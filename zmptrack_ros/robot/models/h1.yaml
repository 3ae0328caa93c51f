# Unitree H1, as MuJoCo Menagerie names its parts. Its forearms end in its hands.
pelvis: pelvis
keypoints:
  head: {body: torso_link, offset: [0.05, 0, 0.64]}
  left_hip: {joint: left_hip_pitch}
  left_knee: {joint: left_knee}
  left_heel: {body: left_ankle_link, offset: [-0.035, 0, -0.07]}
  left_toe: {body: left_ankle_link, offset: [0.14, 0, -0.07]}
  left_shoulder: {joint: left_shoulder_roll}
  left_elbow: {joint: left_elbow}
  left_hand: {body: left_elbow_link, offset: [0.28, 0, -0.015]}
  right_hip: {joint: right_hip_pitch}
  right_knee: {joint: right_knee}
  right_heel: {body: right_ankle_link, offset: [-0.035, 0, -0.07]}
  right_toe: {body: right_ankle_link, offset: [0.14, 0, -0.07]}
  right_shoulder: {joint: right_shoulder_roll}
  right_elbow: {joint: right_elbow}
  right_hand: {body: right_elbow_link, offset: [0.28, 0, -0.015]}
supports:
  left_foot: [left_ankle_link]
  right_foot: [right_ankle_link]
  left_hand: [left_elbow_link]
  right_hand: [right_elbow_link]
# rad/s, from Unitree's URDF.
speed_limits: {"*": 23, "*knee": 14, "*ankle": 9, "*shoulder*": 9, "*shoulder_yaw": 20, "*elbow": 20}
