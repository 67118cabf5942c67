period: 5 min
horizon: 2
swarm:
  classes:
    small: {scenario: heater.yaml, agents: 20}
    large: {scenario: heater.yaml, agents: 10, constants: {kw: 3}}
objective: {type: track, output: power, total: true, reference: baseline + 2, weight: 0.1}
