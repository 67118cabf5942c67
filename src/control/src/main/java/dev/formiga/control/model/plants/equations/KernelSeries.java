package dev.formiga.control.model.plants.equations;

import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.runtime.space.ProductSpace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A plant's kernel at each step. Whatever does not depend on t is built once and shared by all
 * steps, and whatever does not depend on a random variable is shared by its values. So the kernels
 * of a plant in which only the weights change with time take little more than one of them does.
 */
final class KernelSeries implements IntFunction<Kernel> {
  private final EquationsPlant plant;
  private final List<double[]> actions;
  private final ProductSpace outcomes;

  /** The state variables, by the slots that their moves use. */
  private final Map<Set<String>, List<Integer>> groups = new LinkedHashMap<>();

  private final Map<Set<String>, Cases> cases = new HashMap<>();
  private final Map<Part, List<Factor>> steadyFactors = new HashMap<>();
  private final Map<List<Factor>, FactoredKernel> steadyKernels = new HashMap<>();

  /** A group of variables, and the values of those random variables that it uses. */
  private record Part(Set<String> names, List<Double> values) {}

  KernelSeries(EquationsPlant plant, List<double[]> actions) {
    this.plant = plant;
    this.actions = actions;
    outcomes = plant.outcomes();
    for (int v = 0; v < plant.next().size(); v++) {
      Set<String> names = plant.namesUsedBy(v);
      names.removeAll(plant.constants().keySet());
      groups.computeIfAbsent(names, key -> new ArrayList<>()).add(v);
    }
  }

  @Override
  public synchronized Kernel apply(int t) {
    boolean moves = groups.keySet().stream().anyMatch(names -> names.contains("t"));
    Map<Part, List<Factor>> factorsNow = new HashMap<>();
    Map<List<Factor>, FactoredKernel> kernels = moves ? new HashMap<>() : steadyKernels;
    FactoredKernel[] components = new FactoredKernel[outcomes.size()];
    for (int outcome = 0; outcome < components.length; outcome++) {
      components[outcome] =
          kernels.computeIfAbsent(
              factors(t, outcomes.point(outcome), factorsNow),
              factors -> new FactoredKernel(plant.states().size(), actions.size(), factors));
    }
    if (components.length == 1) return components[0];
    Cases weighted = cases(plant.namesUsedByWeights());
    double[][] probabilities = new double[components.length][weighted.count()];
    weighted.forEach(
        t,
        outcomes.point(0),
        block -> {
          RandomWeights weights = new RandomWeights(plant, block);
          return first -> weights.probabilities(probabilities, first);
        });
    return new MixtureKernel(components, weighted, probabilities);
  }

  private List<Factor> factors(int t, double[] outcome, Map<Part, List<Factor>> factorsNow) {
    Factor[] factors = new Factor[plant.next().size()];
    groups.forEach(
        (names, group) -> {
          int[] variables = group.stream().mapToInt(v -> v).toArray();
          List<Double> values =
              IntStream.range(0, outcome.length)
                  .filter(r -> names.contains(outcomes.variables().get(r)))
                  .mapToObj(r -> outcome[r])
                  .toList();
          List<Factor> built =
              (names.contains("t") ? factorsNow : steadyFactors)
                  .computeIfAbsent(
                      new Part(names, values),
                      part -> Factor.of(plant, variables, cases(names), t, outcome));
          for (int k = 0; k < variables.length; k++) factors[variables[k]] = built.get(k);
        });
    return List.of(factors);
  }

  private Cases cases(Set<String> names) {
    return cases.computeIfAbsent(names, key -> new Cases(plant, key, actions));
  }

  /** Lists the next states from one state under any action point, without building a kernel. */
  static void row(EquationsPlant plant, int t, int state, double[] action, Row row) {
    int n = plant.states().dimension();
    SlotBlock block = new SlotBlock(plant.slotsWithRandom(), 0, 1);
    plant.states().point(state, block.common, 0);
    System.arraycopy(action, 0, block.common, n, action.length);
    block.setStep(t);
    ProductSpace outcomes = plant.outcomes();
    double[][] probabilities = new double[outcomes.size()][1];
    new RandomWeights(plant, block).probabilities(probabilities, 0);
    NextMoments moments = new NextMoments(plant, block, IntStream.range(0, n).toArray());
    row.clear();
    for (int outcome = 0; outcome < probabilities.length; outcome++) {
      outcomes.point(outcome, block.common, n + action.length);
      moments.evaluate();
      moments.check();
      Bands[] bands = new Bands[n];
      for (int v = 0; v < n; v++) {
        String place = plant.next().get(v).location().place();
        bands[v] = new Bands(place, plant.states().axes().get(v), moments.mean(v), moments.std(v));
      }
      FactoredKernel.expand(bands, new int[n], 0, 0, probabilities[outcome][0], row);
    }
    if (probabilities.length > 1) row.merge();
  }
}
