package dev.formiga.control.solve.moments;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.density.MultivariateNormal;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.numbers.gamma.Erfc;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.simple.SimpleMatrix;

/**
 * The states of a class of agents, or their states and then the actions that they draw, as one
 * normal vector. An agent clamps each draw v to its range, and takes the result u. With α as the
 * chance that v is within the range, Cov(z, u) = α·Cov(z, v) for any other entry z.
 */
final class ClampedNormal {
  /** A limit that is this many stds away is as good as none. */
  private static final double FAR = 40;

  private static final double ROOT_2 = Math.sqrt(2);

  /** The vector before its actions are clamped. */
  final MultivariateNormal drawn;

  /** The mean and the covariance afterwards. */
  final MultivariateNormal clamped;

  /** α for each entry, which is 1 for one that is never clamped. */
  final double[] inside;

  /** The entries that are clamped. */
  private final List<Clamp> clamps = new ArrayList<>();

  /**
   * The derivatives of one entry's α and of its clamped variance. A slope is by the draw's mean,
   * and a curvature is twice the derivative by the draw's variance.
   */
  private record Clamp(
      int entry,
      double insideSlope,
      double insideCurvature,
      double varianceSlope,
      double varianceCurvature) {}

  ClampedNormal(MultivariateNormal drawn, Variables variables) {
    this.drawn = drawn;
    int size = drawn.mean().getNumRows();
    inside = Vectors.filled(size, 1);
    clamped = new MultivariateNormal(drawn.mean().copy(), drawn.covariance().copy());
    for (int j = 0; j < size; j++) {
      if (variables.isClamped(j)) clamp(j, variables.low(j), variables.high(j));
    }
  }

  /** With a and b as the limits in stds from the mean, c is a standard normal clamped to them. */
  private void clamp(int j, double low, double high) {
    double mean = drawn.mean().get(j);
    double std = Math.sqrt(drawn.covariance().get(j, j));
    double a = Math.max((low - mean) / std, Math.min((high - mean) / std, 0) - FAR);
    double b = Math.min((high - mean) / std, Math.max(a, 0) + FAR);
    double below = Erfc.value(-a / ROOT_2) / 2;
    double above = Erfc.value(b / ROOT_2) / 2;
    double atA = density(a);
    double atB = density(b);
    double alpha = Math.max(0, 1 - below - above);
    double meanOfC = a * below + b * above + atA - atB;
    double squareOfC = a * a * below + b * b * above + alpha + a * atA - b * atB;

    inside[j] = alpha;
    clamped.mean().set(j, mean + std * meanOfC);
    SimpleMatrix covariance = clamped.covariance();
    for (int i = 0; i < inside.length; i++) {
      covariance.set(i, j, alpha * covariance.get(i, j));
      covariance.set(j, i, covariance.get(i, j));
    }
    covariance.set(j, j, std * std * Math.max(alpha * alpha, squareOfC - meanOfC * meanOfC));
    clamps.add(
        new Clamp(
            j,
            (atA - atB) / std,
            (a * atA - b * atB) / (std * std),
            2 * std * (atA - atB - alpha * meanOfC),
            2 * (alpha + (a - meanOfC) * atA - (b - meanOfC) * atB)));
  }

  private static double density(double z) {
    return Math.exp(-z * z / 2) / Math.sqrt(2 * Math.PI);
  }

  /** Turns derivatives by the {@link #clamped} moments into derivatives by the drawn ones. */
  Expansion beforeClamping(Expansion after) {
    if (clamps.isEmpty()) return after;
    SimpleMatrix slope = after.slope().copy();
    SimpleMatrix curvature = withChances(withChances(after.curvature()).transpose());
    for (Clamp clamp : clamps) {
      int j = clamp.entry;
      double own = after.curvature().get(j, j) / 2;
      double cross = 0;
      for (int i = 0; i < inside.length; i++) {
        if (i != j) cross += after.curvature().get(i, j) * inside[i] * drawn.covariance().get(i, j);
      }
      double pull = after.slope().get(j);
      slope.set(j, pull * inside[j] + cross * clamp.insideSlope + own * clamp.varianceSlope);
      curvature.set(
          j,
          j,
          pull * clamp.insideSlope + cross * clamp.insideCurvature + own * clamp.varianceCurvature);
    }
    return new Expansion(after.value(), slope, curvature);
  }

  /** What clamping adds to a curvature, beyond scaling its rows and columns by α. */
  SimpleMatrix curvatureOfClamping(Expansion after) {
    SimpleMatrix whole = beforeClamping(after).curvature();
    SimpleMatrix added = whole.createLike();
    for (Clamp clamp : clamps) {
      int j = clamp.entry;
      added.set(j, j, whole.get(j, j) - inside[j] * inside[j] * after.curvature().get(j, j));
    }
    return added;
  }

  /** A matrix with each column multiplied by its entry's α. */
  SimpleMatrix withChances(SimpleMatrix matrix) {
    SimpleMatrix scaled = matrix.copy();
    CommonOps_DDRM.multCols(scaled.getDDRM(), inside);
    return scaled;
  }
}
