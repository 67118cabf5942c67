# Delivery carts make their way from the depot to the lab, and keep off the square while it is busy.
plant:
  type: graph
  edges: # from, to and the steps that it takes; or a CSV file with those columns
    - [depot, gate]
    - [gate, square, 2]
    - [square, lab, 2]
    - [gate, park, 3]
    - [park, lab, 3]
    - {from: lab, to: depot, steps: 4, directed: true} # other edges lead both ways

swarm: {agents: 200}
initial: {weights: {depot: 1}}
cost: (state != lab) + 3*(state == square and t < 5) # for each step
final_cost: 10*(state != lab)
effort: 0.3
outputs: {arrived: state == lab}

horizon: 15
period: 1 # seconds a step
safe_action: stay

simulation:
  require:
    arrived_last: {min: 190}
