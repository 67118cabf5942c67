package dev.formiga.fleet.source;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.model.density.SensorCircle;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A number in the readings that measures something continuous.
 *
 * @param mean its value without the sensor's error, from the state's variables and then t
 * @param variable the state variable that it reads directly, or −1
 * @param circle the circle of its values, or null if they lie on a line
 * @param hasError whether the model gives the sensor an error of its own
 */
record Measurement(
    String name,
    ToDoubleFunction<double[]> mean,
    int variable,
    @Nullable Axis circle,
    boolean hasError) {
  /** The measurements that the sensors make. With no sensors, the state itself is read exactly. */
  static List<Measurement> of(Space states, boolean[] discrete, @Nullable Sensors sensors) {
    int[] continuous = IntStream.range(0, states.dimension()).filter(v -> !discrete[v]).toArray();
    List<Measurement> all = new ArrayList<>();
    if (sensors == null || continuous.length == 0) {
      for (int v : continuous)
        all.add(
            new Measurement(
                states.variables().get(v), slots -> slots[v], v, states.circle(v), false));
      return all;
    }
    for (Sensors.Channel channel : sensors.channels()) {
      for (String name : channel.names()) {
        int variable = sensors.measured(sensors.names().indexOf(name));
        if (variable >= 0 && discrete[variable]) continue;
        if (channel instanceof Sensors.Scalar scalar) {
          all.add(ofSensor(states, name, scalar.mean()::evaluate, variable));
        } else if (channel instanceof Sensors.Custom custom) {
          custom.mean().ifPresent(mean -> all.add(ofSensor(states, name, mean, variable)));
        } else if (channel instanceof Sensors.LinearChannel linear) {
          double[] row = linear.c().getRow(linear.names().indexOf(name)).getDDRM().data;
          all.add(
              new Measurement(
                  name, slots -> Vectors.dot(row, slots, row.length), variable, null, true));
        }
      }
    }
    return all;
  }

  private static Measurement ofSensor(
      Space states, String name, ToDoubleFunction<double[]> mean, int variable) {
    return new Measurement(name, mean, variable, SensorCircle.of(states, mean), true);
  }
}
