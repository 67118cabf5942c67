# Robots carry parcels from a shelf to a dock, and charge before their batteries run low.
plant:
  type: grid
  rows: # or map: floor.yaml, for a ROS map
    - "..........."
    - ".###.###.#."
    - "..........."
    - ".###.###.#."
    - "..........."
  cell: 0.5 # metres; the bottom left corner is at x = 0, y = 0
  slip: 0.05
  zones: # names for parts of the map, which any expression may use
    shelf: x > 4.5 and y > 2
    dock: x < 1 and y < 0.5
    charger: row == 0 and col == 0
  state: # more variables, after row and col
    loaded: {values: [0, 1]}
    battery: {range: [0, 1], points: 26}
  constants: {drain: 0.01, charge: 0.1}
  random: # drawn afresh at each step
    parcel: {values: [0, 1], weights: [0.3, 0.7]}
  next: # these see the cell that the move starts from
    loaded: if(loaded, not dock, shelf and parcel)
    battery: clip(battery + if(charger and stay, charge, -drain*(not stay)), 0, 1)

swarm: {agents: 10}
initial: {forbid: loaded or battery < 0.8}
cost: 20*(battery < 0.2) - 20*(loaded and dock)
effort: 0.05
outputs: {deliveries: loaded and dock}

horizon: infinite
period: 1 # seconds a step
safe_action: stay

simulation:
  steps: 300
  runs: 100
  require:
    never: {ran flat: battery <= 0}
