package dev.formiga.control.model.plants.equations;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.NormalFunction;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.Combinations;
import dev.formiga.control.internal.numerics.NormalColumns;
import dev.formiga.control.io.Location;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A next value whose mean and std are computed by the user's code. */
final class FunctionValue extends NextValue {
  /** Code cannot be inspected, so it is tried at the grid's points, or at this many of them. */
  private static final int MAX_PROBES = 1 << 16;

  private final Location location;
  private final List<String> inputs;
  private final NormalFunction function;

  FunctionValue(String variable, List<String> inputs, NormalFunction function) {
    this.location = Location.inCode("plant.next." + variable);
    this.inputs = List.copyOf(inputs);
    this.function = function;
  }

  @Override
  Evaluator evaluator(List<String> slots, Scope scope) {
    NormalColumns normal = new NormalColumns(location, function, inputs, slots, scope.constants());
    return (points, count, means, stds) -> {
      normal.evaluate(points, count);
      System.arraycopy(normal.mean(), 0, means, 0, count);
      System.arraycopy(normal.std(), 0, stds, 0, count);
    };
  }

  @Override
  BlockSampler sampler(List<String> slots, Scope scope, int columnSlots) {
    NormalColumns normal = new NormalColumns(location, function, inputs, slots, scope.constants());
    return (columns, common, n, noise, scratch, out) -> {
      normal.evaluate(columns, columnSlots, common, n);
      boolean certain = true;
      for (int i = 0; certain && i < n; i++) certain = normal.std()[i] == 0;
      EquationsDynamics.addNoise(
          normal.mean(), certain ? 0 : 1, normal.std(), n, noise, scratch, out);
    };
  }

  @Override
  void check(double mean, double std, List<String> slots, double[] point) {
    if (Double.isFinite(mean) && Double.isFinite(std) && std >= 0) return;
    throw location.error(
        location.path()
            + " has mean "
            + Numbers.show(mean)
            + " and std "
            + Numbers.show(std)
            + IntStream.range(0, point.length)
                .filter(i -> uses(slots.get(i)))
                .mapToObj(i -> " " + slots.get(i) + "=" + Numbers.show(point[i]))
                .collect(Collectors.joining("", " at", "")),
        "Write a finite mean, and a std of 0 or more, on the whole grid");
  }

  @Override
  String place() {
    return location.place();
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
    return holdsOnGrid(plant, (point, next) -> next.std() == 0);
  }

  @Override
  boolean meanEquals(EquationsPlant plant, int variable) {
    return uses(plant.states().variables().get(variable))
        && holdsOnGrid(plant, (point, next) -> next.mean() == point[variable]);
  }

  /** Nothing is concluded about code that reads t, since the steps have no known end. */
  private boolean holdsOnGrid(EquationsPlant plant, BiPredicate<double[], MeanAndStd> property) {
    if (uses("t")) return false;
    Evaluator evaluator = evaluator(plant.slots(), plant.scope());
    Combinations grid =
        new Combinations(plant.slots(), Set.copyOf(inputs))
            .over(plant.states(), 0)
            .over(plant.actions(), plant.states().dimension());
    long size = grid.size();
    Noise noise = new Noise(0, 0);
    double[] point = new double[plant.slots().size()];
    for (long i = 0; i < Math.min(size, MAX_PROBES); i++) {
      grid.write(size > MAX_PROBES ? noise.nextLong(size) : i, point);
      if (!property.test(point, evaluator.at(point))) return false;
    }
    return true;
  }
}
