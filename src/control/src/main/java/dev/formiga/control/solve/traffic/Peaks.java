package dev.formiga.control.solve.traffic;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.internal.threads.Parallel;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * The extremes of the outputs that have a limit with a risk, in rehearsals that are like a trial's
 * runs: they start from {@code initial}, are as long, and count their second halves. Robots that
 * block each other move in bunches, so no formula gives the tail, and the runs are counted.
 *
 * <p>There are enough runs for 15 of them to pass a limit at its stated risk, and 2 may. A law that
 * only just misses the risk gets through with a chance of P(Poisson(15) ≤ 2) = 4·10⁻⁵. Those that
 * get through are typically so far within the risk that a trial can show it.
 */
final class Peaks {
  private static final int EXPECTED_PASSES = 15;
  private static final int ALLOWED_PASSES = 2;

  /** The most steps of one robot that the rehearsals of one law may take. */
  private static final double MAX_WORK = 4e9;

  /** After each batch of about so many steps of one robot, a law that has failed is given up. */
  private static final double BATCH_WORK = 1e7;

  private static final int LEAST_BATCH = 32;
  private static final int LEAST_RUNS = 300;

  private final TrafficTerms terms;
  private final int[] risky;
  private final List<double[][]> contributions;
  private final int[] units;
  private final int number;

  /** By position in {@link #risky} and by run: the least and the greatest statistic. */
  private final double[][] lows;

  private final double[][] highs;
  private int done;

  /** Makes no run yet. Laws that differ in their {@code number} share no random stream. */
  Peaks(TrafficTerms terms, double[][] law, int number) {
    this.terms = terms;
    this.number = number;
    risky = terms.risky();
    contributions = Arrays.stream(risky).mapToObj(terms::contributions).toList();
    units = Rehearsal.units(law);
    lows = new double[risky.length][(int) runs(terms)];
    highs = new double[risky.length][(int) runs(terms)];
  }

  /** Refuses a risk that is too small for rehearsals to show. */
  static void requireAffordable(TrafficTerms terms) {
    double affordable = Math.max(LEAST_RUNS, Math.floor(MAX_WORK / workOfRun(terms)));
    if (runs(terms) <= affordable) return;
    int k =
        Arrays.stream(terms.risky())
            .boxed()
            .min(Comparator.comparingDouble(term -> risk(terms, term)))
            .orElseThrow();
    throw terms
        .term(k)
        .term()
        .header()
        .location()
        .near("risk")
        .error(
            "beside traffic a risk is shown by rehearsals, and one of %s would take too many of %s"
                .formatted(Numbers.show(risk(terms, k)), Numbers.count(steps(terms), "step")),
            "Give a risk of at least %s, or fewer simulation.steps, or write risk: expected"
                .formatted(Numbers.show(EXPECTED_PASSES / affordable, 2, RoundingMode.CEILING)));
  }

  private static double risk(TrafficTerms terms, int k) {
    return terms.term(k).term().risk().orElseThrow();
  }

  private static int steps(TrafficTerms terms) {
    return terms.fleet.simulation().stepsOf(terms.fleet.schedule());
  }

  /** A run also sets up its floor. */
  private static double workOfRun(TrafficTerms terms) {
    return (steps(terms) + 1.0) * terms.model.robots + terms.model.states + 1000;
  }

  private static double runs(TrafficTerms terms) {
    return Arrays.stream(terms.risky())
        .mapToDouble(k -> Math.max(LEAST_RUNS, Math.ceil(EXPECTED_PASSES / risk(terms, k))))
        .max()
        .orElse(0);
  }

  /** The number of runs that have been made. */
  int done() {
    return done;
  }

  /** Whether all runs have been made. */
  boolean isComplete() {
    return done == runs(terms);
  }

  /** Makes the next batch of runs. */
  void rehearseBatch() {
    int first = done;
    double batch = Math.max(LEAST_BATCH, BATCH_WORK / workOfRun(terms));
    done += (int) Math.min(batch, runs(terms) - done);
    Parallel.forEach(done - first, k -> rehearse(first + k));
  }

  /** It makes one more move than a trial, so that the state at the trial's last step counts. */
  private void rehearse(int run) {
    TrafficModel model = terms.model;
    int steps = steps(terms);
    Noise noise = new Noise(new Noise(Seeds.PEAKS, number).nextLong(), run);
    Rehearsal rehearsal = new Rehearsal(model, noise);
    double[] low = Vectors.filled(risky.length, Double.POSITIVE_INFINITY);
    double[] high = Vectors.filled(risky.length, Double.NEGATIVE_INFINITY);
    int[] before = new int[model.robots];
    for (int t = 0; t <= steps; t++) {
      System.arraycopy(rehearsal.states, 0, before, 0, before.length);
      rehearsal.step(units);
      for (int r = 0; t >= steps / 2 && r < risky.length; r++) {
        double[][] table = contributions.get(r);
        double sum = 0;
        for (int robot = 0; robot < before.length; robot++)
          sum += table[rehearsal.chosen[robot]][before[robot]];
        low[r] = Math.min(low[r], sum / model.robots);
        high[r] = Math.max(high[r], sum / model.robots);
      }
    }
    for (int r = 0; r < risky.length; r++) {
      lows[r][run] = low[r];
      highs[r][run] = high[r];
    }
  }

  /**
   * The tightest level on one side of a term's statistic that no more runs have passed than may. It
   * can only loosen as more runs are made.
   *
   * @param sign 1 for a max, and −1 for a min
   */
  double level(int term, int sign) {
    int r = Arrays.binarySearch(risky, term);
    double[] sorted = Arrays.copyOf((sign > 0 ? highs : lows)[r], done);
    Arrays.sort(sorted);
    double share = risk(terms, term) * ALLOWED_PASSES / EXPECTED_PASSES;
    int allowed = (int) (share * runs(terms) + 1e-9);
    if (done <= allowed) return sign * Double.NEGATIVE_INFINITY;
    return sorted[sign > 0 ? done - 1 - allowed : allowed];
  }
}
