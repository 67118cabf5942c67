package dev.formiga.simulator;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalDouble;
import java.util.TreeMap;

/**
 * Chooses the scales to try in search of the largest that passes. Small scales may fail too, since
 * a fleet's noise swamps a small signal. So it first moves towards where the requirements are
 * missed by least, then doubles until they fail, and then bisects. Its answer must pass a second
 * time, or else the search goes on below it.
 */
final class ScaleSearch {
  /** The search stops when a scale that fails is within this factor of one that passes. */
  private static final double RESOLUTION = 1.02;

  /** The search gives up after this many scales that all fail. */
  private static final int MAX_FAILURES = 12;

  /** The search tries no scale above this multiple of the first one. */
  private static final double MAX_GROWTH = 1024;

  private final double first;

  /** By scale: how far the requirements were missed, which is 0 if they were met. */
  private final NavigableMap<Double, Double> misses = new TreeMap<>();

  /** The last scale that was tried a second time. */
  private double repeated = Double.NaN;

  ScaleSearch(double first) {
    this.first = first;
  }

  void record(double scale, double miss) {
    if (misses.put(scale, miss) != null) repeated = scale;
  }

  /** The scale to try next, unless the search is over. */
  OptionalDouble next() {
    if (misses.isEmpty()) return OptionalDouble.of(first);
    // Of scales that pass this is the largest, and of scales that fail equally the least.
    NavigableMap<Double, Double> ordered =
        misses.containsValue(0.0) ? misses.descendingMap() : misses;
    double best = Collections.min(ordered.entrySet(), Map.Entry.comparingByValue()).getKey();
    Double above = misses.higherKey(best);
    if (misses.containsValue(0.0)) {
      if (above == null && 2 * best <= MAX_GROWTH * first) return OptionalDouble.of(2 * best);
      if (above != null && above > RESOLUTION * best) return between(best, above);
      return best == repeated ? OptionalDouble.empty() : OptionalDouble.of(best);
    }
    if (misses.size() >= MAX_FAILURES) return OptionalDouble.empty();
    Double below = misses.lowerKey(best);
    if (below == null) return OptionalDouble.of(best / 2);
    if (above == null) return OptionalDouble.of(2 * best);
    double wider = above / best > best / below ? above : below;
    return Math.max(wider / best, best / wider) > RESOLUTION
        ? between(best, wider)
        : OptionalDouble.empty();
  }

  /** The geometric mean, to three digits so that a user can write it down. */
  private static OptionalDouble between(double one, double other) {
    return OptionalDouble.of(
        BigDecimal.valueOf(Math.sqrt(one * other)).round(new MathContext(3)).doubleValue());
  }
}
