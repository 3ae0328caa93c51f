# Where the keypoints are: at a joint, or at an offset in a body's frame.
pelvis: pelvis
keypoints:
  head: {body: head}
  left_hip: {joint: hip_y_left}
  left_knee: {joint: knee_left}
  left_heel: {body: foot_left, offset: [-0.07, 0, -0.027]}
  left_toe: {body: foot_left, offset: [0.14, 0, -0.027]}
  left_shoulder: {joint: shoulder1_left}
  left_elbow: {joint: elbow_left}
  left_hand: {body: hand_left}
  right_hip: {joint: hip_y_right}
  right_knee: {joint: knee_right}
  right_heel: {body: foot_right, offset: [-0.07, 0, -0.027]}
  right_toe: {body: foot_right, offset: [0.14, 0, -0.027]}
  right_shoulder: {joint: shoulder1_right}
  right_elbow: {joint: elbow_right}
  right_hand: {body: hand_right}
# The bodies whose geoms may bear weight.
supports:
  left_foot: [foot_left]
  right_foot: [foot_right]
  left_hand: [hand_left]
  right_hand: [hand_right]
