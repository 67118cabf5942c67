package dev.formiga.control.solve.population;

import dev.formiga.control.solve.finite.Projection;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one class's statistics answer a small change of prices, which is its part of the dual's
 * Hessian. A product takes one pass back through the stages and one pass forward:
 *
 * <pre>
 * δq = δp(x,u) + E_s[δp(x') + δV'],   δV = Σ c·δq,   −δc = c·(δq − δV)/effort,
 * δμ' = push(δμ·c + weights·δc)
 * </pre>
 *
 * On a cycle, the δV and the δμ with which it ends must also be those with which it starts.
 */
final class ClassCurvature {
  /** The mass by which each state's choice is weighted before each stage. Usually it is μ. */
  final double[][] weights;

  private final BestResponse response;
  private final ClassFlow flow;
  private final boolean isCycle;
  private final int states;

  /** weights·(δq − δV)/effort, as [stage][u][x]. */
  private final double[][][] choiceChange;

  private final double[] scaledWeights;

  /** By stage: how the law answers a change of δq within its family. */
  private List<Projection.Derivative> derivatives = List.of();

  ClassCurvature(BestResponse response, boolean isCycle) {
    this.response = response;
    this.isCycle = isCycle;
    flow = response.flow;
    states = flow.model.states;
    weights = flow.marginals.clone();
    choiceChange = new double[flow.moves.size()][flow.model.actions][states];
    scaledWeights = new double[states];
  }

  /** Moves to the class's present law. It must be called before the products with that law. */
  void linearize() {
    derivatives = Arrays.stream(flow.law).map(flow.model.problem.projection()::derivative).toList();
  }

  /** Adds minus the class's part of the change of the statistics to {@code sums}. */
  void addProduct(double[][][] change, double[][][] sums) {
    differentiate(change, null);
    double[] moved = new double[states];
    if (isCycle) {
      pushChange(moved, null);
      moved = response.equations().distributionChange(moved, flow.marginals[0]);
    }
    pushChange(moved, sums);
  }

  /** Computes the change of the choices, and keeps δV in {@code slope} if there is one. */
  void differentiate(double[][][] change, double @Nullable [][] slope) {
    double[] moved = new double[states];
    if (isCycle) {
      pullChange(change, moved, null);
      moved = response.equations().relativeValues(moved);
    }
    pullChange(change, moved, slope);
  }

  /** Takes δV from the span's end to its start. */
  private void pullChange(double[][][] change, double[] moved, double @Nullable [][] slope) {
    for (int s = choiceChange.length - 1; s >= 0; s--) {
      ClassMove move = flow.moves.get(s);
      double[][] q = choiceChange[s];
      if (slope != null) System.arraycopy(moved, 0, slope[s + 1], 0, states);
      for (int k = 0; k < change[s].length; k++) {
        if (change[s][k].length > 0) move.statistics().get(k).chargeStates(change[s][k], moved);
      }
      move.kernel().expectFinite(moved).into(0, states, q);
      for (int k = 0; k < change[s].length; k++) {
        if (change[s][k].length > 0) move.statistics().get(k).chargePairs(change[s][k], 1, q);
      }
      flow.average(s, q, moved);
      double scale = 1 / response.effort();
      for (int x = 0; x < states; x++) scaledWeights[x] = weights[s][x] * scale;
      derivatives.get(s).apply(q, moved, scaledWeights);
    }
  }

  /** Takes −δμ from the span's start to its end. */
  private void pushChange(double[] moved, double @Nullable [][][] sums) {
    for (int s = 0; s < choiceChange.length; s++) {
      for (int u = 0; u < flow.mass.length; u++)
        addMovedFlow(choiceChange[s][u], moved, flow.law[s][u], flow.mass[u]);
      flow.moves.get(s).kernel().pushForward(flow.mass, moved);
      if (sums != null) flow.observe(s, moved, sums[s]);
    }
  }

  private static void addMovedFlow(
      double[] choiceChange, double[] moved, double[] law, double[] out) {
    for (int x = 0; x < out.length; x++) out[x] = (choiceChange[x] + moved[x]) * law[x];
  }
}
