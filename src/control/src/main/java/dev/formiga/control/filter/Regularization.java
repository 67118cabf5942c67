package dev.formiga.control.filter;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.filter.ParticleModel.NoiseFree;
import dev.formiga.control.internal.numerics.Circular;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.runtime.space.Axis;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import org.ejml.simple.SimpleSVD;

/**
 * Gives new values to variables that no noise reaches, once resampling has left them few. Each
 * particle's values θ take a kernel step with shrinkage, which keeps the mean and the covariance of
 * the whole particle set:
 *
 * <pre>
 * θ' = m + √(1 − h²)·(θ − m) + h·e,   e ~ Normal(0, S)
 * </pre>
 *
 * <p>Here m and S are the mean and covariance of θ given the particle's other variables, by linear
 * regression over the particle set. A periodic variable takes the step on the line through its mean
 * direction.
 */
final class Regularization {
  /** The bandwidth h. */
  private static final double BANDWIDTH = 0.3;

  /** The step is taken when the distinct values fall below this share of the particles. */
  private static final double MIN_DISTINCT_SHARE = 0.25;

  /** Fewer distinct values than this no longer show the spread that the step needs. */
  private static final int MIN_DISTINCT = 10;

  /** The values end abruptly if the outermost {@link #MIN_DISTINCT} lie within this many std. */
  private static final double ABRUPT_END_STDS = 0.2;

  /** Draws that span this share of a circle are taken to cover all of it. */
  private static final double WHOLE_TURN = 0.99;

  private final ParticleModel model;
  private final List<NoiseFree> variables;
  private final Map<String, Integer> exhausted = new LinkedHashMap<>();

  /** Particles with the same origin have the same values of the variables. */
  private int[] origins;

  private int[] spareOrigins;

  /** The bounds that each variable's new values must keep to. */
  private final double[] lowest;

  private final double[] highest;

  /** The bounds of a periodic variable lie within half a turn of this. */
  private final double[] centres;

  Regularization(ParticleModel model, int particles) {
    this.model = model;
    variables = model.noiseFree();
    centres = new double[variables.size()];
    origins = new int[variables.isEmpty() ? 0 : particles];
    spareOrigins = new int[origins.length];
    lowest = new double[variables.size()];
    highest = new double[variables.size()];
  }

  Map<String, Integer> exhausted() {
    return Collections.unmodifiableMap(exhausted);
  }

  /**
   * Notes a fresh draw. Where a constant's draws end abruptly, as a uniform's do, its prior has a
   * bound there; where they thin out, as a normal's do, it has none.
   */
  void restart(ParticleSet particleSet) {
    Arrays.setAll(origins, i -> i);
    for (int k = 0; k < variables.size(); k++) {
      double[] values = new double[origins.length];
      particleSet.column(variables.get(k).index(), values);
      Axis circle = model.circle(variables.get(k).index());
      if (circle != null) centres[k] = Circular.gather(circle, values, null);
      double reach = ABRUPT_END_STDS * std(values, mean(values));
      Arrays.sort(values);
      int last = values.length - 1;
      int inner = Math.min(MIN_DISTINCT, last);
      lowest[k] = values[inner] - values[0] <= reach ? values[0] : Double.NEGATIVE_INFINITY;
      highest[k] =
          values[last] - values[last - inner] <= reach ? values[last] : Double.POSITIVE_INFINITY;
      if (circle != null && values[last] - values[0] > WHOLE_TURN * (circle.max() - circle.min())) {
        lowest[k] = Double.NEGATIVE_INFINITY;
        highest[k] = Double.POSITIVE_INFINITY;
      }
    }
  }

  /**
   * Takes the step if it is due. Each particle then becomes its own ancestor.
   *
   * @param parents the particles before resampling, as [variable][particle]
   * @param ancestors the parent that resampling chose for each particle
   */
  void afterResampling(int t, double[][] parents, int[] ancestors, Noise noise) {
    if (variables.isEmpty()) return;
    int distinct = inheritOrigins(ancestors);
    if (distinct >= Math.max(MIN_DISTINCT, MIN_DISTINCT_SHARE * ancestors.length)) return;
    boolean uncertain = false;
    for (int k = 0; k < variables.size(); k++) {
      NoiseFree variable = variables.get(k);
      Axis circle = model.circle(variable.index());
      double[] values = parents[variable.index()].clone();
      double centre = circle == null ? 0 : Circular.gather(circle, values, null);
      DoubleSummaryStatistics extent = Arrays.stream(values).summaryStatistics();
      if (distinct < MIN_DISTINCT && extent.getMax() > extent.getMin())
        exhausted.putIfAbsent(variable.name(), t);
      uncertain |= extent.getMax() > extent.getMin();
      if (variable.constant()) continue;
      // A variable that moves may be clamped by its equation, so it keeps to where it has been.
      centres[k] = centre;
      lowest[k] = extent.getMin();
      highest[k] = extent.getMax();
    }
    Arrays.setAll(origins, i -> i);
    if (!uncertain) return;
    for (int v = 0; v < parents.length; v++) {
      double[] old = parents[v];
      parents[v] = Arrays.stream(ancestors).mapToDouble(ancestor -> old[ancestor]).toArray();
      Axis circle = model.circle(v);
      if (circle != null) Circular.gather(circle, parents[v], null);
    }
    Arrays.setAll(ancestors, i -> i);
    spread(parents, noise);
    for (int v = 0; v < parents.length; v++) {
      Axis circle = model.circle(v);
      if (circle != null) Circular.wrap(circle, parents[v], ancestors.length);
    }
  }

  /** Passes each origin on to the particle's copies, and counts the origins that are left. */
  private int inheritOrigins(int[] ancestors) {
    int[] old = origins;
    origins = spareOrigins;
    spareOrigins = old;
    BitSet left = new BitSet(ancestors.length);
    for (int i = 0; i < ancestors.length; i++) {
      origins[i] = old[ancestors[i]];
      left.set(origins[i]);
    }
    return left.cardinality();
  }

  /**
   * The kernel step. It works in units of each variable's std, since their scales differ widely.
   */
  private void spread(double[][] state, Noise noise) {
    int n = state.length;
    double[] mean = Arrays.stream(state).mapToDouble(Regularization::mean).toArray();
    double[] std = IntStream.range(0, n).mapToDouble(v -> std(state[v], mean[v])).toArray();
    // F picks θ out of z, and O zeroes θ in it. Then θ − m = (F − F·C·(O·C·O)⁺)·z.
    SimpleMatrix correlation = correlation(state, mean, std);
    SimpleMatrix free = new SimpleMatrix(variables.size(), n);
    SimpleMatrix others = SimpleMatrix.identity(n);
    for (int k = 0; k < variables.size(); k++) {
      int v = variables.get(k).index();
      free.set(k, v, 1);
      others.set(v, v, 0);
    }
    SimpleMatrix residual =
        free.minus(
            free.mult(correlation).mult(others.mult(correlation).mult(others).pseudoInverse()));
    SimpleSVD<SimpleMatrix> svd = residual.mult(correlation).mult(residual.transpose()).svd();
    double[][] shrink = residual.scale(Math.sqrt(1 - BANDWIDTH * BANDWIDTH) - 1).toArray2();
    double[][] root = svd.getU().mult(svd.getW().elementPower(0.5)).scale(BANDWIDTH).toArray2();

    double[] z = new double[n];
    double[] e = new double[variables.size()];
    double[] moved = new double[variables.size()];
    for (int i = 0; i < origins.length; i++) {
      for (int v = 0; v < n; v++) z[v] = std[v] > 0 ? (state[v][i] - mean[v]) / std[v] : 0;
      noise.normals(e, e.length);
      boolean inside = true;
      for (int k = 0; k < moved.length; k++) {
        int v = variables.get(k).index();
        moved[k] = state[v][i] + std[v] * (Vectors.dot(shrink[k], z) + Vectors.dot(root[k], e));
        Axis circle = model.circle(v);
        if (circle != null) moved[k] = Circular.near(circle, moved[k], centres[k]);
        inside &= moved[k] >= lowest[k] && moved[k] <= highest[k];
      }
      for (int k = 0; inside && k < moved.length; k++)
        state[variables.get(k).index()][i] = moved[k];
    }
  }

  private static SimpleMatrix correlation(double[][] state, double[] mean, double[] std) {
    SimpleMatrix correlation = new SimpleMatrix(state.length, state.length);
    for (int a = 0; a < state.length; a++) {
      for (int b = 0; b <= a; b++) {
        if (std[a] == 0 || std[b] == 0) continue;
        double value = covariance(state[a], mean[a], state[b], mean[b]) / std[a] / std[b];
        correlation.set(a, b, value);
        correlation.set(b, a, value);
      }
    }
    return correlation;
  }

  /** Sums about the first value, so that equal values have exactly that mean and no spread. */
  private static double mean(double[] values) {
    double sum = 0;
    for (double value : values) sum += value - values[0];
    return values[0] + sum / values.length;
  }

  private static double std(double[] values, double mean) {
    return Math.sqrt(covariance(values, mean, values, mean));
  }

  private static double covariance(double[] a, double meanOfA, double[] b, double meanOfB) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) sum += (a[i] - meanOfA) * (b[i] - meanOfB);
    return sum / a.length;
  }
}
