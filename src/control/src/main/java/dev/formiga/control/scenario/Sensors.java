package dev.formiga.control.scenario;

import dev.formiga.control.io.Node;
import dev.formiga.control.plant.Plant;
import dev.formiga.runtime.expr.Expression;
import java.util.List;
import org.ejml.simple.SimpleMatrix;

/**
 * A scenario's {@code sensor}: what is measured of the state. A <i>reading</i> has one number for
 * each of {@link #names}, NaN where it is missing. Channels are independent given the state.
 */
public record Sensors(List<Channel> channels) {
  /** One entry of {@code sensor}. */
  public sealed interface Channel {
    /** Where it stands in the scenario. */
    Node node();

    /** The names of the values that it reports. */
    List<String> names();
  }

  /**
   * y = mean + std·e. The expressions' slots are the state's variables, then t.
   *
   * @param degrees of Student's t for e; +∞ for a normal
   */
  public record Scalar(
      Node node, List<String> names, Expression mean, Expression std, double degrees)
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
  public record Discrete(Node node, List<String> names, List<String> symbols, List<double[]> table)
      implements Channel {
    /** The chance of each symbol in a state. The array is shared: do not change it. */
    public double[] chances(int state) {
      return table.get(state);
    }
  }

  /** y = C x + e, with e ~ Normal(0, noise). */
  public record Linear(Node node, List<String> names, SimpleMatrix c, SimpleMatrix noise)
      implements Channel {}

  static Sensors read(Node node, Plant plant) {
    return new Sensors(new SensorReader(plant).read(node));
  }

  /** The names of a reading's values, in order. */
  public List<String> names() {
    return channels.stream().flatMap(channel -> channel.names().stream()).toList();
  }

  /** The symbols of the value at an index of {@link #names}, or none if it is a number. */
  public List<String> symbols(int index) {
    int end = 0;
    for (Channel channel : channels) {
      end += channel.names().size();
      if (index < end) return channel instanceof Discrete discrete ? discrete.symbols() : List.of();
    }
    throw new IndexOutOfBoundsException(index);
  }
}
