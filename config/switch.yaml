# A drug keeps a small, made-up gene circuit out of its growth state.
plant:
  type: boolean
  rules: # quote a rule that starts with "!". For a BoolNet file, write network: FILE instead
    signal: "!brake | growth"
    brake: {drug & !growth: 0.8, drug: 0.2} # a choice of rules, with their probabilities
    growth: signal & !brake
  inputs: [drug]
  flip: 0.02 # the chance that a gene ends up the other way

swarm: {agents: 10000} # cells

ideal:
  state: {cost: 4*growth}
  action: [3, 1] # prefer no drug

initial: {weights: {"101": 1}} # the digits are signal, brake, growth
horizon: 25
period: 60 # seconds a step
safe_action: {drug: 0}

simulation:
  require: {switches: 12} # changes of dose for each cell
