package dev.formiga.fleet.broadcast;

import dev.formiga.fleet.payload.Reading;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps the newest reading that holds each key, so that a fast sensor does not hide a slow one. */
final class NewestReadings {
  /** This leaves room for the most sensors that a scenario may have. */
  private static final int MAX_KEYS = 1024;

  private final Map<String, Reading> byKey = new HashMap<>();

  void add(Reading reading) {
    if (byKey.size() > MAX_KEYS) byKey.clear();
    for (String key : reading.values().keySet()) byKey.put(key, reading);
  }

  List<Reading> oldestFirst() {
    return byKey.values().stream()
        .distinct()
        .sorted(Comparator.comparingLong(Reading::time))
        .toList();
  }
}
