package dev.formiga.control.model.plants.equations;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.NormalFunction;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.Combinations;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.density.NormalColumns;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** A next value whose mean and std are computed by the user's code. */
final class FunctionValue extends NextValue {
  /** Code cannot be inspected, so it is tried at the grid's points, or at this many of them. */
  private static final int MAX_PROBES = 1 << 16;

  private final Location location;
  private final List<String> inputs;
  private final NormalFunction function;

  FunctionValue(String variable, List<String> inputs, NormalFunction function, boolean rate) {
    super(rate);
    this.location = Location.inCode("plant.next." + variable);
    this.inputs = List.copyOf(inputs);
    this.function = function;
  }

  @Override
  Evaluator evaluator(List<String> slots, Scope scope, int columnSlots) {
    NormalColumns normal = new NormalColumns(location, function, inputs, slots, scope.constants());
    return new Evaluator() {
      @Override
      public double[] mean(double[][] columns, double[] common, int count) {
        normal.evaluate(columns, columnSlots, common, count);
        return normal.mean();
      }

      @Override
      public double[] std(double[][] columns, double[] common, int count) {
        return normal.std();
      }

      @Override
      public double commonStd(double[] common, int count) {
        return Arrays.stream(normal.std(), 0, count).allMatch(std -> std == 0) ? 0 : Double.NaN;
      }
    };
  }

  @Override
  void refuse(double mean, double std, List<String> slots, double[] point) {
    throw location.error(
        location.path()
            + " has mean "
            + Numbers.show(mean)
            + " and std "
            + Numbers.show(std)
            + Numbers.atPoint(slots, point, this::uses),
        "Write a finite mean, and a std of 0 or more, on the whole grid");
  }

  @Override
  Location location() {
    return location;
  }

  @Override
  boolean meanUses(String name) {
    return inputs.contains(name);
  }

  @Override
  boolean stdUses(String name) {
    return inputs.contains(name);
  }

  @Override
  boolean isCertain(EquationsPlant plant) {
    return holdsOnGrid(plant, (point, mean, std) -> std == 0);
  }

  @Override
  boolean meanEquals(EquationsPlant plant, int variable) {
    if (isRate()) return holdsOnGrid(plant, (point, rate, std) -> rate == 0);
    return uses(plant.states().variables().get(variable))
        && holdsOnGrid(plant, (point, mean, std) -> mean == point[variable]);
  }

  private interface Property {
    boolean holds(double[] point, double mean, double std);
  }

  /** Nothing is concluded about code that reads t, since the steps have no known end. */
  private boolean holdsOnGrid(EquationsPlant plant, Property property) {
    if (uses("t")) return false;
    List<String> slots = plant.slotsWithRandom();
    NormalColumns normal = new NormalColumns(location, function, inputs, slots, plant.constants());
    Combinations grid = plant.combinations(slots, Set.copyOf(inputs));
    long size = grid.size();
    Noise noise = new Noise(0, 0);
    double[] point = new double[slots.size()];
    for (long i = 0; i < Math.min(size, MAX_PROBES); i++) {
      grid.write(size > MAX_PROBES ? noise.nextLong(size) : i, point);
      normal.evaluate(new double[][] {point}, 1);
      if (!property.holds(point, normal.mean()[0], normal.std()[0])) return false;
    }
    return true;
  }
}
