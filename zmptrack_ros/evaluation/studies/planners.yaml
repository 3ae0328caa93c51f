version: 1
title: Planners
notes: The same task and horizon, with about the same work on each tick.
figures: false
rows:
  iLQG: {planner: ilqg}
  Gradient: {planner: gradient}
  Sampling: {planner: sampling}
