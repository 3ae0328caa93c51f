# The defaults, for the method `ours`. Copy this, keep what you change, and launch with params:=FILE.
/**:
  ros__parameters:
    # --- simulator
    lockstep: false  # Step once for each torque, whatever the wall clock says
    real_time_factor: 1.0  # Simulated seconds in a second, outside lockstep
    patience: 0.02  # Seconds for which a torque serves before time stops to wait for another
    paused: false  # Start paused
    noise: 0.0  # Sensor noise and bias: 0 is exact and 1 realistic
    delay: 0.0  # Seconds by which every sensor is late
    seed: 0  # Seeds the noise
    push.impulse: 20.0  # The impulse of a push, in N·s
    push.direction: 90.0  # Its direction, in degrees from x towards y
    # --- reference
    motion: walk  # What `zmptrack track` takes, with `@A:B` for a window; or `cmd_vel`
    autoplay: true  # Play at start-up and after a reset
    loop: false  # Start again at the end
    speed: 1.0  # A factor on the motion's pace
    dynamics_filter: false  # Correct each motion's ZMP as it is loaded
    # --- mpc
    method: ours  # A preset of the task, or `classic`
    planner: ilqg  # `ilqg`, `gradient`, `sampling` or `package.module:NAME`
    autostart: true  # Configure and activate at start-up
    iterations: 1  # The most iterations in a tick
    budget: 0.004  # Seconds into a tick after which no more work starts
    safe_margin: 0.032  # The ZMP margin, in metres, below which there is a cost
    weights.pelvis_height: 910.0  # The pelvis's height less the reference's (m).
    weights.pelvis_tilt: 60.0  # The pelvis's rotation from the reference's, with the yaw removed (rad).
    weights.keypoints: 260.0  # Each keypoint from the pelvis, less the reference's turned to the robot's heading (m).
    weights.com_velocity: 150.0  # The centre of mass's horizontal velocity less the intent (m/s).
    weights.zmp_margin: 20000.0  # How far the ZMP's margin falls short of `safe_margin`, fading out with the load (m).
    weights.slip: 66.0  # Each support's horizontal velocity at its lowest point, gated by its height (m/s).
    weights.penetration: 720.0  # How deep each support is in the floor (m).
    weights.control: 1.3  # Each torque, as a share of its limit, times the robot's strength.
    weights.control_change: 4.8  # Each torque's change from knot to knot, as a share of its limit, times the robot's strength.
    weights.posture: 0.92  # Each joint's angle less the reference posture's (rad).
    weights.extremities: 520.0  # The keypoints of the heels, toes and hands once more: a robot's trunk can copy less than its limbs (m).
    weights.zmp_centring: 85000.0  # The ZMP from the middle of the sole, or from the line between both, while walking (m).
    weights.posture_rate: 0.015  # Each joint's speed less the reference posture's (rad/s).
    weights.vertical_velocity: 6.0  # The centre of mass's vertical velocity less the reference posture's (m/s).
    weights.spin: 0.41  # The pelvis's angular velocity less the reference's; about z, this is the yaw-rate intent (rad/s).
    weights.turn: 28.0  # How far the robot has turned since the clip began, less how far the reference has (rad).
    weights.clearance: 5000.0  # How far each part that must not bear weight has come within 4 cm of the floor (m).
