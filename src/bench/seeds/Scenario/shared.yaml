period: 1 s
horizon: 2
then: repeat
signals: {goal: 1 + t/4}
plant:
  type: equations
  state:
    level: {range: [0, 2], points: 3}
  action:
    pump: {values: [0, 1]}
  next:
    level: {mean: 0.5*level + pump, std: 0.5}
swarm: {agents: 50, coupling: shared}
sensor:
  gauge: {mean: level, std: 0.2}
ideal: {state: {normal: {level: {mean: goal, std: 0.5}}}}
safe_action: {pump: 0}
simulation:
  require: {never: {overdose: level > 1.9}}
