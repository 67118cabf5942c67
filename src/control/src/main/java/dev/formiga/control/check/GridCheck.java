package dev.formiga.control.check;

import dev.formiga.control.model.GridError;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.OperatingConditions;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.solve.finite.FiniteMdp;
import java.util.List;

/** Measures a plant's grid where the plant is likely to be. */
public final class GridCheck {
  private GridCheck() {}

  /** The error of each range of the plant's grid. A plant whose kernel is exact has none. */
  public static List<GridError> errors(FiniteMdp mdp) {
    if (mdp.plant().hasExactKernel()) return List.of();
    OperatingConditions conditions = new TruePlant(mdp.scenario()).conditions();
    return mdp.plant().gridErrors(weights(mdp), mdp.logIdealAction(0), conditions);
  }

  /**
   * Where the plant is likely to be: half the start, half the ideal at its first and last steps.
   */
  private static double[] weights(FiniteMdp mdp) {
    double[] weights = mdp.initial().clone();
    Ideals.Finite ideals = mdp.ideals();
    if (ideals.state() == null || ideals.conditional()) return weights;
    for (int t : new int[] {0, mdp.scenario().schedule().steps() - 1}) {
      double[] cost = mdp.idealStateCost(t);
      for (int x = 0; x < weights.length; x++) weights[x] += Math.exp(-cost[x]) / 2;
    }
    return weights;
  }
}
