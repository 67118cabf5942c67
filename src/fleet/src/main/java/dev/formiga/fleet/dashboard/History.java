package dev.formiga.fleet.dashboard;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The recent past of some series, in a bounded number of intervals. It holds two minutes, or 120
 * periods if that is longer. As it fills, neighbouring intervals are joined, so a page is detailed
 * at first and still shows a slow fleet's days later on. Times are seconds.
 */
final class History {
  static final int MAX_INTERVALS = 512;
  static final double MIN_SPAN = 120;
  static final int PERIODS = 120;

  /** Which of its values an interval keeps. */
  enum Keep {
    LAST,
    LEAST,
    GREATEST
  }

  /** A series: the chart that it belongs to, its name there, and how it is summarised. */
  record Line(String chart, String name, Keep keep) {}

  private static final class Interval {
    final double start;
    final Map<Line, Double> values = new HashMap<>();
    double end;

    Interval(double start) {
      this.start = start;
    }

    void add(double time, Map<Line, Double> later) {
      end = time;
      later.forEach(
          (line, value) ->
              values.merge(
                  line,
                  value,
                  (a, b) ->
                      line.keep == Keep.LAST
                          ? b
                          : line.keep == Keep.LEAST ? Math.min(a, b) : Math.max(a, b)));
    }
  }

  private List<Interval> intervals = new ArrayList<>();

  /** An interval takes the values that come within this time of its start. */
  private double width;

  private double period;

  /** Sets the length of the fleet's step, which decides how much is kept. */
  void period(double seconds) {
    period = seconds;
  }

  /** Adds the values of one moment. A series that is left out, or not finite, has a gap there. */
  void add(double time, Map<Line, Double> values) {
    double span = Math.max(MIN_SPAN, PERIODS * period);
    intervals.removeIf(old -> old.end < time - span);
    width = Math.min(width, 2 * span / MAX_INTERVALS);
    if (intervals.isEmpty() || time - last().start >= width) {
      if (intervals.size() >= MAX_INTERVALS) coarsen(time);
      intervals.add(new Interval(time));
    }
    Map<Line, Double> finite = new HashMap<>(values);
    finite.values().removeIf(value -> !Double.isFinite(value));
    last().add(time, finite);
  }

  private Interval last() {
    return intervals.get(intervals.size() - 1);
  }

  /** Joins intervals so that at most half as many cover the same time. */
  private void coarsen(double time) {
    width = 2 * (time - intervals.get(0).start) / MAX_INTERVALS;
    List<Interval> fine = intervals;
    intervals = new ArrayList<>();
    for (Interval next : fine) {
      if (intervals.isEmpty() || next.start - last().start >= width) intervals.add(next);
      else last().add(next.end, next.values);
    }
  }

  /** The ends of the intervals as seconds from now, and by chart and name each series' values. */
  Map<String, Object> data(double now) {
    Set<Line> lines = new LinkedHashSet<>();
    intervals.forEach(interval -> lines.addAll(interval.values.keySet()));
    Map<String, Map<String, double[]>> charts = new HashMap<>();
    for (Line line : lines) {
      charts
          .computeIfAbsent(line.chart, any -> new HashMap<>())
          .put(
              line.name,
              intervals.stream()
                  .mapToDouble(interval -> interval.values.getOrDefault(line, Double.NaN))
                  .toArray());
    }
    return Map.of(
        "times",
        intervals.stream().mapToDouble(interval -> interval.end - now).toArray(),
        "charts",
        charts);
  }
}
