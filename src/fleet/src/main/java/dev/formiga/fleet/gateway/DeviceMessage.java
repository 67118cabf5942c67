package dev.formiga.fleet.gateway;

import dev.formiga.fleet.payload.Reading;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.jr.ob.JSON;

/** One message on a device's topic. Its JSON is parsed at most once. */
final class DeviceMessage {
  /** The text of a value that is there but cannot be read. It stands for no number and no name. */
  private static final String UNREADABLE = "";

  private static final Object NOT_JSON = new Object();

  private final String topic;
  private final String payload;
  private @Nullable Object json;

  DeviceMessage(String topic, byte[] payload) {
    this.topic = topic;
    this.payload =
        payload.length > Reading.MAX_BYTES
            ? UNREADABLE
            : new String(payload, StandardCharsets.UTF_8).strip();
  }

  String topic() {
    return topic;
  }

  /** The whole payload, with no space around it. */
  String payload() {
    return payload;
  }

  /**
   * The text of the value that some keys lead to, or of the whole payload if there are none. It is
   * empty if the payload is not JSON or the value is not a single one. It is null if the message
   * lacks those keys, and so says nothing about the value.
   */
  @Nullable String text(List<String> field) {
    if (field.isEmpty() && !payload.startsWith("\"")) return payload;
    Object value = json();
    if (value == NOT_JSON) return UNREADABLE;
    for (String key : field) {
      if (value instanceof Map<?, ?> map && map.containsKey(key)) value = map.get(key);
      else if (value instanceof List<?> list && isIndex(key, list))
        value = list.get(Integer.parseInt(key));
      else return value == null ? UNREADABLE : null;
    }
    boolean single = value instanceof String || value instanceof Number || value instanceof Boolean;
    return single ? String.valueOf(value).strip() : UNREADABLE;
  }

  private static boolean isIndex(String key, List<?> list) {
    return key.matches("\\d{1,9}") && Integer.parseInt(key) < list.size();
  }

  private Object json() {
    if (json == null) {
      try {
        Object parsed = JSON.std.anyFrom(payload);
        json = parsed == null ? NOT_JSON : parsed;
      } catch (JacksonException e) {
        json = NOT_JSON;
      }
    }
    return json;
  }
}
