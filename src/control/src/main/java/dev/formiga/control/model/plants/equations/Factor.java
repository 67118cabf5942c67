package dev.formiga.control.model.plants.equations;

import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.model.NormalFormula;
import dev.formiga.runtime.expr.Expression;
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
  final Axis axis;
  final double[] means;
  final double[] stds;

  final String place;
  private final int[] caseOfState;
  private final int casesPerAction; // 0 if the action plays no part
  private volatile @Nullable Bands bands;

  Factor(EquationsPlant plant, int variable, int t, List<double[]> actions) {
    NormalFormula law = plant.next().get(variable);
    axis = plant.states().axes().get(variable);
    place = law.mean().location().place();
    ProductSpace named =
        new ProductSpace(
            plant.states().axes().stream().filter(each -> law.uses(each.name())).toList());
    boolean acted = plant.actions().variables().stream().anyMatch(law::uses);
    casesPerAction = acted ? named.size() : 0;
    int cases = named.size() * (acted ? actions.size() : 1);
    Memory.require(place, 40.0 * cases, "this plant");
    caseOfState = cases(plant.states(), named);
    means = new double[cases];
    stds = new double[cases];

    List<String> slots = new ArrayList<>(named.variables());
    slots.addAll(plant.actions().variables());
    slots.add("t");
    Expression mean = law.mean().bind(slots, plant.constants());
    Expression std = law.std().bind(slots, plant.constants());
    Parallel.ranges(
        cases,
        1 << 14,
        (from, to) -> {
          double[] at = new double[slots.size()];
          at[at.length - 1] = t;
          for (int k = from; k < to; k++) {
            named.point(k % named.size(), at, 0);
            double[] action = actions.get(k / named.size());
            System.arraycopy(action, 0, at, named.dimension(), action.length);
            means[k] = mean.evaluate(at);
            stds[k] = std.evaluate(at);
            law.check(means[k], stds[k], slots, at);
          }
        });
  }

  /** For each state, its member of the space of only the named variables. */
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
