package dev.formiga.control.model.objective;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.model.output.Quantity;
import dev.formiga.control.model.population.Statistic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A term's {@code per} or {@code over}: agents of any class form one group if they share the values
 * of some variables or zones.
 *
 * @param names those variables and zones, where {@code cell} stands for row and col; if there are
 *     none, all the state's variables
 */
public record GroupKey(Location location, List<String> names) {
  /**
   * The groups, numbered in the order in which the states first show them.
   *
   * @param ofState for each class, the group of each of its states
   */
  public record Groups(int count, List<int[]> ofState) {
    /** A weight for each state of the first class, given one for each group. */
    public double[] spreadEvenly(double[] weights) {
      int[] sizes = new int[count];
      for (int group : ofState.get(0)) sizes[group]++;
      return Arrays.stream(ofState.get(0)).mapToDouble(g -> weights[g] / sizes[g]).toArray();
    }

    /** For each class, the statistic of any move. */
    List<IntFunction<Statistic>> statistics() {
      List<IntFunction<Statistic>> statistics = new ArrayList<>();
      for (int[] groups : ofState) {
        Statistic shares = Statistic.ofGroups(groups);
        statistics.add(move -> shares);
      }
      return statistics;
    }
  }

  /** Refuses a name that is not a function of the state alone in some class. */
  void require(Population population) {
    if (population.isContinuous())
      throw location.error(
          "this term counts the agents that have equal values, and no two have with continuous states",
          "Count those in a region with an output, as in {type: limit, output: x > 2, max: 0.1}");
    for (Plant plant : plants(population)) {
      var unused = quantities(plant, population.classes().get(0).plant());
    }
  }

  private static List<Plant> plants(Population population) {
    return population.classes().stream().<Plant>map(Population.Member::plant).toList();
  }

  private List<Quantity> quantities(Plant plant, Plant first) {
    List<String> variables = plant.states().variables();
    boolean hasCells =
        variables.containsAll(List.of("row", "col"))
            && !variables.contains("cell")
            && !plant.scope().defines("cell");
    return (names.isEmpty() ? first.states().variables() : names)
        .stream()
            .flatMap(
                name -> name.equals("cell") && hasCells ? Stream.of("row", "col") : Stream.of(name))
            .map(name -> quantity(name, plant))
            .toList();
  }

  private Quantity quantity(String name, Plant plant) {
    Quantity quantity = Quantity.of(Formula.parse(name, location), plant);
    if (!quantity.namesAction() && !quantity.changesWithTime()) return quantity;
    throw location.error(
        location.path() + " has \"" + name + "\", which depends on the action or on t",
        "Give variables of the state, or zones");
  }

  Groups groups(Population population) {
    return groups(plants(population));
  }

  /** The groups of the states of some plants. */
  public Groups groups(List<Plant> plants) {
    if (names.isEmpty() && plants.size() == 1) {
      int states = plants.get(0).states().size();
      return new Groups(states, List.of(IntStream.range(0, states).toArray()));
    }
    Map<List<Object>, Integer> numbers = new HashMap<>();
    List<int[]> ofState = new ArrayList<>();
    for (Plant plant : plants) {
      List<IntFunction<Object>> columns =
          quantities(plant, plants.get(0)).stream()
              .map(quantity -> valuesByState(quantity, plant, plants))
              .toList();
      int[] groups = new int[plant.states().size()];
      Arrays.setAll(
          groups,
          x ->
              numbers.computeIfAbsent(
                  columns.stream().map(column -> column.apply(x)).toList(), key -> numbers.size()));
      ofState.add(groups);
    }
    return new Groups(numbers.size(), ofState);
  }

  /** Values that every class names are given by name, since each may list them in its own order. */
  private static IntFunction<Object> valuesByState(
      Quantity quantity, Plant plant, List<Plant> all) {
    double[] values = new NamedOutput("group", quantity).overStates(1, plant);
    if (all.stream().anyMatch(each -> valueNames(quantity, each).isEmpty()))
      return x -> values[x] + 0.0;
    List<String> valueNames = valueNames(quantity, plant);
    return x -> valueNames.get((int) values[x]);
  }

  private static List<String> valueNames(Quantity quantity, Plant plant) {
    int variable = plant.states().variables().indexOf(quantity.formula().text().strip());
    return variable < 0 ? List.of() : plant.states().valueNames(variable);
  }
}
