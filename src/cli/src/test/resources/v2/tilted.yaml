plant: {type: equations, state: {heat: {range: [0, 2], points: 3}}, action: {run: {values: [0, 1]}}, next: {heat: {mean: heat/2 + run}}}
swarm: {agents: 100}
ideal: {action: {cost: run*heat}}
objective: {type: track, output: heat, reference: 1.2, weight: 5}
horizon: 2
safe_action: nominal
