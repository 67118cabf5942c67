plant: {type: markov, states: [dry, wet, ruined], actions: [wait, água], transitions: {wait: [[1, 0, 0], [0.5, 0.5, 0], [0, 0, 1]], água: [[0, 1, 0], [0, 0.5, 0.5], [0, 0, 1]]}}
swarm: {agents: 1, coupling: shared}
sensor: {eye: {table: [[0.75, 0.25], [0.25, 0.75], [0.5, 0.5]], values: [pale, dark]}}
ideal: {state: [1, 5, 0]}
initial: [1, 0, 0]
horizon: 3
then: repeat
period: 60
safe_action: wait
