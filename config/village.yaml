# Freezers and water tanks behind one meter shed 250 kW for an evening hour, and take it back later.
# The design shares the work out by what it costs each class. docs/classes.md explains the keys.
#   formiga simulate config/village.yaml --report village.html
period: 5 min
horizon: 48
signals:
  request: -(12 <= t < 24) + (30 <= t < 42)
swarm:
  classes:
    freezers: {scenario: village/freezer.yaml, agents: 2000}
    tanks: {scenario: village/tank.yaml, agents: 1200, constants: {litres: 180}}
objective: {type: track, output: power, total: true, reference: baseline + 250*request, weight: 1.0e-4}

simulation:
  runs: 5
  require:
    tracking_rms: 35 # kW
    never:
      thawing: {when: temp > -15, class: freezers}
