# Field sensors that want a full battery and few stale readings. The law is bounded: at most 30% of
# the sensors in any state may use the radio at once, and at least 5% always listen for the base.
plant:
  type: markov
  states: [fresh, stale, flat]
  actions: [sleep, listen, send]
  transitions: # a row for each current state
    sleep: [[0.6, 0.4, 0], [0, 1, 0], [0, 0.3, 0.7]]
    listen: [[0.6, 0.38, 0.02], [0.1, 0.88, 0.02], [0, 0.1, 0.9]]
    send: [[0.92, 0.03, 0.05], [0.85, 0.1, 0.05], [0, 0, 1]]

swarm: {agents: 1000}

ideal:
  state: {weights: {fresh: 20, stale: 2, flat: 1}}
initial: {weights: {stale: 1}}
effort: 0.2

controller:
  family: categorical
  min: {listen: 0.05}
  max: {send: 0.3}
# For firmware that can only blend its built-in behaviours, write this instead:
#   family: mixture
#   components: [[0.95, 0.05, 0], [0.2, 0.5, 0.3]]

horizon: 24
period: 1 # seconds a step
safe_action: sleep

simulation:
  require: {cost: 25}
