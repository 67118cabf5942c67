period: 250 ms
horizon: 3
plant:
  type: equations
  state:
    angle: {range: [-pi, pi], periodic: true}
    speed: {range: [-4, 4]}
  action:
    torque: {range: [-1, 1]}
  next:
    angle: {rate: speed}
    speed: {rate: sin(angle) + torque, std: 0.01}
initial: {normal: {angle: {mean: 0.2, std: 0.01}, speed: {mean: 0, std: 0.01}}}
ideal: {action: {normal: {torque: {mean: 0, std: 0.2}}}}
cost: angle^2
controller: {family: affine}
safe_action: {torque: 0}
