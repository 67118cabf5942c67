# A class of village.yaml: a 150 W freezer between -22 and -17 degrees, at 5 minutes a step.
plant:
  type: equations
  constants: {leak: 0.005, chill: 0.55}
  state:
    temp: {range: [-23, -16], points: 71}
    cooling: {values: [0, 1]} # remembers the last action
  action:
    compressor: {values: [0, 1]}
  next:
    temp: {mean: temp + leak*(18 - temp) - chill*compressor, std: 0.05}
    cooling: compressor
ideal:
  action:
    cost: 3*abs(compressor - cooling)
    forbid: (temp > -17.05 and not compressor) or (temp < -21.95 and compressor)
initial: nominal
outputs: {power: 0.15*compressor} # kW
safe_action: nominal
simulation:
  vary: {file: freezers.csv} # made-up models, each as common as the others
