# Two hundred microrobots keep a drug level on a slow wave. Each can only run its pump or not,
# none can be addressed, and the tissue feels the share of them that is pumping.
plant:
  type: equations
  constants:
    kept: 0.8 # the share of the drug that is left after a step
    dose: 2 # what one step adds when every pump runs
  state:
    level: {range: [0, 10], points: 101} # the grid that synthesis works on
  action:
    pump: {values: [0, 1]}
  next:
    level: {mean: kept*level + dose*pump, std: 0.08} # here, pump is the fleet's mean

swarm: {agents: 200, coupling: shared}

ideal:
  state: # where the level should be at step t, and how closely
    normal: {level: {mean: 5 + 2*sin(2*pi*t/40), std: 0.2}}
  action: [0.5, 0.5] # what a pump would do if nothing were asked of it

initial:
  normal: {level: {mean: 4, std: 0.25}}

horizon: 40
period: 0.1 # seconds a step
safe_action: {pump: 0} # with no trustworthy frame, stop pumping

# Inputs that are known ahead, such as a column of a CSV file, can be named in any expression:
# signals:
#   uptake: {file: uptake.csv, column: rate, time: seconds}

simulation:
  require:
    never: {overdose: level > 8.5, underdose: level < 2}
