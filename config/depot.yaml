# 400 vans charge overnight behind one 1,500 kW feeder. Left alone they would all take the cheap
# hours, and overload it. Each charger decides alone, and one meter is read.
#   formiga simulate config/depot.yaml --report depot.html
period: 30 min
horizon: 26 # from 18:00 to 07:00
signals:
  price: if(t < 8, 0.32, if(12 <= t < 20, 0.09, 0.18)) # euros for each kWh

plant:
  type: equations
  state:
    need: {range: [0, 10], points: 11} # the steps of charging that a van still needs
    charging: {values: [0, 1]} # remembers the last action
  action:
    charge: {values: [0, 1]} # 11 kW
  next:
    need: need - charge
    charging: charge

swarm: {agents: 400}
initial: {normal: {need: {mean: 5, std: 2}}, forbid: charging}
ideal:
  action:
    cost: 4*(charge != charging) # contactors should not chatter
    forbid: charge and need == 0
cost: 5.5*price*charge # euros
forbid: need > 26 - t # it would not be full by the morning
effort: 0.05
outputs: {power: 11*charge}
objective: {type: limit, name: feeder, output: power, total: true, max: 1500, risk: 0.01}
safe_action: nominal

simulation:
  require:
    never: {late: t == 26 and need > 0}
