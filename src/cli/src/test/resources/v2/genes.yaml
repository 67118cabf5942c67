plant: {type: boolean, rules: {b: a, a: u & !b}, inputs: [u], flip: 0.1}
swarm: {agents: 1, coupling: shared}
ideal: {state: {cost: -b}}
horizon: 3
safe_action: {u: 0}
