package dev.formiga.control.model.population;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What a design for an objective expects at each step of its law. Entry s belongs to the move from
 * step s: to step s for an output that names the action, and to step s + 1 for any other.
 *
 * <p>The name of an output gives the fleet's planned total. A term that is about an output has the
 * series {@code reference} and {@code baseline}, or {@code min} and {@code max}, in its own units,
 * which are NaN where it does not count. It also has {@code price}, what one agent pays for one
 * unit of the output. A limit binds at its max where that is above 0, and at its min where it is
 * below.
 *
 * @param series by key. The arrays are shared: do not change them
 */
public record PlannedSeries(Map<String, double[]> series) {
  /** The series of a design that has no objective. */
  public static final PlannedSeries NONE = new PlannedSeries(Map.of());

  /** Keeps the series in their order. */
  public PlannedSeries {
    series = Collections.unmodifiableMap(new LinkedHashMap<>(series));
  }

  /** The key of one of the series of the term that has this label. */
  public static String key(String term, String series) {
    return term + "." + series;
  }

  /** The series with this key, if there is one. */
  public Optional<double[]> find(String key) {
    return Optional.ofNullable(series.get(key));
  }
}
