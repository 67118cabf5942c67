package dev.formiga.control.filter;

import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.model.Sensors;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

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

  /** See {@link OutlierGate#misfit}. A discrete reading has none: a rare symbol is no outlier. */
  double misfit(int t, Points point, double[] reading) {
    slots[slots.length - 1] = t;
    double[] fall = {0};
    for (Term term : terms) term.add(point, reading, false, fall);
    return -fall[0];
  }

  private Term scalar(Sensors.Scalar sensor, int at) {
    ScalarDensity density = new ScalarDensity(sensor, states.dimension());
    return (points, reading, scaled, out) -> {
      if (!Double.isNaN(reading[at])) density.add(points, slots, reading[at], scaled, z, out);
    };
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
        ScalarDensity.addNormal(
            z, 1, scaled ? -LOG_ROOT_TWO_PI - white.logScale / white.values.length : 0, out, n);
      }
    };
  }
}
