package dev.formiga.control.model.plants.equations;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.Location;
import org.jspecify.annotations.Nullable;

/**
 * The means and stds of some state variables' next values, for the items of a {@link SlotBlock}.
 * Rates are integrated together, and every std is that at the step's start. An instance serves one
 * thread.
 */
final class NextMoments {
  private final EquationsPlant plant;
  private final int[] variables;
  private final SlotBlock block;
  private final NextValue.Evaluator[] evaluators;
  private final JointMeans joint;
  private final @Nullable RateFlow flow;
  private final double[][] means;

  /** The block needs a slot for every name that the variables' moves use. */
  NextMoments(EquationsPlant plant, SlotBlock block, int... variables) {
    this.plant = plant;
    this.variables = variables;
    this.block = block;
    evaluators = new NextValue.Evaluator[plant.next().size()];
    for (int v : variables)
      evaluators[v] =
          plant.next().get(v).evaluator(block.slots, plant.scope(), block.columns.length);
    joint = new JointMeans(plant, variables, block.slots, block.columns.length, v -> evaluators[v]);
    int[] rates = plant.coupledRates(variables);
    flow = rates.length == 0 ? null : new RateFlow(plant, rates, block);
    means = new double[evaluators.length][];
  }

  /** Computes the moments of the block's present items. */
  void evaluate() {
    double[][] values = joint.evaluate(block.columns, block.common, block.count);
    for (int k = 0; k < variables.length; k++) means[variables[k]] = values[k];
    if (flow != null) flow.integrate(means);
  }

  /** A variable's means. The array is reused, and may be one of the block's columns. */
  double[] mean(int variable) {
    return means[variable];
  }

  /** A variable's stds. The array is reused, and may be one of the block's columns. */
  double[] std(int variable) {
    return evaluators[variable].std(block.columns, block.common, block.count);
  }

  /** The std that a variable is known to have at all items, or else NaN. */
  double commonStd(int variable) {
    return evaluators[variable].commonStd(block.common, block.count);
  }

  /** Refuses the moments if some are not those of a normal distribution. */
  void check() {
    for (int v : variables) {
      double[] stds = std(v);
      for (int i = 0; i < block.count; i++) {
        if (!(Double.isFinite(means[v][i]) && Double.isFinite(stds[i]) && stds[i] >= 0))
          refuse(v, means[v][i], stds[i], block.point(i));
      }
    }
  }

  private void refuse(int variable, double mean, double std, double[] point) {
    NextValue equation = plant.next().get(variable);
    if (equation.isRate() && !Double.isFinite(mean)) {
      Location at = equation.location();
      throw at.error(
          at.path()
              + " cannot be integrated over a period that starts"
              + Numbers.atPoint(block.slots, point, plant.namesUsedBy(variable)::contains),
          "Keep the rates finite all along the way, as in sqrt(max(level, 0)), or use a shorter period");
    }
    equation.refuse(mean, std, block.slots, point);
  }
}
