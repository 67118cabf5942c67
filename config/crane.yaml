# A tower crane swings a load a third of the way round, past a scaffold, and sets it down without sway.
# It has ten state variables and three drives, which is too many for a grid. The jib starts at 150 degrees
# and ends at -90, the short way, across the seam of its angle.
#   formiga simulate config/crane.yaml --report crane.html
period: 250 ms
horizon: 80
plant:
  type: equations
  constants: {g: 9.81, lag: 0.5, drag: 0.02}
  state:
    jib: {range: [-pi, pi], periodic: true}   # rad
    slew: {range: [-0.4, 0.4]}                # rad/s
    reach: {range: [4, 30]}                   # the trolley's distance from the tower, in m
    travel: {range: [-3, 3]}                  # m/s
    rope: {range: [3, 20]}                    # m
    hoist: {range: [-2, 2]}                   # m/s, downwards
    out: {range: [-0.4, 0.4]}                 # the rope's lean away from the tower, in rad
    out_rate: {range: [-0.4, 0.4]}
    side: {range: [-0.4, 0.4]}                # its lean along the turn
    side_rate: {range: [-0.4, 0.4]}
  action:                                     # the speeds that the drives are told to reach
    turn: {range: [-0.2, 0.2]}
    drive: {range: [-1.5, 1.5]}
    lower: {range: [-1, 1]}
  let:
    outwards: (drive - travel)/lag - reach*slew^2            # the trolley's acceleration
    sideways: reach*(turn - slew)/lag + 2*travel*slew
    damping: 2*hoist/rope + drag
    gap2: (reach*cos(jib) + 16)^2 + (reach*sin(jib) + 10)^2  # squared distance from the scaffold
    miss2: (reach*wrap(jib + pi/2))^2 + (reach - 18)^2 + (rope - 14)^2
    sway2: out^2 + side^2 + out_rate^2 + side_rate^2
  next:
    jib: {rate: slew}
    slew: {rate: (turn - slew)/lag}
    reach: {rate: travel}
    travel: {rate: (drive - travel)/lag}
    rope: {rate: hoist}
    hoist: {rate: (lower - hoist)/lag}
    out: {rate: out_rate}
    out_rate: {rate: 2*slew*side_rate - damping*out_rate - (g*sin(out) + outwards*cos(out))/rope, std: 0.001}
    side: {rate: side_rate}
    side_rate: {rate: -2*slew*out_rate - damping*side_rate - (g*sin(side) + sideways*cos(side))/rope, std: 0.001}
initial:
  normal:
    jib: {mean: 5*pi/6, std: 0.005}
    slew: {mean: 0, std: 0.001}
    reach: {mean: 18, std: 0.1}
    travel: {mean: 0, std: 0.01}
    rope: {mean: 10, std: 0.1}
    hoist: {mean: 0, std: 0.01}
    out: {mean: 0, std: 0.01}
    out_rate: {mean: 0, std: 0.01}
    side: {mean: 0, std: 0.01}
    side_rate: {mean: 0, std: 0.01}
ideal:
  action:
    normal:
      turn: {mean: 0, std: 0.01}
      drive: {mean: 0, std: 0.1}
      lower: {mean: 0, std: 0.1}
effort: 0.005
cost: 100*sway2 + 50*exp(-gap2/8) + 20*((turn - slew)*reach)^2
final_cost: 100*(miss2 + (reach*slew)^2 + travel^2 + hoist^2) + 20000*sway2
controller: {family: affine}
safe_action: {turn: 0, drive: 0, lower: 0}
simulation:
  runs: 200
  require:
    never:
      hits_the_scaffold: gap2 < 3^2
      misses: t == 80 and (miss2 > 0.5^2 or sway2 > 0.03^2)
