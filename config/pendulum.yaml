# A pendulum whose motor is too weak to lift it, so it must swing up and then balance. The law is a
# normal whose mean weighs a few features, in place of a table with a row for every state.
plant:
  type: equations
  constants:
    dt: 0.2
    gravity: 2
  state:
    angle: {range: [-pi, pi], points: 40, periodic: true} # 0 is upright
    speed: {range: [-4, 4], points: 33}
  action:
    torque: {range: [-1.5, 1.5], points: 11}
  next:
    angle: {mean: angle + dt*speed, std: 0.02}
    speed: {mean: 0.98*speed + dt*(gravity*sin(angle) + torque), std: 0.08}

ideal:
  state: {cost: 2*(1 - cos(angle)) + 0.2*speed^2}
  action:
    normal: {torque: {mean: 0, std: 1}}

initial: # anywhere on the circle, nearly at rest
  normal: {speed: {mean: 0, std: 0.3}}

controller:
  family: gaussian
  features: [sin(angle), sin(2*angle), speed, speed*cos(angle), speed*cos(2*angle), speed^3]

horizon: infinite
period: 0.2 # seconds a step
safe_action: {torque: 0}

simulation:
  steps: 200
  require: {cost: 5, angle_rms: 0.6} # a pendulum that hangs has an angle of 3.14
