plant: {type: grid, rows: [".#", ".."], slip: 0.2}
swarm: {agents: 1, coupling: shared}
ideal: {state: {cost: col}}
horizon: infinite
safe_action: none
