package dev.formiga.control.solve.traffic;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.MapMoves;
import dev.formiga.control.solve.finite.AllowedActions;
import dev.formiga.control.solve.finite.FiniteHorizonSolver;
import dev.formiga.control.solve.finite.FiniteMdp;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One class of robots in a {@link TrafficModel}. Its tables are over its own pairs, as [u][x]. */
final class TrafficClass {
  final FiniteMdp mdp;
  final MapMoves map;
  final OwnVariables ownVariables;
  final int robots;

  /** Whether its law may be any table. Otherwise it has features. */
  final boolean isFree;

  /** Where its states begin among those of the whole fleet. */
  final int firstState;

  /** What a step costs, with any charge and no effort. It is +∞ at what is forbidden. */
  final double[][] cost;

  /** ln C(u|x), and −∞ at each action that the scenario rules out. */
  final double[][] logIdeal;

  /** The cost of the cheapest allowed action at each state that has one, in rising order. */
  private final double[] cheapest;

  /** Takes any further cost of each of the whole fleet's pairs, which may be +∞. */
  TrafficClass(FiniteMdp mdp, int firstState, double @Nullable [][] charge) {
    this.mdp = mdp;
    this.firstState = firstState;
    map = mdp.plant().mapMoves().orElseThrow();
    ownVariables = new OwnVariables(mdp.kernel(0), map.statesPerPose());
    robots = Math.toIntExact(mdp.scenario().swarm().agents());
    isFree = mdp.scenario().family() instanceof Family.Free;
    cost = new double[mdp.actions()][mdp.states()];
    // In the long run it makes no difference whether a state is paid for on arriving or leaving.
    for (int u = 0; u < cost.length; u++)
      Vectors.combine(mdp.pairCost(0)[u], 1, mdp.stateCost(0), cost[u]);
    if (charge != null) {
      double[][] own = partOf(charge);
      for (int u = 0; u < cost.length; u++) Vectors.combine(cost[u], 1, own[u], cost[u]);
    }
    logIdeal = Vectors.copyOf(mdp.logIdealAction(0));
    double[][] ruledOut = AllowedActions.ruledOutForEver(mdp, cost);
    double[] least = Vectors.filled(mdp.states(), Double.POSITIVE_INFINITY);
    for (int u = 0; u < cost.length; u++) {
      for (int x = 0; x < least.length; x++) {
        if (ruledOut[u][x] > 0) logIdeal[u][x] = Double.NEGATIVE_INFINITY;
        if (logIdeal[u][x] > Double.NEGATIVE_INFINITY) least[x] = Math.min(least[x], cost[u][x]);
      }
    }
    FiniteHorizonSolver.expectAtStart(mdp, least); // This refuses a start with no allowed action.
    cheapest = Arrays.stream(least).filter(Double::isFinite).sorted().toArray();
  }

  /** The median, over the states, of the cheapest action's cost. */
  private double usualCost() {
    return cheapest[cheapest.length / 2];
  }

  /** The most by which a state costs more than usual. */
  private double greatestLoss() {
    return cheapest[cheapest.length - 1] - usualCost();
  }

  /** The most that one step can save or, if none saves anything, the most that one can lose. */
  double costScale() {
    return usualCost() > cheapest[0] ? usualCost() - cheapest[0] : greatestLoss();
  }

  /**
   * How much less than usual each pair costs, in some unit. A forbidden one loses a unit or more.
   */
  double[][] gain(double unit) {
    double forbidden = Math.min(-1, -greatestLoss() / unit);
    double[][] gains = new double[cost.length][mdp.states()];
    for (int u = 0; u < cost.length; u++) {
      for (int x = 0; x < gains[u].length; x++)
        gains[u][x] = Double.isFinite(cost[u][x]) ? (usualCost() - cost[u][x]) / unit : forbidden;
    }
    return gains;
  }

  /**
   * This class's part of a table over the whole fleet's pairs. For a lone class it is that table.
   */
  double[][] partOf(double[][] table) {
    if (table[0].length == mdp.states()) return table;
    return Arrays.stream(table, 0, mdp.actions())
        .map(ofAction -> Arrays.copyOfRange(ofAction, firstState, firstState + mdp.states()))
        .toArray(double[][]::new);
  }

  /**
   * About the most moves that a shortest path across the map takes. Each connected part is searched
   * twice: for a pose far from its first, and then from that pose.
   */
  int diameter() {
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
      for (int move = 0; move < map.moves(); move++) {
        int target = map.target(queue[next], move);
        if (reached[target] > 0) continue;
        reached[target] = reached[queue[next]] + 1;
        queue[end++] = target;
      }
    }
    return queue[end - 1];
  }
}
