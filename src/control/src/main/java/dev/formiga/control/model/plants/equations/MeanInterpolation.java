package dev.formiga.control.model.plants.equations;

import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.model.kernel.Kernel.Expectation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * With one variable and a fixed std, E[V] is a smooth function of the mean alone. It is computed at
 * a few nodes for each std and interpolated, in place of one long sum for every state and action.
 */
final class MeanInterpolation {
  /** The numbers of nodes per std to try. The second is for a V that is too rough for the first. */
  static final int[] DENSITIES = {18, 40};

  /** The nodes in one polynomial, which has degree 5 and serves the middle interval. */
  private static final int STENCIL = 6;

  /** The most error allowed in E[V]/w, which is a relative error of the law. */
  private static final double TOLERANCE = 2e-8;

  /** A polynomial's error is at most this multiple of the nodes' sixth difference. */
  private static final double ERROR_PER_DIFFERENCE = 5 / 1024.0;

  /** Row k gives the coefficient of zᵏ from the values at z = −2, −1, 0, 1, 2, 3. */
  private static final double[][] COEFFICIENTS = {
    {0, 0, 1, 0, 0, 0},
    {1 / 20.0, -1 / 2.0, -1 / 3.0, 1, -1 / 4.0, 1 / 30.0},
    {-1 / 24.0, 2 / 3.0, -5 / 4.0, 2 / 3.0, -1 / 24.0, 0},
    {-1 / 24.0, -1 / 24.0, 5 / 12.0, -7 / 12.0, 7 / 24.0, -1 / 24.0},
    {1 / 24.0, -1 / 6.0, 1 / 4.0, -1 / 6.0, 1 / 24.0, 0},
    {-1 / 120.0, 1 / 24.0, -1 / 12.0, 1 / 12.0, -1 / 24.0, 1 / 120.0}
  };

  private final Bands nodes;
  private final int[][] pieces; // [u][x]: where the pair's polynomial starts
  private final double[][] offsets; // [u][x]: the pair's z

  private MeanInterpolation(
      Factor factor, int states, int actions, double low, double high, int count, int density) {
    double std = factor.stds[0];
    double step = std / density;
    double[] means = new double[count];
    double[] stds = new double[count];
    Arrays.setAll(means, i -> low + (i - 2) * step);
    Arrays.fill(stds, std);
    nodes = new Bands(factor.place, factor.axis, means, stds);
    pieces = new int[actions][states];
    offsets = new double[actions][states];
    for (int u = 0; u < actions; u++) {
      for (int x = 0; x < states; x++) {
        double position =
            (Math.max(low, Math.min(high, factor.axis.wrap(factor.means[factor.cases.of(x, u)])))
                    - low)
                / step;
        pieces[u][x] = STENCIL * (int) position;
        offsets[u][x] = position - (int) position;
      }
    }
  }

  /** The interpolations that apply to a factor and would save work, the cheapest first. */
  static List<MeanInterpolation> of(Factor factor, int states, int actions) {
    List<MeanInterpolation> found = new ArrayList<>();
    double std = factor.stds[0];
    if (std == 0) return found;
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    for (int k = 0; k < factor.means.length; k++) {
      if (factor.stds[k] != std) return found;
      low = Math.min(low, factor.axis.wrap(factor.means[k]));
      high = Math.max(high, factor.axis.wrap(factor.means[k]));
    }
    // Beyond the tails' reach, all the weight is on the axis's end and E[V] no longer changes.
    double reach = (Bands.REACH + 1) * std;
    low = Math.max(low, factor.axis.min() - reach);
    high = Math.min(high, factor.axis.max() + reach);
    for (int density : DENSITIES) {
      double count = Math.floor((high - low) / (std / density)) + STENCIL + 1;
      boolean saves = low <= high && 4 * count < (double) states * actions;
      if (saves)
        found.add(new MeanInterpolation(factor, states, actions, low, high, (int) count, density));
    }
    return found;
  }

  /** E[V], or null if V is too rough for these nodes. */
  @Nullable Expectation expectation(double[] values) {
    double[] weights = nodes.weights();
    double[] line = nodes.unroll(values);
    double[] atNodes = new double[nodes.bandOf.length];
    Parallel.ranges(
        atNodes.length,
        128,
        (from, to) -> {
          for (int k = from; k < to; k++) {
            int band = nodes.bandOf[k];
            atNodes[k] =
                Bands.dot(weights, nodes.start[band], nodes.width[band], line, nodes.first[band]);
          }
        });
    return isSmooth(atNodes) ? through(atNodes) : null;
  }

  /** The entropies, or null if the grid is too coarse beside the std for these nodes. */
  @Nullable Expectation entropies() {
    double[] ofBand = nodes.entropies();
    double[] atNodes = Arrays.stream(nodes.bandOf).mapToDouble(band -> ofBand[band]).toArray();
    return isSmooth(atNodes) ? through(atNodes) : null;
  }

  private static boolean isSmooth(double[] f) {
    for (int k = 3; k < f.length - 3; k++) {
      double sixth =
          f[k - 3] + f[k + 3] - 6 * (f[k - 2] + f[k + 2]) + 15 * (f[k - 1] + f[k + 1]) - 20 * f[k];
      if (!(ERROR_PER_DIFFERENCE * Math.abs(sixth) <= TOLERANCE)) return false;
    }
    return true;
  }

  private Expectation through(double[] atNodes) {
    double[] polynomials = new double[(atNodes.length - STENCIL + 1) * STENCIL];
    for (int piece = 0; piece + STENCIL <= atNodes.length; piece++) {
      double a = atNodes[piece], b = atNodes[piece + 1], c = atNodes[piece + 2];
      double d = atNodes[piece + 3], e = atNodes[piece + 4], f = atNodes[piece + 5];
      for (int k = 0; k < STENCIL; k++) {
        double[] w = COEFFICIENTS[k];
        polynomials[piece * STENCIL + k] =
            w[0] * a + w[1] * b + w[2] * c + w[3] * d + w[4] * e + w[5] * f;
      }
    }
    return (first, count, out) -> {
      for (int u = 0; u < pieces.length; u++)
        evaluate(polynomials, pieces[u], offsets[u], first, count, out[u]);
    };
  }

  private static void evaluate(
      double[] c, int[] pieces, double[] offsets, int first, int count, double[] out) {
    for (int i = 0; i < count; i++) {
      int k = pieces[first + i];
      double z = offsets[first + i];
      out[i] =
          c[k] + z * (c[k + 1] + z * (c[k + 2] + z * (c[k + 3] + z * (c[k + 4] + z * c[k + 5]))));
    }
  }
}
