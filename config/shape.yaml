# Robots leave a corner, pass between pillars and spread evenly over a ring with a dot in it.
plant:
  type: grid
  slip: 0.08 # the chance of a move other than the chosen one
  rows: # "." is free
    - "......#...................."
    - "......#...................."
    - "..........................."
    - "..........................."
    - "......#...................."
    - "......#...................."
    - "......#...................."
    - "..##..#...................."
    - "..##..#...................."
    - "......#...................."
    - "......#...................."
    - "..........................."
    - "..........................."
    - "......#...................."
    - "......#...................."
    - "......#...................."

swarm: {agents: 20000}

ideal:
  state: # the wanted spread of the whole swarm
    others: 0.0001 # not 0, which would forbid every cell that a robot can slip into
    picture: # or the name of a PNG file, whose dark pixels mark the cells
      - "..........................."
      - "..............XXXXXXX......"
      - "............XXXXXXXXXXX...."
      - "...........XXXXXXXXXXXXX..."
      - "..........XXXXX.....XXXXX.."
      - "..........XXXX.......XXXX.."
      - ".........XXXX..XXXXX..XXXX."
      - ".........XXXX..XXXXX..XXXX."
      - ".........XXXX..XXXXX..XXXX."
      - ".........XXXX..XXXXX..XXXX."
      - "..........XXXX.......XXXX.."
      - "..........XXXXX.....XXXXX.."
      - "...........XXXXXXXXXXXXX..."
      - "............XXXXXXXXXXX...."
      - "..............XXXXXXX......"
      - "..........................."

objective: {type: density, from: 55} # the steps before 55 are for getting there
effort: 0.02 # small, so that the shape counts for more than moving at random

initial: {forbid: row < 13 or col > 2} # the bottom left corner
horizon: 64
period: 0.5 # seconds a step
safe_action: stay

simulation:
  require: {total_variation: 0.08}
