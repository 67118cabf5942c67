plant:
  type: grid
  rows: ["...", ".#."]
  cell: 0.5
  slip: 0.05
  zones: {dock: row == 0 and col == 0}
  state:
    loaded: {values: [0, 1]}
  next:
    loaded: if(loaded, not dock, col == 2)
swarm: {agents: 2}
cost: -(loaded and dock)
horizon: infinite
period: 1
safe_action: stay
