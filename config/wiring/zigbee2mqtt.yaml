# Zigbee plugs, a thermometer beside each, and a meter. An id is a plug's friendly name, and its
# thermometer's name is ID-room.
meter:
  power: {topic: zigbee2mqtt/main, field: power}
devices:
  ids: [house1, house2]
  read:
    # Set the thermometers' maximum reporting interval to a third of stale, or less.
    temp: {topic: "zigbee2mqtt/{id}-room", field: temperature, stale: 30 min}
    compressor: {topic: "zigbee2mqtt/{id}", field: state}
  write:
    compressor:
      topic: zigbee2mqtt/{id}/set
      # A plug that hears nothing for 900 s switches off. Some firmware ignores on_time, so try
      # each model once. Zigbee has no such timer for falling back to on.
      payload:
        0: '{"state": "OFF"}'
        1: '{"state": "ON", "on_time": 900, "off_wait_time": 0}'
      timer: 15 min
