# Forty robots carry goods from a dock to two packing stations, for ever. They block each other, see
# only the four cells beside them, and exchange no messages. The design gives them one-way lanes.
plant:
  type: grid
  rows:
    - "###...................###"
    - "###..####.####.####......"
    - "###......................"
    - ".....####.####.####......"
    - "......................###"
    - ".....####.####.####...###"
    - "......................###"
    - ".....####.####.####...###"
    - "......................###"
    - ".....####.####.####......"
    - "###......................"
    - "###..####.####.####......"
    - "###...................###"
  slip: 0.02 # the chance that a move goes astray
  zones:
    dock: col == 0
    packing: col == 24
  state:
    loaded: {values: [0, 1]}
  next:
    loaded: if(dock, 1, if(packing, 0, loaded))

swarm: {agents: 40}
initial: {forbid: loaded} # they start empty, anywhere

cost: -loaded*packing # a delivery is worth 1
outputs: {deliveries: loaded*packing}
objective: {type: traffic}

horizon: infinite
period: 0.1 # seconds a step
safe_action: stay

simulation:
  collisions: block
  steps: 2000
  runs: 20
  require:
    deliveries_mean: {min: 0.5}
    longest_wait: 100
