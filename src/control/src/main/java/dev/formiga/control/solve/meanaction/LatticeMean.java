package dev.formiga.control.solve.meanaction;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * The exact mean of agents whose actions lie on a lattice. A tilt of C tilts the sum's distribution
 * W the same way, W_λ(s) = W_C(s)·exp(λ·s)/Z^N, so the N-fold convolution is done once for each C.
 */
final class LatticeMean extends TiltedMean {
  private static final int FINEST_LATTICE = 4096;
  private static final int MAX_REMEMBERED = 2048;

  /** A convolution leaves out probabilities this small. */
  private static final double NEGLIGIBLE = 1e-20;

  private final List<double[]> points;
  private final double[][] sums; // [point][variable]: Σ z over the agents
  private final int[] shifts; // how far one agent's action moves the sum among the points
  private final Map<List<Double>, double[]> convolved = new ConcurrentHashMap<>();

  LatticeMean(int agents, ProductSpace actions) {
    super(agents, actions);
    int[] steps = axes.stream().mapToInt(axis -> agents * steps(axis)).toArray();
    points = grid(steps);
    sums =
        points.stream()
            .map(
                point ->
                    IntStream.range(0, point.length)
                        .mapToDouble(d -> agents * scale(axes.get(d), point[d]))
                        .toArray())
            .toArray(double[][]::new);
    shifts = new int[scaled.length];
    for (int u = 0; u < shifts.length; u++) {
      for (int d = 0; d < steps.length; d++) {
        shifts[u] = shifts[u] * (steps[d] + 1) + (int) Math.round(scaled[u][d] * steps[d] / agents);
      }
    }
  }

  /** How many means the agents can produce, counting every point of their lattice. */
  static double size(int agents, ProductSpace actions) {
    return actions.axes().stream()
        .mapToDouble(axis -> (double) agents * steps(axis) + 1)
        .reduce(1, (a, b) -> a * b);
  }

  /**
   * The fewest equal steps across an axis that land on all its values; a huge number if none do.
   */
  private static int steps(Axis axis) {
    if (axis.isRange() || axis.size() == 1) return axis.size() - 1;
    return IntStream.rangeClosed(1, FINEST_LATTICE)
        .filter(
            steps ->
                IntStream.range(0, axis.size())
                    .mapToDouble(i -> steps * scale(axis, axis.value(i)))
                    .allMatch(z -> Math.abs(z - Math.rint(z)) < 1e-9))
        .findFirst()
        .orElse(Integer.MAX_VALUE);
  }

  @Override
  public List<double[]> points() {
    return points;
  }

  @Override
  double unanimous(double[] q, int action) {
    return q[agents * shifts[action]];
  }

  @Override
  boolean isAlwaysFinite(double[] q, double[] logIdeal) {
    double[] logBase = logSumUnder(logIdeal);
    return IntStream.range(0, q.length)
        .noneMatch(s -> Double.isFinite(logBase[s]) && !Double.isFinite(q[s]));
  }

  @Override
  Expected expected(double[] q, double[] logIdeal) {
    double[] logBase = logSumUnder(logIdeal);
    return (lambda, logNormalizer, law) -> {
      double total = 0;
      double mass = 0;
      for (int s = 0; s < q.length; s++) {
        double log = logBase[s] + Vectors.dot(lambda, sums[s]) - agents * logNormalizer;
        if (log < -45) continue;
        double weight = Math.exp(log);
        total += weight * q[s];
        mass += weight;
      }
      return total / mass;
    };
  }

  /** ln W_C. It stays in logarithms because a tilt can make its far tails matter. */
  private double[] logSumUnder(double[] logIdeal) {
    if (convolved.size() > MAX_REMEMBERED) convolved.clear();
    return convolved.computeIfAbsent(
        Arrays.stream(logIdeal).boxed().toList(), key -> logConvolve(logIdeal));
  }

  private double[] logConvolve(double[] logIdeal) {
    double[] logs = new double[points.size()];
    Arrays.fill(logs, 1, logs.length, Double.NEGATIVE_INFINITY);
    int longest = Arrays.stream(shifts).max().orElse(0);
    for (int agent = 1; agent <= agents; agent++) {
      for (int s = agent * longest; s >= 0; s--) {
        double top = -Double.MAX_VALUE;
        for (int u = 0; u < shifts.length; u++) {
          if (shifts[u] <= s) top = Math.max(top, logs[s - shifts[u]] + logIdeal[u]);
        }
        double sum = 0;
        for (int u = 0; u < shifts.length; u++) {
          if (shifts[u] <= s) sum += Math.exp(logs[s - shifts[u]] + logIdeal[u] - top);
        }
        logs[s] = top + Math.log(sum);
      }
    }
    return logs;
  }

  @Override
  public void addWeights(double[] law, double[] weights) {
    Vectors.combine(weights, 1, sumOf(agents, law), weights);
  }

  /** The slope towards an action is N times what E[q] gains if one agent is known to take it. */
  @Override
  public void linearize(double[] q, double[] law, double[] tangent) {
    double[] others = sumOf(agents - 1, law);
    Arrays.fill(tangent, 0);
    for (int u = 0; u < law.length; u++) {
      for (int s = 0; law[u] > 0 && s < others.length; s++) {
        if (others[s] > 0) tangent[u] += others[s] * q[s + shifts[u]];
      }
    }
    double expected = Vectors.dot(law, tangent);
    for (int u = 0; u < law.length; u++)
      tangent[u] = law[u] > 0 ? expected + agents * (tangent[u] - expected) : expected;
  }

  /** The distribution of the sum of one or more draws from a law, by repeated squaring. */
  private double[] sumOf(int draws, double[] law) {
    double[] one = new double[points.size()];
    for (int u = 0; u < law.length; u++) one[shifts[u]] = law[u];
    double[] sum = one;
    for (int bit = Integer.highestOneBit(draws) / 2; bit > 0; bit /= 2) {
      sum = convolve(sum, sum);
      if ((draws & bit) != 0) sum = convolve(sum, one);
    }
    return sum;
  }

  private static double[] convolve(double[] a, double[] b) {
    int[] support = new int[b.length];
    int count = 0;
    for (int j = 0; j < b.length; j++) {
      if (b[j] > NEGLIGIBLE) support[count++] = j;
    }
    double[] product = new double[a.length];
    for (int i = 0; i < a.length; i++) {
      double weight = a[i];
      if (weight <= NEGLIGIBLE) continue;
      for (int k = 0; k < count; k++) product[i + support[k]] += weight * b[support[k]];
    }
    return product;
  }
}
