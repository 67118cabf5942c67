package dev.formiga.control.sampling;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.internal.input.Lists;
import dev.formiga.control.internal.numerics.CategoricalSampler;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.density.SensorCircle;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.Axis;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.rng.sampling.distribution.TSampler;
import org.ejml.data.DMatrixRMaj;

/** Draws what the sensors report of a state. Threads may share one. */
public final class ReadingSampler {
  private final Plant plant;
  private final List<String> varied;
  private final List<Source> sources = new ArrayList<>();

  private interface Source {
    /** The slots are the state's variables, t, and then the varied constants. */
    void draw(double[] slots, double[] reading, Noise noise);
  }

  /** The readings of a plant's sensors. */
  public ReadingSampler(Plant plant, Sensors sensors) {
    this(plant, sensors, List.of());
  }

  /** The same for plants that each have their own values of the {@code varied} constants. */
  public ReadingSampler(Plant plant, Sensors sensors, List<String> varied) {
    this.plant = plant;
    this.varied = varied;
    int first = 0;
    for (Sensors.Channel channel : sensors.channels()) {
      if (channel instanceof Sensors.Scalar scalar) sources.add(scalar(scalar, first));
      else if (channel instanceof Sensors.Discrete discrete) sources.add(discrete(discrete, first));
      else if (channel instanceof Sensors.Custom custom) sources.add(custom(custom, first));
      else sources.add(linear((Sensors.LinearChannel) channel, first));
      first += channel.names().size();
    }
  }

  /** Writes one value for each of {@link Sensors#names}; a discrete one is its symbol's number. */
  public void draw(int t, double[] state, double[] reading, Noise noise) {
    draw(t, state, new double[0], reading, noise);
  }

  /** The same for a plant with these values of the varied constants. */
  public void draw(int t, double[] state, double[] constants, double[] reading, Noise noise) {
    int dimension = plant.states().dimension();
    double[] slots = Arrays.copyOf(state, dimension + 1 + varied.size());
    slots[dimension] = t;
    System.arraycopy(constants, 0, slots, dimension + 1, varied.size());
    for (Source source : sources) source.draw(slots, reading, noise);
  }

  private Source scalar(Sensors.Scalar sensor, int at) {
    List<String> names = Lists.plus(plant.states().variables(), "t");
    List<String> all = Stream.concat(names.stream(), varied.stream()).toList();
    NormalFormula formula = sensor.formula();
    Expression mean = formula == null ? sensor.mean() : formula.mean().bind(all, plant.scope());
    Expression std = formula == null ? sensor.std() : formula.std().bind(all, plant.scope());
    Axis circle = SensorCircle.of(plant.states(), sensor.mean()::evaluate);
    return (slots, reading, noise) -> {
      double error =
          sensor.isNormal()
              ? noise.nextGaussian()
              : TSampler.of(noise::nextLong, sensor.degrees()).sample();
      reading[at] = mean.evaluate(slots) + std.evaluate(slots) * error;
      if (circle != null) reading[at] = circle.wrap(reading[at]);
    };
  }

  private Source discrete(Sensors.Discrete sensor, int at) {
    return (slots, reading, noise) ->
        reading[at] =
            new CategoricalSampler(sensor.probabilities(plant.states().nearest(slots))).draw(noise);
  }

  private Source custom(Sensors.Custom sensor, int at) {
    return (slots, reading, noise) -> {
      int last = plant.states().dimension();
      reading[at] = sensor.draw((int) slots[last], Arrays.copyOf(slots, last), noise);
    };
  }

  private static Source linear(Sensors.LinearChannel sensor, int at) {
    DMatrixRMaj c = sensor.c().getDDRM();
    DMatrixRMaj root = MultivariateNormal.root(sensor.noise()).getDDRM();
    return (slots, reading, noise) -> {
      Arrays.fill(reading, at, at + c.numRows, 0);
      for (int j = 0; j < c.numRows; j++) {
        double error = noise.nextGaussian();
        for (int i = 0; i < c.numRows; i++) reading[at + i] += root.get(i, j) * error;
        for (int v = 0; v < c.numCols; v++) reading[at + j] += c.get(j, v) * slots[v];
      }
    };
  }
}
