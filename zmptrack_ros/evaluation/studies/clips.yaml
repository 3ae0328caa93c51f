version: 1
title: Clips
notes: Fifteen captured clips and the five built-in motions, with the default weights.
figures: false
motions:
  Walk 02_01: {clip: cmu_bvh/02_01.bvh}
  Walk 07_01: {clip: cmu_bvh/07_01.bvh}
  Walk 137_40: {clip: mjpc/CMU-CMU-137-137_40_poses.xml, window: [3, 7]}
  Run 09_01: {clip: cmu_bvh/09_01.bvh}
  Run 02_03: {clip: cmu_bvh/02_03.bvh}
  Run 108_13: {clip: mjpc/CMU-CMU-108-108_13_poses.xml}
  Jump-Turn 90_05: {clip: cmu_bvh/90_05.bvh, window: [1, 3.5]}
  Jump-Turn 05_19: {clip: cmu_bvh/05_19.bvh, window: [2.8, 5]}
  Cartwheel 88_07: {clip: mjpc/CMU-CMU-88-88_07_poses.xml}
  Cartwheel 90_02: {clip: cmu_bvh/90_02.bvh, window: [2, 5.5]}
  Cartwheel 49_06: {clip: cmu_amc/49_06.amc}
  Stop-and-Go 16_08: {clip: cmu_amc/16_08.amc}
  Stop-and-Go 16_33: {clip: cmu_amc/16_33.amc}
  Stop-and-Go B1: {clip: accad/Male1_B1_StandToWalk.bvh}
  Stop-and-Go B2: {clip: accad/Male1_B2_WalkToStand.bvh}
  walk: {clip: walk}
  run: {clip: run}
  jump_turn: {clip: jump_turn}
  cartwheel: {clip: cartwheel}
  stop_and_go: {clip: stop_and_go}
rows:
  Ours: {method: ours}
