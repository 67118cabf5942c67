plant: {type: boolean, rules: {a: u & !b, b: a}, inputs: [u], flip: 0.1}
ideal: {state: {cost: -b}}
controller: {family: exponential, features: [u, u*b]}
horizon: 3
safe_action: {u: 0}
