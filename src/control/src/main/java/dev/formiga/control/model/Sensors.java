package dev.formiga.control.model;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.yaml.Node;
import dev.formiga.control.yaml.SensorReader;
import dev.formiga.runtime.expr.Expression;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;

/**
 * A scenario's {@code sensor}: what is measured of the state. A <i>reading</i> has one number for
 * each of {@link #names}, NaN where it is missing. Channels are independent given the state.
 */
public record Sensors(List<Channel> channels) {
  /** One entry of {@code sensor}. */
  public sealed interface Channel {
    /** The names of the values that it reports. */
    List<String> names();
  }

  /**
   * y = mean + std·e. The expressions' slots are the state's variables, then t.
   *
   * @param degrees of Student's t for e; +∞ for a normal
   */
  public record Scalar(List<String> names, Expression mean, Expression std, double degrees)
      implements Channel {
    /** Whether the error is normal. */
    public boolean isNormal() {
      return degrees == Double.POSITIVE_INFINITY;
    }
  }

  /**
   * One of some symbols, which a reading gives by its number.
   *
   * @param table a row for each state, with the chance of each symbol
   */
  public record Discrete(List<String> names, List<String> symbols, List<double[]> table)
      implements Channel {
    /** The chance of each symbol in a state. The array is shared: do not change it. */
    public double[] chances(int state) {
      return table.get(state);
    }
  }

  /** y = C x + e, with e ~ Normal(0, noise). */
  public record Linear(List<String> names, SimpleMatrix c, SimpleMatrix noise) implements Channel {}

  public static Sensors read(Node node, Plant plant) {
    return new Sensors(new SensorReader(plant).read(node));
  }

  /** The names of a reading's values, in order. */
  public List<String> names() {
    return channels.stream().flatMap(channel -> channel.names().stream()).toList();
  }

  /** For each of {@link #names}, its symbols, or none if it is a number. */
  public List<List<String>> symbols() {
    return names().stream()
        .map(
            name ->
                channelOf(name) instanceof Discrete discrete
                    ? discrete.symbols()
                    : List.<String>of())
        .toList();
  }

  /** The state variable that the value at an index reads directly, but for its error; or −1. */
  public int measured(int index) {
    String name = names().get(index);
    Channel channel = channelOf(name);
    if (channel instanceof Scalar scalar && scalar.mean() instanceof Expression.Variable variable) {
      return variable.name().equals("t") ? -1 : variable.slot();
    }
    if (!(channel instanceof Linear linear)) return -1;
    double[] row = linear.c().getRow(linear.names().indexOf(name)).getDDRM().data;
    int[] used = IntStream.range(0, row.length).filter(v -> row[v] != 0).toArray();
    return used.length == 1 && row[used[0]] == 1 ? used[0] : -1;
  }

  /** A reading as sensors publish it: a number or a symbol under each name that has a value. */
  public Map<String, Object> message(double[] reading) {
    Map<String, Object> message = new LinkedHashMap<>();
    int i = 0;
    for (Channel channel : channels) {
      for (String name : channel.names()) {
        double value = reading[i++];
        if (Double.isFinite(value))
          message.put(
              name, channel instanceof Discrete d ? d.symbols().get((int) value) : (Object) value);
      }
    }
    return message;
  }

  private Channel channelOf(String name) {
    return channels.stream()
        .filter(channel -> channel.names().contains(name))
        .findFirst()
        .orElseThrow();
  }

  /** The number of a symbol, or −1. A numeral matches by value, so 1.0 is the symbol 1. */
  public static int symbol(List<String> symbols, String text) {
    int exact = symbols.indexOf(text);
    double number = Numbers.parse(text);
    for (int i = 0; exact < 0 && i < symbols.size(); i++) {
      if (Numbers.parse(symbols.get(i)) == number) return i;
    }
    return exact;
  }
}
