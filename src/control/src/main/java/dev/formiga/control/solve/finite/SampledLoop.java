package dev.formiga.control.solve.finite;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import java.util.Arrays;

/**
 * A cheap approximation of a closed loop whose rows are long: a few draws of the next state from
 * each state. It gives nearly the same expectation of a smooth function, so many of its steps can
 * replace sweeps when a correction to V is computed. The equation that V must meet stays exact.
 */
final class SampledLoop {
  private static final int DRAWS = 8;

  /** A state is drawn again when its law has moved this far in total variation. */
  private static final double MAX_DRIFT = 0.1;

  /** The share of a step that is taken. Less than all of it damps periodic motion. */
  static final double STEP = 0.9;

  /** A sum ends when the spread of its latest term has fallen to this share of the first one's. */
  private static final double DECAY = 0.1;

  /** The most draws that are made to find moves away from a state. */
  private static final int MAX_ATTEMPTS = 256;

  private static final double GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;
  private static final int BLOCK = 2048;

  private final Kernel kernel;

  /** The draws from state x, from DRAWS·x on. */
  private final int[] next;

  /** The share of each state's probability that goes to its draws. The rest stays at the state. */
  private final double[] leaving;

  /** The law under which each state was last drawn, as [u][x]. */
  private final double[][] drawnLaw;

  SampledLoop(Kernel kernel) {
    this.kernel = kernel;
    next = new int[DRAWS * kernel.states()];
    Arrays.setAll(next, i -> i / DRAWS);
    leaving = new double[kernel.states()];
    drawnLaw = new double[kernel.actions()][kernel.states()];
  }

  /** About how many bytes it takes for a kernel. */
  static double bytes(Kernel kernel) {
    return (4.0 * DRAWS + 8.0 * kernel.actions() + 40) * kernel.states();
  }

  /** Follows a new law, given as [u][x]. The draws depend on the states alone, not on threads. */
  void follow(double[][] law) {
    Parallel.ranges(
        kernel.states(),
        BLOCK,
        (from, to) -> {
          Kernel.TransitionSampler sampler = kernel.sampler(new Row());
          double[] drift = new double[to - from];
          for (int u = 0; u < law.length; u++) {
            for (int x = from; x < to; x++) drift[x - from] += Math.abs(law[u][x] - drawnLaw[u][x]);
          }
          for (int x = from; x < to; x++) {
            if (drift[x - from] > 2 * MAX_DRIFT) draw(x, law, sampler);
          }
        });
  }

  /**
   * Draws until enough moves lead away from the state. If draws that stay were kept, a state that
   * is left only slowly would often seem never to be left. The actions' quantiles are spread
   * evenly, by steps of the golden ratio.
   */
  private void draw(int x, double[][] law, Kernel.TransitionSampler sampler) {
    for (int u = 0; u < law.length; u++) drawnLaw[u][x] = law[u][x];
    Noise noise = new Noise(0, x);
    double level = noise.nextDouble();
    int found = 0;
    int attempts = 0;
    for (; found < DRAWS && attempts < MAX_ATTEMPTS; attempts++) {
      level += level < 1 - GOLDEN_RATIO ? GOLDEN_RATIO : GOLDEN_RATIO - 1;
      int u = 0;
      for (double total = law[0][x]; total <= level && ++u < law.length; ) total += law[u][x];
      int drawn = u < law.length ? sampler.draw(x, u, noise) : x;
      if (drawn != x) next[DRAWS * x + found++] = drawn;
    }
    Arrays.fill(next, DRAWS * x + found, DRAWS * (x + 1), x);
    leaving[x] = (double) DRAWS / attempts;
  }

  /**
   * What up to {@code steps} steps V ← V + STEP·r would add to V, apart from a constant, if the law
   * stayed as it is and the loop were this one. Infinite rates count as the least finite one.
   */
  double[] accumulate(double[] rate, int steps) {
    double least = Arrays.stream(rate).min().orElseThrow();
    double[] term = new double[rate.length];
    Arrays.setAll(term, x -> Double.isFinite(rate[x]) ? STEP * (rate[x] - least) : 0);
    double[] sum = term.clone();
    double[] following = new double[term.length];
    double enough = DECAY * spread(term, rate);
    for (int k = 1; k < steps && (k % 8 != 0 || spread(term, rate) > enough); k++) {
      double[] before = term;
      double[] after = following;
      Parallel.ranges(term.length, BLOCK, (from, to) -> step(before, after, sum, from, to));
      term = after;
      following = before;
    }
    return sum;
  }

  private void step(double[] term, double[] following, double[] sum, int from, int to) {
    for (int x = from; x < to; x++) {
      int i = DRAWS * x;
      double early = (term[next[i]] + term[next[i + 1]]) + (term[next[i + 2]] + term[next[i + 3]]);
      double late =
          (term[next[i + 4]] + term[next[i + 5]]) + (term[next[i + 6]] + term[next[i + 7]]);
      following[x] = term[x] + STEP * leaving[x] * ((early + late) / DRAWS - term[x]);
      sum[x] += following[x];
    }
  }

  /** The widest gap between values at states whose rates are finite. */
  private static double spread(double[] values, double[] rate) {
    double least = Double.POSITIVE_INFINITY;
    double most = Double.NEGATIVE_INFINITY;
    for (int x = 0; x < values.length; x++) {
      if (!Double.isFinite(rate[x])) continue;
      if (values[x] < least) least = values[x];
      if (values[x] > most) most = values[x];
    }
    return most - least;
  }
}
