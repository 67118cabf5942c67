# Shelly relays of generation 2 or later, an H&T thermometer beside each, and a Pro 3EM meter.
# In each device's MQTT settings, turn on status_ntf, and set topic_prefix to shellies/ID for a
# relay, shellies/ID-room for its thermometer, and shellies/main for the meter. The meter must be
# in its triphase profile, since only that one has em:0.
meter:
  power: {topic: "shellies/main/status/em:0", field: total_act_power}
devices:
  ids: [house1, house2]
  read:
    # On USB power, an H&T reports every five minutes. On batteries, it may take two hours.
    temp: {topic: "shellies/{id}-room/status/temperature:0", field: tC, stale: 16 min}
    compressor: {topic: "shellies/{id}/status/switch:0", field: output}
  write:
    compressor:
      topic: shellies/{id}/rpc
      # A relay that hears nothing for 900 s switches off. To fall back to on, move toggle_after
      # to the other payload. A relay answers on SRC/rpc, here shellies/gateway/rpc, which nobody reads.
      payload:
        0: '{"id": 0, "src": "shellies/gateway", "method": "Switch.Set", "params": {"id": 0, "on": false}}'
        1: '{"id": 1, "src": "shellies/gateway", "method": "Switch.Set", "params": {"id": 0, "on": true, "toggle_after": 900}}'
      timer: 15 min
