package dev.formiga.simulator;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.simulator.result.Series;
import dev.formiga.simulator.result.StateDistribution;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins what a run shows of one world to what it shows of the next, at the step of the change. */
final class WorldJoins {
  private WorldJoins() {}

  interface Join<T> {
    List<T> apply(List<T> before, List<T> after, int step);
  }

  /** A series that only the later world has, such as a new signal, is left out. */
  static List<Series> series(List<Series> before, List<Series> after, int step) {
    return before.stream()
        .map(
            one ->
                after.stream()
                    .filter(other -> other.kind() == one.kind() && other.name().equals(one.name()))
                    .findFirst()
                    .map(other -> join(one, other, step))
                    .orElse(one))
        .toList();
  }

  private static Series join(Series before, Series after, int step) {
    int length = before.mean().length;
    Map<String, double[]> levels = new LinkedHashMap<>();
    Stream.concat(before.levels().keySet().stream(), after.levels().keySet().stream())
        .forEach(
            key ->
                levels.put(
                    key, join(before.levels().get(key), after.levels().get(key), step, length)));
    Series.Band one = before.band();
    Series.Band other = after.band();
    return new Series(
        before.kind(),
        before.name(),
        join(before.mean(), after.mean(), step, length),
        one == null || other == null
            ? one
            : new Series.Band(
                one.meaning(),
                join(one.low(), other.low(), step, length),
                join(one.high(), other.high(), step, length),
                join(one.least(), other.least(), step, length),
                join(one.greatest(), other.greatest(), step, length)),
        before.target() == null && after.target() == null
            ? null
            : join(before.target(), after.target(), step, length),
        before.predicted() == null && after.predicted() == null
            ? null
            : join(before.predicted(), after.predicted(), step, length),
        before.circle(),
        levels);
  }

  private static double[] join(
      double @Nullable [] before, double @Nullable [] after, int step, int length) {
    double[] values = Vectors.unknown(length);
    if (before != null) System.arraycopy(before, 0, values, 0, step);
    if (after != null) System.arraycopy(after, step, values, step, length - step);
    return values;
  }

  static List<StateDistribution> distributions(
      List<StateDistribution> before, List<StateDistribution> after, int step) {
    if (before.size() != after.size()) return before;
    return IntStream.range(0, before.size())
        .mapToObj(k -> join(before.get(k), after.get(k).target(), step))
        .toList();
  }

  private static StateDistribution join(
      StateDistribution before, double @Nullable [][] later, int step) {
    double[][] earlier = before.target();
    double[][] target =
        earlier == null || later == null
            ? null
            : IntStream.range(0, earlier.length)
                .mapToObj(k -> before.steps()[k] < step ? earlier[k] : later[k])
                .toArray(double[][]::new);
    return new StateDistribution(
        before.space(), before.steps(), before.observed(), before.predicted(), target);
  }
}
