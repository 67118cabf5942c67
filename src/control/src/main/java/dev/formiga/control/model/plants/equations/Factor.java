package dev.formiga.control.model.plants.equations;

import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The next value of one state variable. Pairs (x, u) that agree on the variables its equations name
 * are one <i>case</i>, with one mean and std.
 */
final class Factor {
  /** The number of cases that are evaluated in one call. */
  private static final int BLOCK = 256;

  final Axis axis;
  final double[] means;
  final double[] stds;

  final String place;
  private final int[] caseOfState;
  private final int casesPerAction; // 0 if the action plays no part
  private volatile @Nullable Bands bands;

  Factor(EquationsPlant plant, int variable, int t, List<double[]> actions) {
    NextValue equation = plant.next().get(variable);
    axis = plant.states().axes().get(variable);
    place = equation.place();
    ProductSpace named =
        new ProductSpace(
            plant.states().axes().stream().filter(each -> equation.uses(each.name())).toList());
    boolean acted = plant.actions().variables().stream().anyMatch(equation::uses);
    casesPerAction = acted ? named.size() : 0;
    int cases = named.size() * (acted ? actions.size() : 1);
    Memory.require(place, 40.0 * cases, "this plant");
    caseOfState = cases(plant.states(), named);
    means = new double[cases];
    stds = new double[cases];

    List<String> slots = new ArrayList<>(named.variables());
    slots.addAll(plant.actions().variables());
    slots.add("t");
    Parallel.ranges(
        cases,
        1 << 14,
        (from, to) -> {
          NextValue.Evaluator evaluator = equation.evaluator(slots, plant.scope());
          double[][] points = new double[Math.min(BLOCK, to - from)][slots.size()];
          double[] blockMeans = new double[points.length];
          double[] blockStds = new double[points.length];
          for (int first = from; first < to; first += BLOCK) {
            int count = Math.min(BLOCK, to - first);
            for (int i = 0; i < count; i++) {
              double[] action = actions.get((first + i) / named.size());
              named.point((first + i) % named.size(), points[i], 0);
              System.arraycopy(action, 0, points[i], named.dimension(), action.length);
              points[i][slots.size() - 1] = t;
            }
            evaluator.evaluate(points, count, blockMeans, blockStds);
            for (int i = 0; i < count; i++)
              equation.check(blockMeans[i], blockStds[i], slots, points[i]);
            System.arraycopy(blockMeans, 0, means, first, count);
            System.arraycopy(blockStds, 0, stds, first, count);
          }
        });
  }

  /** For each state, its index in the space of only the named variables. */
  private static int[] cases(ProductSpace states, ProductSpace named) {
    int[] cases = {0};
    for (Axis axis : states.axes()) {
      boolean kept = named.variables().contains(axis.name());
      int[] longer = new int[cases.length * axis.size()];
      for (int i = 0; i < longer.length; i++) {
        longer[i] =
            kept ? cases[i / axis.size()] * axis.size() + i % axis.size() : cases[i / axis.size()];
      }
      cases = longer;
    }
    return cases;
  }

  int caseOf(int state, int action) {
    return action * casesPerAction + caseOfState[state];
  }

  /** Each case's probabilities on the axis. They are built when first needed. */
  Bands bands() {
    Bands built = bands;
    if (built != null) return built;
    built = new Bands(place, axis, means, stds);
    bands = built;
    return built;
  }
}
