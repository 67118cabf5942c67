# Tasmota relays with a DS18B20 thermometer each, and a Tasmota meter. An id is a device's Topic.
# The firmware must know the command TimedPower. Set TelePeriod to the scenario's period or less.
meter:
  power: {topic: tele/main/SENSOR, field: ENERGY.Power}
devices:
  ids: [house1, house2]
  read:
    temp: {topic: "tele/{id}/SENSOR", field: DS18B20.Temperature}
    compressor: {topic: "stat/{id}/POWER"}
  write:
    compressor:
      topic: cmnd/{id}/Backlog
      # A relay that hears nothing for 900,000 ms switches off. TimedPower1 alone clears the timer.
      # To fall back to on, use {0: "TimedPower1 900000,OFF", 1: "TimedPower1; Power1 ON"}.
      payload: {0: "TimedPower1; Power1 OFF", 1: "TimedPower1 900000,ON"}
      timer: 15 min
