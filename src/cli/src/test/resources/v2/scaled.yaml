plant:
  type: equations
  state: {x: {range: [-4, 4]}}
  action: {u: {range: [-3, 3]}}
  next: {x: {mean: 0.9*x + 0.5*u, std: 0.1}}
initial: {normal: {x: {mean: 1, std: 0.1}}}
ideal: {action: {normal: {u: {mean: -0.2*x, std: 0.3 + 0.05*x^2}}}}
cost: x^2
controller: {family: affine}
horizon: 3
period: 1
safe_action: nominal
