# A house buys a winter day's heat when it is cheap, and keeps warm in the evening.
# The weather and the prices are read by their timestamps: the file is hourly, and a step is 15 minutes.
#
#   formiga simulate config/heating.yaml --report heating.html
#   formiga simulate config/heating.yaml --sweep "truth.outside=outside,outside-3,outside-6"
period: 15 min
start: 2027-01-15T00:00[Europe/Oslo]
horizon: 96

signals:
  outside: {file: heating.csv, column: Temperature, time: Time}
  price: {file: heating.csv, column: Price, time: Time, between: hold, scale: 0.001} # euros a kWh
  evening: 68 <= t < 88 # from 17:00 to 22:00
  comfort: 19 + 2*evening

plant:
  type: equations
  constants: {leak: 0.01, gain: 0.6, kw: 6}
  state:
    temp: {range: [15, 25], points: 101}
  action:
    heat: {values: [0, 1]}
  next:
    temp: {mean: temp + leak*(outside - temp) + gain*heat, std: 0.05}

initial: {normal: {temp: {mean: 19.5, std: 0.3}}}
cost: price*kw*heat/4 + max(comfort - temp, 0)^2 + max(temp - 23, 0)^2
effort: 0.005
outputs:
  bill: price*kw*heat/4
safe_action: {heat: 0}

simulation:
  truth: {outside: outside - 1} # the day is a degree colder than forecast
  require:
    never: {cold: temp < 18}
