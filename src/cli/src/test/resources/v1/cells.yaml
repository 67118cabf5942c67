plant: {type: grid, rows: [".#", ".."], slip: 0.2}
ideal: {state: {cost: col}}
horizon: infinite
safe_action: none
