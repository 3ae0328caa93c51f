version: 1
title: Morphologies
notes: The default weights on other bodies.
rows:
  Nominal: {morphology: nominal}
  Scaled: {morphology: scaled}
  Long legs: {morphology: long_legs}
  Short arms: {morphology: short_arms}
