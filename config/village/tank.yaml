# A class of village.yaml: a 2 kW water tank between 55 and 65 degrees, at 5 minutes a step.
plant:
  type: equations
  constants: {litres: 120, draw: 0.9} # litres drawn in a step
  state:
    temp: {range: [53, 67], points: 71}
    heating: {values: [0, 1]}
  action:
    heat: {values: [0, 1]}
  next:
    temp: {mean: temp - draw/litres*(temp - 10) + 143/litres*heat, std: 0.1}
    heating: heat
ideal:
  action:
    cost: 3*abs(heat - heating)
    forbid: (temp < 55.1 and not heat) or (temp > 64.9 and heat)
initial: nominal
outputs: {power: 2*heat} # kW
safe_action: nominal
simulation:
  vary: {draw: {std: 0.15}, litres: 0.1}
