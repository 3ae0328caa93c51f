version: 1
title: Main comparison
notes: >-
  For B1 and for their own method, Xu, Wang and Su report success of 73.3% and 86.7% on Run, 56.7% and 76.7% on
  Jump-Turn, and 46.7% and 70.0% on Cartwheel, and a ZMP margin P10 of 2.6 cm and 3.6 cm on Walk. Their clips
  and support polygon differ from these.
motions:
  Walk: {clip: cmu_bvh/02_01.bvh, stand_in: walk}
  Run: {clip: cmu_bvh/09_01.bvh, stand_in: run}
  Jump-Turn: {clip: cmu_bvh/90_05.bvh, window: [1, 3.5], stand_in: jump_turn}
  Cartwheel: {clip: mjpc/CMU-CMU-88-88_07_poses.xml, stand_in: cartwheel}
  Stop-and-Go: {clip: cmu_amc/16_08.amc, stand_in: stop_and_go}
rows:
  B1: {method: b1}
  B2: {method: b2}
  B2+: {method: b2+}
  Ours: {method: ours}
