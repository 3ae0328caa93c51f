version: 1
title: Ablations
notes: Each row adds terms to the one before. A0 is B1, and A4 is ours.
against: previous
figures: false
rows:
  A0: {method: a0}
  A1 intent: {method: a1}
  A2 ZMP: {method: a2}
  A3 contact: {method: a3}
  A4 posture: {method: a4}
