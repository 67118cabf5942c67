# Forty ants, each pulling left or right, drag a crumb to their nest at position 1.5 and hold it
# there. A blurry camera gives the crumb's position and nothing gives its speed, so the broadcaster
# filters: it knows what it asked of the ants, and how the crumb moves.
plant:
  type: equations
  constants:
    glide: 0.85 # the share of its speed that the crumb keeps each step
  state:
    position: {range: [-1.5, 3], points: 61}
    speed: {range: [-1.5, 1.5], points: 25}
  action:
    pull: {values: [-1, 1]}
  next:
    position: {mean: position + 0.2*speed, std: 0.03}
    speed: {mean: glide*speed + 0.2*pull, std: 0.06} # here, pull is the ants' mean

swarm: {agents: 40, coupling: shared}

sensor:
  camera: {mean: position, std: 0.25} # published as {"camera": 0.31}

ideal:
  state:
    normal: {position: {mean: 1.5, std: 0.15}, speed: {mean: 0, std: 0.4}}

initial:
  normal: {position: {mean: 0, std: 0.2}, speed: {mean: 0, std: 0.1}}

horizon: 80
period: 0.05
safe_action: nominal # with no frame they pull at random, which cancels out

simulation:
  require:
    position_rms: 0.4
    never: {overshoot: position > 2.5}
