# A pottery kiln, from its log to its controller. Only the chamber has a thermocouple; the element is hidden.
#
#   formiga fit config/kiln.yaml config/kiln.csv --test config/kiln-test.csv --report kiln.html
#   formiga simulate kiln-fitted.yaml
#
# The logs are simulated firings, with these constants: heating 14, lag 4, leak 0.008, glow 4, draught 0.8, error 1.5.
# The logger of kiln.csv was off from minute 200 to 207.
period: 1 min
horizon: 80

signals:
  room: 20 # °C; a log's column replaces it
  schedule: min(20 + 6*t, 300) # the temperature that the firing should follow

plant:
  type: equations
  constants:
    heating: {guess: 8, min: 1, max: 50} # K a minute, at full power
    lag: {guess: 2, min: 0.5, max: 30} # minutes for the element to heat up
    leak: {guess: 0.02, min: 0.001, max: 0.1} # the share of the excess temperature that is lost in a minute
    glow: {guess: 1, min: 0, max: 20} # K a minute that are radiated at 1000 K
    draught: {guess: 0.3, min: 0.01, max: 10} # K of noise in a step
    error: {guess: 1, min: 0.1, max: 10} # K of noise in a reading
  state:
    element: {range: [0, 1], points: 21} # the share of full power that reaches the chamber
    chamber: {range: [0, 360], points: 181}
  action:
    power: {range: [0, 1], points: 6}
  let:
    radiated: glow*(((chamber + 273)/1000)^4 - ((room + 273)/1000)^4)
  next:
    element: {rate: (power - element)/lag/60}
    chamber: {rate: (heating*element - leak*(chamber - room) - radiated)/60, std: draught}

sensor:
  thermocouple: {mean: chamber, std: error}
initial:
  normal: {element: {mean: 0, std: 0.01}, chamber: {mean: 20, std: 3}}
log: {time: minute, unit: min}

cost: ((chamber - schedule)/10)^2
effort: 0.05
safe_action: {power: 0}

simulation:
  runs: 100
  require:
    never: {overfired: chamber > 330}
