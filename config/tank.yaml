# Only filtered: how full is a tank, and how badly does it leak? Nothing measures the leak.
#   formiga filter config/tank.yaml config/tank.csv --report tank.html
# tank.csv is one simulated run of these equations. Its gauge is silent from minute 50 to 61.
plant:
  type: equations
  state:
    level: {range: [0, 4], points: 161}
    leak: {range: [-0.05, 0.15], points: 81}
  action:
    pump: {values: [0, 1]}    # known: a column of the readings
  constants: {drain: 0.1}
  next:
    level: {mean: "level + 0.25*pump - (drain + leak)*sqrt(max(level, 0))", std: 0.01}
    leak: {mean: leak, std: 0.002}
sensor:
  gauge: {mean: level, std: 0.05, student: 3}                # splashes give it heavy tails
  outflow: {mean: "drain*sqrt(max(level, 0))", std: 0.01}    # read every fifth minute
initial:
  normal: {level: {mean: 1, std: 0.2}, leak: {mean: 0.04, std: 0.02}}
