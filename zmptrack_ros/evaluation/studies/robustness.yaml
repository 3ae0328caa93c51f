version: 1
title: Robustness
notes: The controller is told of none of these. A push is 50 N·s on the torso, at a moment that the seed draws.
figures: false
motions:
  Walk: {clip: cmu_bvh/02_01.bvh, stand_in: walk}
rows:
  Undisturbed: {}
  Push forward: {push: 50, push_towards: 0}
  Push left: {push: 50, push_towards: 90}
  Push back: {push: 50, push_towards: 180}
  Push right: {push: 50, push_towards: -90}
  Mass 80%: {mass: 0.8}
  Mass 120%: {mass: 1.2}
  Friction 0.5: {friction: 0.5}
  Delay 10 ms: {delay: 0.01}
  Sensor noise: {noise: 1}
