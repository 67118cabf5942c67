package dev.formiga.fleet.source;

import dev.formiga.control.model.Sensors;
import dev.formiga.fleet.payload.Reading;
import java.util.Arrays;
import java.util.List;

/** Each sensor's newest value. A filter gets each value once, however the messages are split. */
public final class LatestReadings {
  private final List<String> names;
  private final List<List<String>> symbols;
  private final double[] newest;
  private final long[] arrived;
  private final boolean[] waiting;
  private final double[] taken;

  /** When each sensor's last accepted value arrived. */
  private final long[] accepted;

  /** Begins with no value of any sensor. */
  public LatestReadings(Sensors sensors) {
    names = sensors.names();
    symbols = sensors.symbols();
    newest = new double[names.size()];
    arrived = new long[newest.length];
    waiting = new boolean[newest.length];
    taken = new double[newest.length];
    accepted = new long[newest.length];
    Arrays.fill(newest, Double.NaN);
    Arrays.fill(accepted, Long.MIN_VALUE);
  }

  /** Returns whether the message has a value for any sensor. */
  public boolean put(Reading reading) {
    boolean any = false;
    for (int i = 0; i < newest.length; i++) {
      double value = value(reading, i);
      if (!Double.isFinite(value)) continue;
      newest[i] = value;
      arrived[i] = reading.time();
      waiting[i] = true;
      any = true;
    }
    return any;
  }

  private double value(Reading reading, int i) {
    if (symbols.get(i).isEmpty()) return reading.number(names.get(i));
    String name = reading.name(names.get(i));
    int symbol = name == null ? -1 : Sensors.symbol(symbols.get(i), name);
    return symbol < 0 ? Double.NaN : symbol;
  }

  /** Whether some value has not been taken yet, and is not stale. */
  boolean hasNewValue(long staleBefore) {
    for (int i = 0; i < newest.length; i++) {
      if (waiting[i] && arrived[i] >= staleBefore) return true;
    }
    return false;
  }

  /** Takes the values that are new and not stale, with NaN for the rest. The array is reused. */
  double[] take(long staleBefore) {
    for (int i = 0; i < taken.length; i++)
      taken[i] = waiting[i] && arrived[i] >= staleBefore ? newest[i] : Double.NaN;
    Arrays.fill(waiting, false);
    return taken;
  }

  /** Notes that the values last taken are now part of the belief. */
  void accept() {
    for (int i = 0; i < taken.length; i++) {
      if (!Double.isNaN(taken[i])) accepted[i] = arrived[i];
    }
  }

  /** Whether some sensor has an accepted value that is not stale. */
  boolean isAnyFresh(long staleBefore) {
    for (long time : accepted) {
      if (time >= staleBefore) return true;
    }
    return false;
  }

  /** When the accepted value of the sensor that has been silent longest arrived. */
  long oldest() {
    long oldest = Long.MAX_VALUE;
    for (long time : accepted) oldest = Math.min(oldest, time);
    return oldest;
  }

  /** Whether another takes the same values from a message, in the same order. */
  boolean readsLike(LatestReadings other) {
    return names.equals(other.names) && symbols.equals(other.symbols);
  }

  int size() {
    return newest.length;
  }

  /** A sensor's newest value, or NaN if it has sent none. */
  public double newest(int sensor) {
    return newest[sensor];
  }

  /** When a sensor's newest value arrived. */
  public long arrived(int sensor) {
    return arrived[sensor];
  }
}
