plant: {type: linear, A: [[0.9 - t/50]], B: [[0.5]], noise: [[0.01]]}
ideal: {state: {mean: [t/4], covariance: 1}, action: {covariance: 1}}
swarm: {agents: 100}
objective: {type: track, output: u1, reference: 0.3, weight: 20}
horizon: 3
period: 1
safe_action: {u1: 0}
