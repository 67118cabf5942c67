package dev.formiga.control.wiring;

import dev.formiga.control.io.Location;
import java.util.List;
import java.util.Map;

/**
 * Where a device or a meter publishes one value.
 *
 * @param name the variable or the reading that it gives
 * @param topic may hold {@link Wiring#ID}
 * @param field the keys that lead to the value in a JSON payload; none if the payload is the value
 * @param stale the seconds for which a value is believed, or 0 if the file does not say
 * @param scale multiplies a number, before {@code offset} is added
 * @param values what the device's own words stand for
 */
public record WiredInput(
    String name,
    Location location,
    String topic,
    List<String> field,
    double stale,
    double scale,
    double offset,
    Map<String, String> values) {
  /** The topic of one device. */
  public String topic(String id) {
    return topic.replace(Wiring.ID, id);
  }

  /** The keys for one device. An id stays one key, even if it holds a full stop. */
  public List<String> field(String id) {
    if (field.stream().noneMatch(key -> key.contains(Wiring.ID))) return field;
    return field.stream().map(key -> key.replace(Wiring.ID, id)).toList();
  }
}
