# Forty small units heat or vent one greenhouse through a daily cycle. The ideal is a model to
# follow: from wherever it is, the air should close half of the gap to the day's curve at each step.
plant:
  type: equations
  state:
    temp: {range: [12, 28], points: 65}
  action:
    power: {values: [-1, 0, 1]} # vent, rest or heat; the air feels the units' mean
  next:
    temp: {mean: temp + 0.1*(17 - temp) + 2*power, std: 0.15}

swarm: {agents: 40, coupling: shared}

ideal:
  state:
    normal:
      temp: {mean: (prev_temp + 20 + 3*sin(2*pi*t/24))/2, std: 0.25} # prev_temp is the step before
  action: [1, 3, 1] # rest is best

initial:
  normal: {temp: {mean: 19, std: 1}}

horizon: 24
then: repeat # the same day, for ever
period: 3600 # seconds a step
safe_action: {power: 0}

simulation:
  require:
    never: {too cold: temp < 14.5, too hot: temp > 25}
