package dev.formiga.control.model;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.NormalFunction;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Lists;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.runtime.expr.Expression;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.ejml.dense.row.MatrixFeatures_DDRM;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;

/**
 * A scenario's {@code sensor}: what is measured of the state. A <i>reading</i> has one number for
 * each of {@link #names}, NaN where it is missing. Channels are independent given the state.
 */
public record Sensors(List<Channel> channels) {
  /** One entry of {@code sensor}. */
  public sealed interface Channel {
    /** The names of the values that it reports. */
    List<String> names();

    /** This sensor on a plant that has other values for its constants. */
    default Channel withConstantsOf(Plant plant) {
      return this;
    }
  }

  /**
   * y = mean + std·e. The expressions' slots are the state's variables, then t.
   *
   * @param formula what the expressions were bound from, or null if they name no constant
   * @param degrees of Student's t for e; +∞ for a normal
   */
  public record Scalar(
      List<String> names,
      Expression mean,
      Expression std,
      @Nullable NormalFormula formula,
      double degrees)
      implements Channel {
    /** Binds a sensor's expressions to a plant, and refuses values that no sensor can have. */
    public static Scalar of(String name, NormalFormula formula, double degrees, Plant plant) {
      List<String> slots = Lists.plus(plant.states().variables(), "t");
      Expression mean = formula.mean().bind(slots, plant.scope());
      Expression std = formula.std().bind(slots, plant.scope());
      if (mean instanceof Expression.Constant fixed)
        Checks.finite(formula.mean().location(), fixed.value());
      if (std instanceof Expression.Constant fixed
          && !(fixed.value() > 0 && Double.isFinite(fixed.value()))) {
        Location at = formula.std().location();
        throw at.error(
            at.path() + " is " + Numbers.show(fixed.value()), "Give the sensor's error, above 0");
      }
      return new Scalar(List.of(name), mean, std, formula, degrees);
    }

    @Override
    public Channel withConstantsOf(Plant plant) {
      return formula == null ? this : of(names.get(0), formula, degrees, plant);
    }

    /** Whether the error is normal. */
    public boolean isNormal() {
      return degrees == Double.POSITIVE_INFINITY;
    }
  }

  /**
   * One of some symbols, which a reading gives by its number.
   *
   * @param table a row for each state, with the probability of each symbol
   */
  public record Discrete(List<String> names, List<String> symbols, List<double[]> table)
      implements Channel {
    /** The probability of each symbol in a state. The array is shared: do not change it. */
    public double[] probabilities(int state) {
      return table.get(state);
    }
  }

  /** y = C x + e, with e ~ Normal(0, noise). */
  public record LinearChannel(List<String> names, SimpleMatrix c, SimpleMatrix noise)
      implements Channel {
    /** Checks that C has a row for each name, and that every reading has an error of its own. */
    public static LinearChannel of(
        List<String> names, double[][] c, double[][] noise, Plant plant, Location at) {
      Checks.shape(at.near("C"), c, names.size(), plant.states().dimension());
      SimpleMatrix covariance =
          MultivariateNormal.covariance(noise, names.size(), at.near("noise"));
      if (MatrixFeatures_DDRM.isPositiveDefinite(covariance.getDDRM()))
        return new LinearChannel(names, new SimpleMatrix(c), covariance);
      throw at.near("noise")
          .error(
              at.path() + ".noise is not positive definite",
              "Give every reading some error of its own");
    }
  }

  /**
   * A sensor of one value whose distribution is the user's own code. {@link #normal} makes one from
   * a mean and a std. Several threads call it at once.
   */
  public non-sealed interface Custom extends Channel {
    /** The name of the value that it reports. */
    String name();

    @Override
    default List<String> names() {
      return List.of(name());
    }

    /** Draws what it reports of a state at step t. */
    double draw(int t, double[] state, Noise noise);

    /** Adds ln p(value | x) to each point's log weight. */
    void weigh(int t, Points points, double value, double[] logWeights);

    /** How much worse than a perfect fit the only point in a block explains a value, in nats. */
    default double misfit(int t, Points point, double value) {
      double[] log = {0};
      weigh(t, point, value, log);
      return -log[0];
    }

    /**
     * Its mean, as a function of the state's variables followed by t. A broadcaster needs this to
     * notice that the sensor has frozen.
     */
    default Optional<ToDoubleFunction<double[]>> mean() {
      return Optional.empty();
    }
  }

  /**
   * A sensor with normal errors, whose mean and std are Java code.
   *
   * @param inputs what the function reads: state variables of the plant, and "t"
   */
  public static Custom normal(
      Plant plant, String name, List<String> inputs, NormalFunction function) {
    return new FunctionSensor(plant.states(), name, inputs, function);
  }

  /** These sensors and one more, whose readings must have names of their own. */
  public Sensors with(Channel channel, Location at) {
    Set<String> taken = new HashSet<>(names());
    for (String name : channel.names()) {
      if (!taken.add(name))
        throw at.error("two readings are named " + Names.quote(name), "Rename one");
    }
    Limits.require(at.place(), taken.size(), Limits.VARIABLES, "sensors", "Use fewer");
    return new Sensors(Lists.plus(channels, channel));
  }

  /** Whether a sensor's expressions name something, directly or through other names. */
  @SuppressWarnings("exports") // Only Formiga's own modules have a scope.
  public boolean use(String name, Scope scope) {
    for (Channel channel : channels) {
      NormalFormula formula = channel instanceof Scalar scalar ? scalar.formula() : null;
      if (formula != null && formula.uses(name, scope)) return true;
    }
    return false;
  }

  /** These sensors on a plant that has the same states, and other values for its constants. */
  public Sensors withConstantsOf(Plant plant) {
    return new Sensors(channels.stream().map(channel -> channel.withConstantsOf(plant)).toList());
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
    if (!(channel instanceof LinearChannel linear)) return -1;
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
