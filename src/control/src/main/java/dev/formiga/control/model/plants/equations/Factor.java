package dev.formiga.control.model.plants.equations;

import dev.formiga.control.internal.input.Memory;
import dev.formiga.runtime.space.Axis;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The next value of one state variable: a mean and a std for each of its {@link Cases}. */
final class Factor {
  final Axis axis;
  final Cases cases;
  final double[] means;
  final double[] stds;
  final String place;
  private volatile @Nullable Bands bands;

  private Factor(EquationsPlant plant, int variable, Cases cases) {
    this.cases = cases;
    axis = plant.states().axes().get(variable);
    place = plant.next().get(variable).location().place();
    Memory.require(place, 40.0 * cases.count(), "this plant");
    means = new double[cases.count()];
    stds = new double[cases.count()];
  }

  /**
   * The factors of variables that have the same cases. Their rates are integrated only once.
   *
   * @param outcome the values of the random variables
   */
  static List<Factor> of(
      EquationsPlant plant, int[] variables, Cases cases, int t, double[] outcome) {
    List<Factor> factors =
        Arrays.stream(variables).mapToObj(v -> new Factor(plant, v, cases)).toList();
    cases.forEach(
        t,
        outcome,
        block -> {
          NextMoments moments = new NextMoments(plant, block, variables);
          return first -> {
            moments.evaluate();
            moments.check();
            for (int k = 0; k < variables.length; k++) {
              System.arraycopy(
                  moments.mean(variables[k]), 0, factors.get(k).means, first, block.count);
              System.arraycopy(
                  moments.std(variables[k]), 0, factors.get(k).stds, first, block.count);
            }
          };
        });
    return factors;
  }

  /** The cases' probabilities on the axis. They are built when first needed. */
  Bands bands() {
    Bands built = bands;
    return built != null ? built : buildBands();
  }

  private synchronized Bands buildBands() {
    if (bands == null) bands = new Bands(place, axis, means, stds);
    return bands;
  }

  /** The band of a pair. */
  int bandOf(int state, int action) {
    return bands().bandOf[cases.of(state, action)];
  }

  /** The band of each pair, at u·states + x. */
  int[] bandOfEachPair(int states, int actions) {
    int[] bandOfCase = bands().bandOf;
    int[] table = new int[states * actions];
    for (int u = 0; u < actions; u++) {
      for (int x = 0; x < states; x++) table[u * states + x] = bandOfCase[cases.of(x, u)];
    }
    return table;
  }
}
