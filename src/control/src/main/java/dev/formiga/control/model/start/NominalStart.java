package dev.formiga.control.model.start;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.numerics.Lyapunov;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.step.StepEquations;
import java.util.Arrays;
import org.apache.commons.rng.sampling.ArraySampler;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.ejml.simple.SimpleMatrix;

/**
 * What {@code initial: nominal} means for a plant with no grid: the normal about its {@link
 * RestingPoint} whose mean m and covariance P a step under {@code ideal.action} leaves unchanged.
 * Fixed points with exactly those moments are moved by one step, to m' and P', and then
 *
 * <pre>
 * m ← m + (I − A)⁻¹(m' − m);   P ← P + Σ Aᵏ(P' − P)(Aᵀ)ᵏ
 * </pre>
 *
 * where A is the step's mean slope. On a linear plant, the first round is exact.
 */
public final class NominalStart {
  /** The least number of points. Half of them mirror the others. */
  private static final int POINTS = 1024;

  private static final int MAX_ROUNDS = 200;

  /** After this many rounds only half of each change is made, which ends any oscillation. */
  private static final int UNDAMPED_ROUNDS = 8;

  /** The moments have settled once they change by less than this share of the stds. */
  private static final double TOLERANCE = 1e-4;

  /** A std below this share of its range is as good as 0. */
  private static final double LEAST_STD = 1e-6;

  private final NominalStep step;
  private final int n;

  /** A row for each state variable and each action, with the moments of independent normals. */
  private final SimpleMatrix draws;

  private double[] mean;
  private SimpleMatrix covariance;

  private NominalStart(NominalStep step, double[] rest) {
    this.step = step;
    n = rest.length;
    draws = standardNormals(n + step.actions.dimension());
    mean = rest;
    covariance = new SimpleMatrix(n, n);
  }

  /**
   * Finds the normal, and refuses a plant that has none.
   *
   * @param sharingAgents the number of agents whose mean action the plant feels
   */
  public static MultivariateNormal of(
      StepEquations equations, Distribution idealAction, long sharingAgents) {
    Location at = idealAction.location();
    NominalStep step = new NominalStep(equations, idealAction, sharingAgents);
    double[] rest = RestingPoint.of(step, at);
    NominalStart start = new NominalStart(step, rest);
    for (int round = 0; round < MAX_ROUNDS; round++) {
      double change = start.improve(round < UNDAMPED_ROUNDS ? 1 : 0.5);
      if (change <= TOLERANCE)
        return new MultivariateNormal(new SimpleMatrix(start.mean), start.covariance);
      if (Double.isNaN(change)) break;
    }
    throw refusal(
        at,
        "it rests at %s, but with noise it spreads too far for a normal distribution, or to where its step is undefined"
            .formatted(step.show(rest)));
  }

  /** Takes what the plant was found to do under the ideal action. */
  static InputException refusal(Location at, String found) {
    return at.error(
        "initial: nominal needs one point at which ideal.action leaves the plant, since a path begins there, but "
            + found,
        "Give initial a normal for each state variable, or give ideal.action a mean that steers the plant to one point");
  }

  /** Makes a share of one round's change, and returns its size in stds, or NaN if there is none. */
  private double improve(double share) {
    int count = draws.getNumCols();
    SimpleMatrix offsets = root().mult(draws.rows(0, n));
    SimpleMatrix moved = new SimpleMatrix(n, count);
    SimpleMatrix slopes = new SimpleMatrix(n, n);
    SimpleMatrix noise = new SimpleMatrix(n, n);
    for (int k = 0; k < count; k++) {
      double[] drawn = draws.getColumn(k).getDDRM().data;
      double[] state = step.moved(mean, offsets.getColumn(k));
      if (!step.placeAt(state, Arrays.copyOfRange(drawn, n, drawn.length))) return Double.NaN;
      moved.setColumn(k, step.difference(step.next(), state).plus(offsets.getColumn(k)));
      slopes = slopes.plus(1.0 / count, step.slopes());
      noise = noise.plus(1.0 / count, step.noise());
    }
    SimpleMatrix drift = moved.mult(SimpleMatrix.filled(count, 1, 1.0 / count));
    SimpleMatrix next =
        noise.plus(1.0 / count, moved.mult(moved.transpose())).minus(drift.mult(drift.transpose()));
    SimpleMatrix growth =
        Lyapunov.stationaryCovariance(slopes, next.minus(covariance)).orElse(null);
    if (growth == null || growth.hasUncountable()) return Double.NaN;
    SimpleMatrix shift = SimpleMatrix.identity(n).minus(slopes).solve(drift);
    mean = step.moved(mean, shift.scale(share));
    covariance = covariance.plus(share, growth);
    double change = 0;
    for (int v = 0; v < n; v++) {
      double variance = Math.max(covariance.get(v, v), Math.pow(LEAST_STD * step.range(v), 2));
      change = Math.max(change, Math.abs(shift.get(v)) / Math.sqrt(variance));
      change = Math.max(change, Math.abs(growth.get(v, v)) / variance);
    }
    return change;
  }

  /** A root of P. A little is added to P's diagonal, so that the root changes smoothly with it. */
  private SimpleMatrix root() {
    SimpleMatrix padded = covariance.copy();
    for (int v = 0; v < n; v++)
      padded.set(v, v, (1 + 1e-14) * padded.get(v, v) + Math.pow(1e-12 * step.range(v), 2));
    return MultivariateNormal.root(padded);
  }

  /** Stratified normal numbers and their mirror images, whose covariance is made exactly I. */
  private static SimpleMatrix standardNormals(int rows) {
    int pairs = Math.max(POINTS / 2, 8 * rows);
    Noise random = new Noise(0, 1);
    NormalDistribution normal = NormalDistribution.of(0, 1);
    double[][] values = strata(rows, pairs, random);
    for (double[] row : values) {
      Arrays.setAll(
          row,
          k -> (random.nextBoolean() ? 1 : -1) * normal.inverseCumulativeProbability(row[k] / 2));
    }
    SimpleMatrix half = new SimpleMatrix(values);
    SimpleMatrix white =
        MultivariateNormal.root(half.mult(half.transpose()).divide(pairs)).solve(half);
    return white.concatColumns(white.negative());
  }

  /** A Latin hypercube: each row has the middle of each of so many parts of 0 to 1, shuffled. */
  static double[][] strata(int rows, int parts, Noise random) {
    double[][] strata = new double[rows][parts];
    for (double[] row : strata) {
      Arrays.setAll(row, k -> (k + 0.5) / parts);
      ArraySampler.shuffle(random::nextLong, row);
    }
    return strata;
  }
}
