package dev.formiga.control.filter;

import dev.formiga.control.dynamics.ColumnExpression;
import dev.formiga.control.dynamics.Columns;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.scenario.Sensors;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Operator;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.statistics.distribution.TDistribution;

/** ln p(reading | x) over a block of points. For one thread at a time. */
final class Likelihood {
  /** ln √(2π). */
  static final double LOG_ROOT_TWO_PI = 0.5 * Math.log(2 * Math.PI);

  private final Space states;
  private final List<Term> terms = new ArrayList<>();
  private final double[] slots;
  private final double[] z = new double[Points.BLOCK];
  private final int width;

  private interface Term {
    /** Adds the log density; or, unless {@code scaled}, its fall from the peak. */
    void add(Points points, double[] reading, boolean scaled, double[] out);
  }

  Likelihood(Space states, Sensors sensors) {
    this.states = states;
    slots = new double[states.dimension() + 1];
    int first = 0;
    for (Sensors.Channel channel : sensors.channels()) {
      if (channel instanceof Sensors.Scalar scalar) terms.add(scalar(scalar, first));
      else if (channel instanceof Sensors.Discrete discrete) terms.add(discrete(discrete, first));
      else terms.add(linear(new Whitener((Sensors.Linear) channel, first)));
      first += channel.names().size();
    }
    width = first;
  }

  static void requireWidth(double[] reading, int width) {
    if (reading.length != width)
      throw new IllegalArgumentException(
          "a reading has " + width + " values, not " + reading.length);
  }

  void add(int t, Points points, double[] reading, double[] logWeights) {
    requireWidth(reading, width);
    slots[slots.length - 1] = t;
    for (Term term : terms) term.add(points, reading, true, logWeights);
  }

  /** See {@link Gate#misfit}. A discrete reading has none: a rare symbol is no outlier. */
  double misfit(int t, Points point, double[] reading) {
    slots[slots.length - 1] = t;
    double[] fall = {0};
    for (Term term : terms) term.add(point, reading, false, fall);
    return -fall[0];
  }

  /** With z = (y − mean)/std: −z²/2, or −(ν + 1)/2 · ln(1 + z²/ν); plus ln peak − ln std. */
  private Term scalar(Sensors.Scalar sensor, int at) {
    ColumnExpression mean = new ColumnExpression(sensor.mean(), states.dimension());
    ColumnExpression std = new ColumnExpression(sensor.std(), states.dimension());
    ColumnExpression logStd = new ColumnExpression(logOf(sensor.std()), states.dimension());
    double nu = sensor.degrees();
    double logPeak = sensor.isNormal() ? -LOG_ROOT_TWO_PI : TDistribution.of(nu).logDensity(0);
    return (points, reading, scaled, out) -> {
      if (Double.isNaN(reading[at])) return;
      int n = points.count();
      if (mean.isCommon()) Arrays.fill(z, 0, n, reading[at] - mean.common(slots));
      else Columns.affine(-1, mean.evaluate(points.state, slots, n), reading[at], z, n);
      if (std.isCommon()) Columns.affine(1 / std.common(slots), z, 0, z, n);
      else Columns.divide(z, std.evaluate(points.state, slots, n), z, n);
      double level = !scaled ? 0 : logStd.isCommon() ? logPeak - logStd.common(slots) : logPeak;
      if (sensor.isNormal()) addNormal(z, level, out, n);
      else addStudent(z, nu, level, out, n);
      if (scaled && !logStd.isCommon())
        Columns.affine(-1, logStd.evaluate(points.state, slots, n), out, out, n);
    };
  }

  private static void addNormal(double[] z, double level, double[] out, int n) {
    for (int i = 0; i < n; i++) out[i] += level - 0.5 * z[i] * z[i];
  }

  private static void addStudent(double[] z, double nu, double level, double[] out, int n) {
    for (int i = 0; i < n; i++) out[i] += level - (nu + 1) / 2 * Math.log(1 + z[i] * z[i] / nu);
  }

  /** A logarithm is the slowest step of a weight, and of c·exp(a) it is not needed. */
  private static Expression logOf(Expression e) {
    if (e instanceof Expression.Unary unary && unary.operator() == Operator.EXP)
      return unary.argument();
    if (e instanceof Expression.Binary product
        && product.operator() == Operator.MULTIPLY
        && product.left() instanceof Expression.Constant c
        && c.value() > 0) {
      return new Expression.Binary(
          Operator.ADD, logOf(product.right()), new Expression.Constant(Math.log(c.value())));
    }
    return new Expression.Unary(Operator.LOG, e);
  }

  private Term discrete(Sensors.Discrete sensor, int at) {
    double[] point = new double[states.dimension()];
    return (points, reading, scaled, out) -> {
      if (!scaled || Double.isNaN(reading[at])) return;
      for (int i = 0; i < points.count(); i++) {
        points.get(i, point);
        int state = states.nearest(point);
        out[i] += state < 0 ? Double.NaN : Math.log(sensor.chances(state)[(int) reading[at]]);
      }
    };
  }

  private Term linear(Whitener white) {
    return (points, reading, scaled, out) -> {
      int n = points.count();
      white.take(reading);
      for (int j = 0; j < white.values.length; j++) {
        Arrays.fill(z, 0, n, white.values[j]);
        for (int v = 0; v < points.state.length; v++)
          Columns.affine(-white.rows.get(j, v), points.state[v], z, z, n);
        addNormal(z, scaled ? -LOG_ROOT_TWO_PI - white.logScale / white.values.length : 0, out, n);
      }
    };
  }
}
