# A street of heat pumps holds back while the grid is tight, and catches up when it is not.
# A step stands for 10 minutes, and step 0 for six in the evening.
period: 200 ms # on a real street, 10 min
horizon: 96
replan: {every: 36}

signals:
  outside: {file: forecast.csv, column: outside}
  share: {file: forecast.csv, column: share} # of the power that the thermostats alone would draw

plant:
  type: equations
  state:
    temp: {range: [16, 26], points: 101}
    heating: {values: [0, 1]} # remembers the last action
  action:
    compressor: {values: [0, 1]}
  next:
    temp: {mean: temp + 0.005*(outside - temp) + 0.25*compressor, std: 0.02}
    heating: compressor

swarm: {agents: 200}
initial: nominal
safe_action: nominal # with no frame, a house is its own thermostat

ideal:
  action: # a thermostat that keeps 20 to 22 degrees, and seldom switches in between
    cost: 3*(compressor != heating)
    forbid: if(compressor, temp > 22, temp < 20)

outputs: {power: 2000*heating} # watts
objective: {type: track, output: power, reference: baseline*share, weight: 1.0e-4}

simulation:
  runs: 5
  require:
    never: {too cold: temp < 19.5}
    fleet_never: {the fuse blows: power > 360000}
