package dev.formiga.control.sampling;

import dev.formiga.control.dynamics.Noise;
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
import org.apache.commons.rng.sampling.distribution.TSampler;
import org.ejml.data.DMatrixRMaj;

/** Draws what the sensors report of a state. Threads may share one. */
public final class ReadingSampler {
  private final Plant plant;
  private final List<Source> sources = new ArrayList<>();

  private interface Source {
    /** The slots are the state's variables, then t. */
    void draw(double[] slots, double[] reading, Noise noise);
  }

  /** The readings of a plant's sensors. */
  public ReadingSampler(Plant plant, Sensors sensors) {
    this.plant = plant;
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
    double[] slots = Arrays.copyOf(state, plant.states().dimension() + 1);
    slots[slots.length - 1] = t;
    for (Source source : sources) source.draw(slots, reading, noise);
  }

  private Source scalar(Sensors.Scalar sensor, int at) {
    Expression mean = sensor.mean();
    Expression std = sensor.std();
    Axis circle = SensorCircle.of(plant.states(), mean::evaluate);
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

  private static Source custom(Sensors.Custom sensor, int at) {
    return (slots, reading, noise) -> {
      int last = slots.length - 1;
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
