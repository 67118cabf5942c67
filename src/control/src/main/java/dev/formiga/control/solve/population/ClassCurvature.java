package dev.formiga.control.solve.population;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.Family;
import dev.formiga.control.solve.parametric.MixtureProjection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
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
  private final Family family;
  private final int states;

  /** weights·(δq − δV)/effort, as [stage][u][x]. */
  private final double[][][] choiceChange;

  private final double[] scaledWeights;

  /** For a mixture, the directions in which the law can move, by stage and then by state. */
  private final Map<Integer, List<List<double[]>>> directions = new HashMap<>();

  ClassCurvature(BestResponse response, boolean isCycle) {
    this.response = response;
    this.isCycle = isCycle;
    flow = response.flow;
    family = flow.model.problem.mdp().scenario().family();
    states = flow.model.states;
    weights = flow.marginals.clone();
    choiceChange = new double[flow.moves.size()][flow.model.actions][states];
    scaledWeights = new double[states];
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
      scale(weights[s], 1 / response.effort(), scaledWeights);
      if (family instanceof Family.Bounds bounds) {
        centreWithin(bounds, q, flow.law[s], scaledWeights);
      } else if (flow.model.problem.projection() instanceof MixtureProjection mixture) {
        for (int x = 0; x < states; x++) keepAlong(directions(mixture, s, x), q, flow.law[s], x);
      } else {
        for (double[] row : q) centre(row, moved, scaledWeights);
      }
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

  private static void scale(double[] values, double factor, double[] out) {
    for (int x = 0; x < out.length; x++) out[x] = values[x] * factor;
  }

  private static void centre(double[] q, double[] mean, double[] weights) {
    for (int x = 0; x < q.length; x++) q[x] = (q[x] - mean[x]) * weights[x];
  }

  /** An action that is held at a bound does not move; the others trade among themselves. */
  private static void centreWithin(
      Family.Bounds bounds, double[][] q, double[][] law, double[] weights) {
    double[] share = new double[weights.length];
    double[] sum = new double[weights.length];
    double[][] unbounded = new double[law.length][weights.length];
    for (int u = 0; u < law.length; u++) {
      double min = bounds.min().get(u);
      double max = bounds.max().get(u);
      for (int x = 0; x < sum.length; x++)
        unbounded[u][x] = law[u][x] > min && law[u][x] < max ? law[u][x] : 0;
      Vectors.combine(share, 1, unbounded[u], share);
      Vectors.addProduct(unbounded[u], q[u], sum);
    }
    for (int u = 0; u < law.length; u++) {
      for (int x = 0; x < sum.length; x++)
        q[u][x] = unbounded[u][x] > 0 ? (q[u][x] - sum[x] / share[x]) * weights[x] : 0;
    }
  }

  /** Notes that the law has changed since the last product. */
  void lawChanged() {
    directions.clear();
  }

  private List<double[]> directions(MixtureProjection mixture, int stage, int state) {
    return directions
        .computeIfAbsent(
            stage,
            s ->
                IntStream.range(0, states)
                    .mapToObj(x -> mixture.directions(x, Vectors.column(flow.law[s], x)))
                    .toList())
        .get(state);
  }

  /** Keeps only the part of a state's δq that lies along some orthonormal directions. */
  private void keepAlong(List<double[]> along, double[][] q, double[][] law, int x) {
    double[] kept = new double[q.length];
    for (double[] direction : along) {
      double part = 0;
      for (int u = 0; u < q.length; u++) part += law[u][x] * direction[u] * q[u][x];
      Vectors.combine(kept, part * scaledWeights[x], direction, kept);
    }
    for (int u = 0; u < q.length; u++) q[u][x] = kept[u];
  }

  private static void addMovedFlow(
      double[] choiceChange, double[] moved, double[] law, double[] out) {
    for (int x = 0; x < out.length; x++) out[x] = (choiceChange[x] + moved[x]) * law[x];
  }
}
