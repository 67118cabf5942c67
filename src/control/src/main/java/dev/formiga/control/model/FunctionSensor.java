package dev.formiga.control.model;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.NormalFunction;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.input.Lists;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.density.NormalColumns;
import dev.formiga.control.model.density.NormalDensity;
import dev.formiga.control.model.density.SensorCircle;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Implements {@link Sensors#normal}. */
final class FunctionSensor implements Sensors.Custom {
  private final String name;
  private final int dimension;
  private final @Nullable Axis circle;
  private final Supplier<NormalColumns> evaluators;

  FunctionSensor(Space states, String name, List<String> inputs, NormalFunction function) {
    this.name = name;
    dimension = states.dimension();
    List<String> slots = Lists.plus(states.variables(), "t");
    List<String> names = List.copyOf(inputs);
    Location location = Location.inCode("sensor." + name);
    evaluators = () -> new NormalColumns(location, function, names, slots, Map.of());
    var unused = evaluators.get(); // This refuses unknown inputs at once.
    circle = SensorCircle.of(states, at -> evaluate(at).mean()[0]);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public double draw(int t, double[] state, Noise noise) {
    double[] slots = Arrays.copyOf(state, dimension + 1);
    slots[dimension] = t;
    NormalColumns normal = evaluate(slots);
    double value = normal.mean()[0] + normal.std()[0] * noise.nextGaussian();
    return circle == null ? value : circle.wrap(value);
  }

  @Override
  public void weigh(int t, Points points, double value, double[] logWeights) {
    NormalColumns normal = evaluate(t, points);
    double[] mean = normal.mean();
    double[] std = normal.std();
    // Most sensors have one std for all points, and its logarithm is the slowest part.
    double lastStd = Double.NaN;
    double logPeak = Double.NaN;
    for (int i = 0; i < points.count(); i++) {
      if (std[i] != lastStd) {
        lastStd = std[i];
        logPeak = lastStd > 0 ? NormalDensity.log(0, lastStd * lastStd) : Double.NaN;
      }
      double z = error(value, mean[i]) / lastStd;
      logWeights[i] += logPeak - z * z / 2;
    }
  }

  @Override
  public double misfit(int t, Points point, double value) {
    NormalColumns normal = evaluate(t, point);
    double z = error(value, normal.mean()[0]) / normal.std()[0];
    return z * z / 2;
  }

  @Override
  public Optional<ToDoubleFunction<double[]>> mean() {
    return Optional.of(slots -> evaluate(slots).mean()[0]);
  }

  private double error(double value, double mean) {
    return circle == null ? value - mean : circle.difference(value, mean);
  }

  private NormalColumns evaluate(double[] slots) {
    NormalColumns normal = evaluators.get();
    normal.evaluate(new double[][] {slots}, 1);
    return normal;
  }

  private NormalColumns evaluate(int t, Points points) {
    double[] common = new double[dimension + 1];
    common[dimension] = t;
    NormalColumns normal = evaluators.get();
    normal.evaluate(points.state, dimension, common, points.count());
    return normal;
  }
}
