version: 1
title: Mechanisms
notes: >-
  Ours has the pelvis intent, the ZMP and the canonical reference. Each other row replaces one of the three.
figures: false
rows:
  Ours: {method: ours}
  No intent: {method: intent_none}
  Root intent: {method: intent_root}
  CoM projection: {method: balance_com}
  World frame: {method: world_frame}
