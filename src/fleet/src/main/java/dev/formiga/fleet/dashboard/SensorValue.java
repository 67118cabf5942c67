package dev.formiga.fleet.dashboard;

import dev.formiga.control.model.Sensors;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.fleet.source.LatestReadings;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The newest value of one of a shared plant's sensors.
 *
 * @param variable the state variable that it reads directly, or −1
 * @param symbols the names of its values, or none if it reads a number
 * @param value NaN if it has sent none
 * @param time when the value was taken, in nanoseconds on the broadcaster's clock
 */
record SensorValue(String name, int variable, List<String> symbols, double value, long time) {
  /**
   * Each sensor's newest value among some readings, of which the oldest comes first.
   *
   * @param sensors null if the readings give the state itself
   */
  static List<SensorValue> newest(List<Reading> readings, Space states, @Nullable Sensors sensors) {
    if (sensors == null) return ofState(readings, states);
    LatestReadings latest = new LatestReadings(sensors);
    readings.forEach(latest::put);
    List<String> names = sensors.names();
    List<List<String>> symbols = sensors.symbols();
    return IntStream.range(0, names.size())
        .mapToObj(
            i ->
                new SensorValue(
                    names.get(i),
                    sensors.measured(i),
                    symbols.get(i),
                    latest.newest(i),
                    latest.arrived(i)))
        .toList();
  }

  private static List<SensorValue> ofState(List<Reading> readings, Space states) {
    List<String> names = states.variables();
    List<SensorValue> values = new ArrayList<>();
    for (int v = 0; v < names.size(); v++)
      values.add(new SensorValue(names.get(v), v, List.of(), Double.NaN, 0));
    double[] point = new double[names.size()];
    for (Reading reading : readings) {
      if (!reading.locate(states, point)) continue;
      for (int v = 0; v < point.length; v++) {
        if (!Double.isNaN(point[v]))
          values.set(
              v,
              new SensorValue(
                  names.get(v), v, List.of(), states.wrap(v, point[v]), reading.time()));
      }
    }
    return values;
  }

  boolean exists() {
    return !Double.isNaN(value);
  }

  boolean isFresh(RunMoment moment) {
    return exists() && moment.isFresh(time);
  }
}
