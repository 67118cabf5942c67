period: 15 min
start: 2027-01-15T00:00[Europe/Oslo]
horizon: 3
then: hold
signals:
  price: [1, 2, 3, 3]
plant:
  type: equations
  constants: {leak: 0.1}
  state:
    temp: {range: [18, 22], points: 5}
  action:
    heat: {values: [idle, heating]}
  next:
    temp: {mean: temp + leak*(15 - temp) + (heat == heating), std: 0.5}
initial: {normal: {temp: {mean: 20, std: 1}}}
cost: price*(heat == heating) + (temp - 20)^2
swarm: {agents: 100}
outputs: {power: 2*(heat == heating)}
objective: {type: track, output: power, reference: 1, weight: 10}
safe_action: nominal
