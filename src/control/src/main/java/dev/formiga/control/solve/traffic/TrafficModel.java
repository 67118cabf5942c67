package dev.formiga.control.solve.traffic;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.MapMoves;
import dev.formiga.control.model.floor.DistinctStart;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.solve.finite.AllowedActions;
import dev.formiga.control.solve.finite.FiniteHorizonSolver;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.space.CellSpace;
import java.util.Arrays;

/**
 * What every stage of a traffic design knows about the robots and their map. Tables over pairs are
 * laid out as [u][x]. Threads may share one.
 */
final class TrafficModel {
  final FiniteMdp mdp;
  final CellSpace cells;
  final MapMoves map;
  final Kernel kernel;
  final OwnVariables ownVariables;
  final DistinctStart start;
  final int robots;
  final int states;
  final int actions;

  /** ln C(u|x), and −∞ at each action that the scenario rules out. */
  final double[][] logIdeal;

  /** What a step costs, apart from its effort. It is +∞ at what is forbidden. */
  final double[][] cost;

  /**
   * How much less than usual a step costs, in units of the most that one step can save. The design
   * sees only this, so neither the scale of the cost nor a constant in it has any effect.
   */
  final double[][] gain;

  /** About the most moves that a shortest path across the map takes. */
  final int diameter;

  TrafficModel(FiniteMdp mdp) {
    this.mdp = mdp;
    cells = (CellSpace) mdp.plant().states();
    map = mdp.plant().mapMoves().orElseThrow();
    kernel = mdp.kernel(0);
    ownVariables = new OwnVariables(kernel, map.statesPerPose());
    start = mdp.distinctStart();
    robots = Math.toIntExact(mdp.scenario().swarm().agents());
    states = mdp.states();
    actions = mdp.actions();
    cost = new double[actions][states];
    // In the long run it makes no difference whether a state is paid for on arriving or leaving.
    double[] stateCost = mdp.stateCost(0);
    double[][] pairCost = mdp.pairCost(0);
    for (int u = 0; u < actions; u++) {
      for (int x = 0; x < states; x++) cost[u][x] = pairCost[u][x] + stateCost[x];
    }
    logIdeal = allowedIdeal();
    gain = gain();
    diameter = diameter();
  }

  private double[][] allowedIdeal() {
    double[][] logs =
        Arrays.stream(mdp.logIdealAction(0)).map(double[]::clone).toArray(double[][]::new);
    double[] doomed = Vectors.filled(states, Double.POSITIVE_INFINITY);
    double[][] ruledOut = AllowedActions.ruledOutForEver(mdp, cost);
    for (int u = 0; u < actions; u++) {
      for (int x = 0; x < states; x++) {
        if (ruledOut[u][x] > 0) logs[u][x] = Double.NEGATIVE_INFINITY;
        else doomed[x] = 0;
      }
    }
    FiniteHorizonSolver.expectAtStart(mdp, doomed); // This refuses a start that is doomed.
    return logs;
  }

  /** The usual cost is the median, over the states, of the cheapest action's. */
  private double[][] gain() {
    double[] cheapest = Vectors.filled(states, Double.POSITIVE_INFINITY);
    for (int u = 0; u < actions; u++) {
      for (int x = 0; x < states; x++) {
        if (allows(x, u)) cheapest[x] = Math.min(cheapest[x], cost[u][x]);
      }
    }
    double[] sorted = Arrays.stream(cheapest).filter(Double::isFinite).sorted().toArray();
    double usual = sorted[sorted.length / 2];
    double dearest = sorted[sorted.length - 1];
    double unit = usual > sorted[0] ? usual - sorted[0] : dearest - usual;
    if (!(unit > 0)) {
      throw mdp.scenario()
          .location()
          .near("objective")
          .error(
              "traffic has nothing to carry, because no state costs less than another",
              "State what a delivery is worth, as in cost: -loaded*drop");
    }
    double forbidden = Math.min(-1, (usual - dearest) / unit);
    double[][] gains = new double[actions][states];
    for (int u = 0; u < actions; u++) {
      for (int x = 0; x < states; x++)
        gains[u][x] = Double.isFinite(cost[u][x]) ? (usual - cost[u][x]) / unit : forbidden;
    }
    return gains;
  }

  /** Searches each connected part twice: for a pose far from its first, and then from that pose. */
  private int diameter() {
    int[] first = new int[map.poses()];
    int[] second = new int[map.poses()];
    int[] queue = new int[map.poses()];
    int longest = 1;
    for (int pose = 0; pose < first.length; pose++) {
      if (first[pose] > 0) continue;
      int far = farthest(farthest(pose, first, queue), second, queue);
      longest = Math.max(longest, second[far]);
    }
    return longest;
  }

  /** A breadth-first search, which gives each new pose its distance plus 1. */
  private int farthest(int from, int[] reached, int[] queue) {
    reached[from] = 1;
    queue[0] = from;
    int end = 1;
    for (int next = 0; next < end; next++) {
      for (int move = 0; move < actions; move++) {
        int target = map.target(queue[next], move);
        if (reached[target] > 0) continue;
        reached[target] = reached[queue[next]] + 1;
        queue[end++] = target;
      }
    }
    return queue[end - 1];
  }

  boolean allows(int state, int action) {
    return logIdeal[action][state] > Double.NEGATIVE_INFINITY;
  }

  /** The cell that an action aims at. */
  int targetCell(int state, int action) {
    return map.target(state / map.statesPerPose(), action) / map.posesPerCell();
  }

  int cellOf(int state) {
    return state / cells.perCell();
  }

  /** A new table over the pairs. */
  double[][] table() {
    return new double[actions][states];
  }

  /** Each state's expectation of a table, under a law. */
  double[] expect(double[][] law, double[][] table) {
    double[] means = new double[states];
    for (int u = 0; u < actions; u++) {
      for (int x = 0; x < states; x++) means[x] += law[u][x] * table[u][x];
    }
    return means;
  }
}
