package dev.formiga.control.solve.traffic;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.threads.Parallel;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Chooses among laws by rehearsing them, all with the same random streams. */
final class LawSelection {
  /** The share of its gain that a law loses when its longest wait is e times as long. */
  private static final double WAIT_PENALTY = 0.02;

  /** A law whose score is within this share of the best one's is rehearsed again. */
  private static final double CLOSE = 0.1;

  /** The most laws that are rehearsed again, and the most long rehearsals of each. */
  private static final int MAX_CLOSE_LAWS = 5;

  private static final int LONG_REHEARSALS = 4;

  private final TrafficModel model;
  private final StageSizes work;
  private final long seed;
  private final ToDoubleFunction<RehearsedFleet> gainOf;

  /** Judges laws by the model's own gain. */
  LawSelection(TrafficModel model, StageSizes work, long seed) {
    this(model, work, seed, fleet -> fleet.mean(model.gain));
  }

  LawSelection(
      TrafficModel model, StageSizes work, long seed, ToDoubleFunction<RehearsedFleet> gainOf) {
    this.gainOf = gainOf;
    this.model = model;
    this.work = work;
    this.seed = seed;
  }

  /** At most {@code count} of the candidates: those whose laws do best in a short rehearsal. */
  <T> List<T> best(List<T> candidates, Function<T, double[][]> law, int count) {
    if (candidates.size() <= count) return candidates;
    double[] scores = new double[candidates.size()];
    Parallel.forEach(
        scores.length,
        k -> scores[k] = score(law.apply(candidates.get(k)), work.rehearsalSteps(), 0));
    return ranked(IntStream.range(0, scores.length).boxed().toList(), scores).stream()
        .limit(count)
        .map(candidates::get)
        .toList();
  }

  /** The best law. One that seldom jams looks sound at first, so close ones get long rehearsals. */
  double[][] winner(List<double[][]> laws) {
    double[] totals = new double[laws.size()];
    List<Integer> close = IntStream.range(0, totals.length).boxed().toList();
    for (int round = 0; round <= LONG_REHEARSALS && close.size() > 1; round++) {
      List<Integer> tried = close;
      int steps = round == 0 ? work.rehearsalSteps() : work.measuringSteps();
      int stream = round;
      Parallel.forEach(
          tried.size(), k -> totals[tried.get(k)] += score(laws.get(tried.get(k)), steps, stream));
      List<Integer> ranked = ranked(tried, totals);
      double top = totals[ranked.get(0)];
      close =
          ranked.stream()
              .filter(k -> totals[k] >= top - CLOSE * Math.abs(top))
              .limit(MAX_CLOSE_LAWS)
              .toList();
    }
    return laws.get(close.get(0));
  }

  private static List<Integer> ranked(List<Integer> positions, double[] scores) {
    return positions.stream().sorted(Comparator.comparingDouble(k -> -scores[k])).toList();
  }

  private double score(double[][] law, int steps, int stream) {
    RehearsedFleet fleet = new RehearsedFleet(model, law, steps, new Noise(seed, stream));
    return score(gainOf.applyAsDouble(fleet), fleet.longestWait);
  }

  /** One robot that waits for long costs the fleet almost no gain, so its wait is charged too. */
  static double score(double gain, int longestWait) {
    return gain - WAIT_PENALTY * Math.abs(gain) * Math.log1p(longestWait);
  }
}
