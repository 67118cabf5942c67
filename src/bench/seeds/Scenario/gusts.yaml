horizon: 4
plant:
  type: equations
  state: {x: {range: [-5, 5]}}
  action: {u: {range: [-1, 1]}}
  random: {gust: {values: [0, 1], weights: [1, 0.1]}}
  next: {x: {mean: 0.8*x + u + gust, std: 0.1}}
initial: nominal
ideal: {action: {normal: {u: {mean: 0.1*tanh(t - x), std: 0.5}}}}
cost: x^2
controller: {family: affine}
swarm: {agents: 50}
objective: [{type: density, target: {normal: {x: {mean: 0, std: 0.5}}}}, {type: limit, output: u, max: 0.5}]
safe_action: nominal
