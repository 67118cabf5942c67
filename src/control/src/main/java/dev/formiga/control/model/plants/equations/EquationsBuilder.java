package dev.formiga.control.model.plants.equations;

import dev.formiga.control.dynamics.NormalFunction;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Builds a plant whose equations are Java code. Such a plant is designed for, simulated and
 * filtered exactly as one that is written in expressions, except that its filter always uses
 * particles.
 *
 * <pre>{@code
 * Plant tank = EquationsPlant.builder()
 *     .action(Axis.range("inflow", 0, 1, 11))
 *     .state(Axis.range("level", 0, 10, 101), List.of("level", "inflow"), (in, count, mean, std) -> {
 *       for (int i = 0; i < count; i++) {
 *         mean[i] = 0.9 * in[0][i] + in[1][i];
 *         std[i] = 0.2;
 *       }
 *     })
 *     .build();
 * }</pre>
 */
public final class EquationsBuilder {
  private final Location location = Location.inCode("plant");
  private final Set<String> names = new HashSet<>();
  private final List<Axis> states = new ArrayList<>();
  private final List<Axis> actions = new ArrayList<>();
  private final Map<String, Double> constants = new LinkedHashMap<>();
  private final List<NextValue> next = new ArrayList<>();

  EquationsBuilder() {}

  /**
   * Adds a state variable, with the function that gives its next value.
   *
   * @param inputs what the function reads: state variables, action variables, constants and "t".
   *     The design evaluates it once for each combination of them, so name only those that it needs
   */
  public EquationsBuilder state(Axis axis, List<String> inputs, NormalFunction function) {
    Checks.newName(location, axis.name(), names);
    if (IntStream.range(1, axis.size()).anyMatch(i -> axis.value(i) <= axis.value(i - 1)))
      throw location.error(
          "the values of " + axis.name() + " are out of order", "List them from least to greatest");
    states.add(axis);
    next.add(new FunctionValue(axis.name(), inputs, function));
    return this;
  }

  /** Adds an action variable. */
  public EquationsBuilder action(Axis axis) {
    Checks.newName(location, axis.name(), names);
    actions.add(axis);
    return this;
  }

  /** Adds a named number, which a simulation may vary or give another true value. */
  public EquationsBuilder constant(String name, double value) {
    constants.put(Checks.newName(location, name, names), value);
    return this;
  }

  /**
   * Makes the plant.
   *
   * @throws dev.formiga.control.io.InputException if it has no state or is too large, or if an
   *     input has an unknown name
   */
  public EquationsPlant build() {
    if (states.isEmpty()) throw location.error("the plant has no state variables", "Add one");
    Limits.requirePlant(
        location.place(), size(states), size(actions), "Use fewer points or fewer variables");
    EquationsPlant plant =
        new EquationsPlant(
            new ProductSpace(states),
            new ProductSpace(actions),
            Collections.unmodifiableMap(new LinkedHashMap<>(constants)),
            Map.of(),
            List.copyOf(next));
    // Binding a function refuses the inputs that the plant does not have.
    for (NextValue value : next) value.evaluator(plant.slots(), constants);
    return plant;
  }

  private static double size(List<Axis> axes) {
    return axes.stream().mapToDouble(Axis::size).reduce(1, (a, b) -> a * b);
  }
}
