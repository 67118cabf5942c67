package dev.formiga.control.geometry;

import dev.formiga.control.internal.numerics.Vectors;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Finishes a {@link MixtureWeightsProblem} whose rows are so alike that first-order steps crawl: a
 * primal-dual interior-point method, on a working set of rows that grows until no row outside it
 * would help.
 */
final class InteriorPointSolver {
  private static final int FIRST_ROWS = 64;
  private static final int MAX_ROWS = 4096;
  private static final int MAX_ROUNDS = 40;
  private static final int MAX_STEPS = 200;

  private InteriorPointSolver() {}

  static Descent.Result minimize(MixtureWeightsProblem problem, double[] start) {
    double[] weights = start;
    double[] gradient = new double[start.length];
    int size = FIRST_ROWS;
    for (int round = 0; ; round++) {
      double value = problem.evaluate(weights, gradient);
      double gap = new NaturalGradient(weights, gradient).gap();
      if (gap <= MixtureWeightsProblem.TOLERANCE || round == MAX_ROUNDS)
        return new Descent.Result(
            weights, value, gap, round, gap <= MixtureWeightsProblem.TOLERANCE);
      int[] kept = workingSet(weights, gradient, value, size);
      double[] solved = solve(problem.restrictedTo(kept), kept.length);
      weights = new double[start.length];
      for (int i = 0; i < kept.length; i++) weights[kept[i]] = solved[i];
      size += size / 8;
    }
  }

  /**
   * The rows in use, whose weight is above their excess slope; then an even sample of the rows that
   * would help, since the best few are often all alike; then those of least slope.
   */
  private static int[] workingSet(double[] weights, double[] gradient, double mean, int least) {
    List<Integer> bySlope =
        IntStream.range(0, weights.length)
            .boxed()
            .sorted(Comparator.comparingDouble(k -> gradient[k]))
            .toList();
    Set<Integer> kept = new LinkedHashSet<>();
    bySlope.stream().filter(k -> weights[k] > Math.abs(gradient[k] - mean)).forEach(kept::add);
    long helpful = Arrays.stream(gradient).filter(slope -> slope < mean).count();
    int stride = 1 + (int) (helpful / Math.max(least, kept.size()));
    for (int i = 0; i < helpful; i += stride) kept.add(bySlope.get(i));
    for (int i = 0; i < weights.length && kept.size() < least; i++) kept.add(bySlope.get(i));
    return kept.stream().limit(MAX_ROWS).mapToInt(k -> k).toArray();
  }

  /** Follows w∘z = μ towards μ = 0, where z is the slope's excess over its least. */
  private static double[] solve(MixtureWeightsProblem problem, int n) {
    double[] w = Simplex.uniform(n);
    double[] z = new double[n];
    double[] gradient = new double[n];
    double mu = Double.POSITIVE_INFINITY;
    for (int step = 0; step < MAX_STEPS; step++) {
      double mean = problem.evaluate(w, gradient);
      double gap = new NaturalGradient(w, gradient).gap();
      if (gap <= MixtureWeightsProblem.TOLERANCE / 4) break;
      for (int k = 0; k < n; k++) gradient[k] -= mean;
      if (step == 0) Arrays.setAll(z, k -> gradient[k] + 2 * gap);
      mu = Math.min(mu, 0.1 * gap / n);
      double[] dw = newton(problem.lowerMetric(), w, z, gradient, mu);
      double[] dz = new double[n];
      for (int k = 0; k < n; k++) dz[k] = (mu - z[k] * dw[k]) / w[k] - z[k];
      advance(w, dw);
      advance(z, dz);
      double sum = Arrays.stream(w).sum();
      Arrays.setAll(w, k -> w[k] / sum);
    }
    return w;
  }

  /** Solves (G + diag(z/w))·dw = μ/w − ∇F + ν, with ν such that dw sums to 0. */
  private static double[] newton(
      double[][] metric, double[] w, double[] z, double[] gradient, double mu) {
    double[] ones = new double[w.length];
    double[] rightSide = new double[w.length];
    for (int k = 0; k < w.length; k++) {
      metric[k][k] += z[k] / w[k];
      ones[k] = 1;
      rightSide[k] = mu / w[k] - gradient[k];
    }
    Metric factored = new Metric(metric);
    double[] dw = factored.solve(rightSide);
    double[] lift = factored.solve(ones);
    double nu = -Vectors.dot(ones, dw) / Vectors.dot(ones, lift);
    Arrays.setAll(dw, k -> dw[k] + nu * lift[k]);
    return dw;
  }

  /** Takes the step, or as much of it as keeps every value above a hundredth of what it was. */
  private static void advance(double[] values, double[] change) {
    double share = 1;
    for (int k = 0; k < values.length; k++) {
      if (change[k] < 0) share = Math.min(share, -0.99 * values[k] / change[k]);
    }
    for (int k = 0; k < values.length; k++) values[k] += share * change[k];
  }
}
