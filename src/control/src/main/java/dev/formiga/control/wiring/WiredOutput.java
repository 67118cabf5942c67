package dev.formiga.control.wiring;

import dev.formiga.control.io.Location;
import java.util.Map;

/**
 * How a device is given one variable of its action.
 *
 * @param name the action's variable
 * @param topic may hold {@link Wiring#ID}
 * @param payloads the payload for each value, or none if {@code template} serves them all
 * @param template a payload that holds {@link Wiring#VALUE}
 * @param decimals the places to which a value is rounded before it is sent
 * @param timer the seconds after a command at which the device falls back by itself, or 0 if it
 *     never does
 */
public record WiredOutput(
    String name,
    Location location,
    String topic,
    Map<String, String> payloads,
    String template,
    int decimals,
    double timer) {
  /** The topic of one device. */
  public String topic(String id) {
    return topic.replace(Wiring.ID, id);
  }

  /** Whether every payload says which device it is for. */
  boolean payloadsNameTheDevice() {
    return payloads.isEmpty()
        ? template.contains(Wiring.ID)
        : payloads.values().stream().allMatch(payload -> payload.contains(Wiring.ID));
  }
}
