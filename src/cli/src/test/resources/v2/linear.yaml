plant: {type: linear, A: [[1, 1], [0, 1]], B: [[0], [1]], noise: [[1, 0], [0, 1]]}
swarm: {agents: 4, coupling: shared}
ideal: {state: {mean: [1, 0], covariance: [[1, 0], [0, 1]]}, action: {covariance: [[2]]}}
horizon: 2
safe_action: {u1: 0}
