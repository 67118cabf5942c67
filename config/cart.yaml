# Fifty ants push one cart to position 2. Each draws its own force; the cart feels the mean.
plant:
  type: linear # x' = A x + B u + noise
  states: [position, speed]
  actions: [force]
  A: [[1, 0.2], [0, 0.95]]
  B: [[0.02], [0.2]]
  noise: [[0.0001, 0], [0, 0.0009]] # a covariance

swarm: {agents: 50, coupling: shared}

ideal:
  state: {mean: [2, 0], covariance: [[0.04, 0], [0, 0.25]]}
  action: {covariance: [[1]]}

initial: {mean: [0, 0], covariance: [[0.01, 0], [0, 0.01]]}
horizon: 40 # or infinite
period: 0.2 # seconds a step
safe_action: {force: 0}

simulation:
  require:
    never: {overshoot: position > 2.6}
