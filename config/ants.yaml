# Forty ants, each pulling left or right, haul a sled to the food at position 1.5 and back to the
# nest at 0. A blurry camera gives the sled's position and nothing gives its speed, so the
# broadcaster filters: it knows what it asked of the ants, and how the sled moves.
plant:
  type: equations
  constants:
    glide: 0.85 # the share of its speed that the sled keeps each step
  state:
    position: {range: [-1, 2.5], points: 43}
    speed: {range: [-1.2, 1.2], points: 17}
  action:
    pull: {values: [-1, 1]}
  next:
    position: {mean: position + 0.2*speed, std: 0.01}
    speed: {mean: glide*speed + 0.2*pull, std: 0.02} # here, pull is the ants' mean

swarm: {agents: 40, coupling: shared}

sensor:
  camera: {mean: position, std: 0.25} # published as {"camera": 0.31}

ideal:
  state:
    normal:
      position: {mean: 0.75*(1 - cos(2*pi*t/60)), std: 0.1}
      speed: {mean: 0, std: 0.5}

initial:
  normal: {position: {mean: 0, std: 0.1}, speed: {mean: 0, std: 0.05}}

horizon: 60
period: 0.05
safe_action: nominal # with no frame they pull at random, which cancels out

simulation:
  require:
    position_rms: 0.12 # met by the filter, and missed with --estimate raw
    never: {overshoot: position > 2.2}
