horizon: 4
signals: {drag: 0.95 - t/40}
plant: {type: linear, A: [[1, 0.2], [0, drag]], B: [[0.02], [0.2]], noise: [[0.01, 0], [0, 0.01*(1 + t)]]}
ideal:
  state: {mean: [sin(t), 0], precision: [[25, 0], [0, 10*(t == 4)]]}
  action: {covariance: 1 + t}
cost: sqrt(u1^2 + 0.1)
swarm: {agents: 50}
outputs: {push: u1}
objective: [{type: track, output: push, reference: 0.1, weight: 5}, {type: limit, output: push, max: 2}]
safe_action: nominal
