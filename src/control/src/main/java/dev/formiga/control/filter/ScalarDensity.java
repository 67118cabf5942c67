package dev.formiga.control.filter;

import dev.formiga.control.dynamics.Points;
import dev.formiga.control.expr.ColumnExpression;
import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.model.density.NormalDensity;
import dev.formiga.control.model.density.SensorCircle;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Operator;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.util.Optional;
import org.apache.commons.statistics.distribution.TDistribution;
import org.jspecify.annotations.Nullable;

/**
 * The log density of y = mean + std·e over a block of points. With z = (y − mean)/std it falls from
 * its peak by z²/2, or for Student's t by (ν + 1)/2 · ln(1 + z²/ν). For one thread at a time.
 */
final class ScalarDensity {
  private final double degrees;
  private final double logPeak;
  private final ColumnExpression mean;
  private final ColumnExpression logStd;
  private final ColumnExpression inverseStd;
  private final boolean exponential;

  /** The circle of the readings, round which y − mean goes the short way; null on a line. */
  private final @Nullable Axis circle;

  ScalarDensity(Sensors.Scalar sensor, Space states) {
    int variables = states.dimension();
    circle = SensorCircle.of(states, sensor.mean()::evaluate);
    Expression std = sensor.std();
    Optional<Expression> exponent = exponent(std);
    degrees = sensor.degrees();
    logPeak =
        sensor.isNormal()
            ? -NormalDensity.LOG_ROOT_TWO_PI
            : TDistribution.of(degrees).logDensity(0);
    mean = new ColumnExpression(sensor.mean(), variables);
    logStd =
        new ColumnExpression(exponent.orElse(new Expression.Unary(Operator.LOG, std)), variables);
    inverseStd =
        new ColumnExpression(
            new Expression.Binary(Operator.DIVIDE, new Expression.Constant(1), std), variables);
    exponential = exponent.isPresent();
  }

  /** The a of a std written as c·exp(a), which then needs neither a logarithm nor a division. */
  private static Optional<Expression> exponent(Expression e) {
    if (e instanceof Expression.Unary unary && unary.operator() == Operator.EXP)
      return Optional.of(unary.argument());
    if (e instanceof Expression.Binary product
        && product.operator() == Operator.MULTIPLY
        && product.left() instanceof Expression.Constant c
        && c.value() > 0) {
      return exponent(product.right())
          .map(
              a ->
                  new Expression.Binary(
                      Operator.ADD, a, new Expression.Constant(Math.log(c.value()))));
    }
    return Optional.empty();
  }

  /** Adds the log density. Unless {@code normalized}, it is taken relative to its peak. */
  void add(Points points, double[] slots, double y, boolean normalized, double[] z, double[] out) {
    int n = points.count();
    double level = normalized ? logPeak : 0;
    if (logStd.isCommon()) {
      Columns.affine(-1, mean.evaluate(points.state, slots, n), y, z, n);
      for (int i = 0; circle != null && i < n; i++) z[i] = circle.difference(z[i], 0);
      addFromPeak(
          z, inverseStd.common(slots), normalized ? level - logStd.common(slots) : 0, out, n);
      return;
    }
    double[] logs = logStd.evaluate(points.state, slots, n);
    if (normalized) Columns.affine(-1, logs, out, out, n);
    if (exponential) Columns.exp(-1, logs, z, n);
    double[] inverse = exponential ? z : inverseStd.evaluate(points.state, slots, n);
    if (circle != null) {
      double[] means = mean.evaluate(points.state, slots, n);
      for (int i = 0; i < n; i++) z[i] = inverse[i] * circle.difference(y, means[i]);
      addFromPeak(z, 1, level, out, n);
    } else if (mean.isCommon()) {
      addFromPeak(inverse, y - mean.common(slots), level, out, n);
    } else {
      timesError(inverse, y, mean.evaluate(points.state, slots, n), z, n);
      addFromPeak(z, 1, level, out, n);
    }
  }

  private static void timesError(double[] a, double y, double[] mean, double[] out, int n) {
    for (int i = 0; i < n; i++) out[i] = a[i] * (y - mean[i]);
  }

  /** Adds the log density at z = scale·a, given that it is {@code level} at z = 0. */
  private void addFromPeak(double[] a, double scale, double level, double[] out, int n) {
    if (degrees == Double.POSITIVE_INFINITY) NormalDensity.addLogs(a, scale, level, out, n);
    else addStudent(a, scale, degrees, level, out, n);
  }

  private static void addStudent(
      double[] a, double scale, double nu, double level, double[] out, int n) {
    double inverse = 1 / nu;
    for (int i = 0; i < n; i++) {
      double z = scale * a[i];
      out[i] += level - (nu + 1) / 2 * Math.log(1 + z * z * inverse);
    }
  }
}
