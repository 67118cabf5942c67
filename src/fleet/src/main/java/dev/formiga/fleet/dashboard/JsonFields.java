package dev.formiga.fleet.dashboard;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object whose getters throw {@link IllegalArgumentException} at a value of another type.
 */
record JsonFields(Map<?, ?> map) {
  static JsonFields of(@Nullable Object value) {
    return new JsonFields(as(Map.class, value));
  }

  String text(String key) {
    return as(String.class, map.get(key));
  }

  /** A number, or NaN where JSON has null. */
  double number(String key) {
    Object value = map.get(key);
    return value == null ? Double.NaN : as(Number.class, value).doubleValue();
  }

  List<String> texts(String key) {
    return items(key).stream().map(item -> as(String.class, item)).toList();
  }

  List<JsonFields> objects(String key) {
    return items(key).stream().map(JsonFields::of).toList();
  }

  /** An inner object that holds only numbers. */
  Map<String, Double> numbers(String key) {
    JsonFields inner = of(map.get(key));
    Map<String, Double> numbers = new TreeMap<>();
    for (Object name : inner.map.keySet())
      numbers.put(name.toString(), inner.number(name.toString()));
    return numbers;
  }

  private List<?> items(String key) {
    return as(List.class, map.get(key));
  }

  private static <T> T as(Class<T> type, @Nullable Object value) {
    if (value != null && type.isInstance(value)) return type.cast(value);
    throw new IllegalArgumentException("expected a " + type.getSimpleName());
  }
}
