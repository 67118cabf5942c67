# Inspection drones decide when to fly and when to charge. None may ever run flat.
plant:
  type: markov
  states: [full, half, low, flat]
  actions: [charge, fly]
  transitions: # a matrix for each action; a row is the state now, a column the next one
    charge:
      - [1, 0, 0, 0]
      - [0.5, 0.5, 0, 0]
      - [0, 0.6, 0.4, 0]
      - [0, 0, 0, 1]
    fly:
      - [0.7, 0.3, 0, 0]
      - [0, 0.7, 0.3, 0]
      - [0, 0, 0.7, 0.3]
      - [0, 0, 0, 1]

swarm: {agents: 1000} # each drone has its own battery

ideal:
  state: {weights: {flat: 0}, others: 1} # weight 0 forbids a state
  action: {weights: {charge: 1, fly: 4}} # fly four times as often as not, if it were free

initial: {weights: {full: 1}}
horizon: infinite # one law for all steps; a number gives a law for each step
period: 1 # seconds a step
safe_action: charge # what a drone does when it hears nothing

simulation:
  require:
    never: {ran flat: state == flat}
