package dev.formiga.fleet.source;

import dev.formiga.control.filter.Filter;
import dev.formiga.runtime.space.Space;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** A belief gathered onto the nearest states of a finite space. */
final class GridBelief {
  /** The probability of each state where it is above 0. */
  final Map<Integer, Double> probabilities = new LinkedHashMap<>();

  GridBelief(Filter filter, Space states) {
    filter.forEachPoint(
        (point, weight) -> probabilities.merge(states.nearest(point), weight, Double::sum));
  }

  int likeliest() {
    return Collections.max(probabilities.entrySet(), Map.Entry.comparingByValue()).getKey();
  }
}
