# Robots scattered over a floor gather at a dock.
plant:
  type: grid
  rows: # "." is free. For a MovingAI or ROS map, write map: FILE instead
    - "........#......."
    - "........#......."
    - "...##...#......."
    - "...##..........."
    - "........#......."
    - "........#...###."
    - "........#...#..."
    - "........#......."
  slip: 0.1 # the chance of a move other than the chosen one

swarm: {agents: 2000}

ideal:
  state:
    cost: 0.6*(abs(row - 1) + abs(col - 13)) # weight exp(-cost), so 1 at the dock

initial: {forbid: col > 7} # everyone starts in the left room
horizon: 40
period: 0.5 # seconds a step
safe_action: stay

simulation:
  require:
    never: {still in the left room: t == 40 and col < 8}
