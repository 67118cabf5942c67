package dev.formiga.control.filter;

import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.model.density.NormalDensity;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** ln p(reading | x) over a block of points. For one thread at a time. */
final class Likelihood {

  private final Space states;
  private final List<ChannelDensity> densities = new ArrayList<>();
  private final double[] slots;
  private final double[] z = new double[Points.BLOCK];
  private final int width;

  private interface ChannelDensity {
    /** Adds the log density. Unless {@code normalized}, it is taken relative to its peak. */
    void add(Points points, double[] reading, boolean normalized, double[] out);
  }

  Likelihood(Space states, Sensors sensors) {
    this.states = states;
    slots = new double[states.dimension() + 1];
    int first = 0;
    for (Sensors.Channel channel : sensors.channels()) {
      if (channel instanceof Sensors.Scalar scalar) densities.add(scalar(scalar, first));
      else if (channel instanceof Sensors.Discrete discrete)
        densities.add(discrete(discrete, first));
      else if (channel instanceof Sensors.Custom custom) densities.add(custom(custom, first));
      else densities.add(linear(new Whitener((Sensors.LinearChannel) channel, first)));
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
    for (ChannelDensity density : densities) density.add(points, reading, true, logWeights);
  }

  /** See {@link OutlierGate#misfit}. A discrete reading has none: a rare symbol is no outlier. */
  double misfit(int t, Points point, double[] reading) {
    slots[slots.length - 1] = t;
    double[] fall = {0};
    for (ChannelDensity density : densities) density.add(point, reading, false, fall);
    return -fall[0];
  }

  private ChannelDensity scalar(Sensors.Scalar sensor, int at) {
    ScalarDensity density = new ScalarDensity(sensor, states);
    return (points, reading, normalized, out) -> {
      if (!Double.isNaN(reading[at])) density.add(points, slots, reading[at], normalized, z, out);
    };
  }

  private ChannelDensity discrete(Sensors.Discrete sensor, int at) {
    double[] point = new double[states.dimension()];
    return (points, reading, normalized, out) -> {
      if (!normalized || Double.isNaN(reading[at])) return;
      for (int i = 0; i < points.count(); i++) {
        points.get(i, point);
        int state = states.nearest(point);
        out[i] += state < 0 ? Double.NaN : Math.log(sensor.probabilities(state)[(int) reading[at]]);
      }
    };
  }

  private ChannelDensity custom(Sensors.Custom sensor, int at) {
    return (points, reading, normalized, out) -> {
      if (Double.isNaN(reading[at])) return;
      int t = (int) slots[slots.length - 1];
      if (normalized) sensor.weigh(t, points, reading[at], out);
      else out[0] -= sensor.misfit(t, points, reading[at]);
    };
  }

  private ChannelDensity linear(Whitener whitener) {
    return (points, reading, normalized, out) -> {
      int n = points.count();
      whitener.whiten(reading);
      for (int j = 0; j < whitener.values.length; j++) {
        Arrays.fill(z, 0, n, whitener.values[j]);
        for (int v = 0; v < points.state.length; v++)
          Columns.affine(-whitener.rows.get(j, v), points.state[v], z, z, n);
        NormalDensity.addLogs(
            z,
            1,
            normalized
                ? -NormalDensity.LOG_ROOT_TWO_PI - whitener.logScale / whitener.values.length
                : 0,
            out,
            n);
      }
    };
  }
}
