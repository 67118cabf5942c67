# A pump fills a reservoir that drains through an outlet, and that showers sometimes top up. The
# equations are rates for each second, which are integrated over the period.
period: 1 min

plant:
  type: equations
  constants:
    area: 20 # square metres
    outlet: 0.02
    lag: 30 # seconds for the pump to come up to speed
  state:
    level: {range: [0, 3], points: 61} # metres
    inflow: {range: [0, 0.04], points: 9} # cubic metres a second
    raining: {values: [0, 1]}
  action:
    pump: {values: [0, 0.02, 0.04]}
  random:
    rain: {values: [0, 1], weights: [1, "if(raining, 4, 0.03)"]} # a shower tends to go on
  next:
    level: {rate: "(inflow + 0.025*rain - outlet*sqrt(max(level, 0)))/area", std: 0.01}
    inflow: {rate: (pump - inflow)/lag}
    raining: rain

initial:
  normal: {level: {mean: 1.2, std: 0.1}}

cost: 20*(level - 1.5)^2 + 10*pump
effort: 0.02
horizon: infinite
safe_action: {pump: 0}

simulation:
  steps: 120
  runs: 100
  require:
    never: {overflow: level > 2.5}
