package dev.formiga.control.solve.finite;

import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What one step of a finite design model is charged, on a single path or in expectation:
 *
 * <pre>
 * w·ln(c(u|x)/C(u|x)) + cost(x,u) + ln(s(x'|x,u)/S(x'))
 * </pre>
 *
 * Threads may share one.
 */
public final class FiniteStageCost {
  private static final int MAX_CACHED_WEIGHTS = 1 << 23;

  private final FiniteMdp mdp;
  private final int t;
  private final BitSet commandsBlockedMoves;
  private final double effort;
  private final boolean chargesMoves;
  private final double[][] logIdealAction;
  private final double[] stateCost;
  private final Map<Integer, double[]> logIdealStates = new ConcurrentHashMap<>();

  /**
   * The cost of the step from t.
   *
   * @param commandsBlockedMoves the states at which the law commands a move that the map blocks
   */
  public FiniteStageCost(FiniteMdp mdp, int t, BitSet commandsBlockedMoves) {
    this.mdp = mdp;
    this.t = t;
    this.commandsBlockedMoves = commandsBlockedMoves;
    effort = mdp.chargesEffort() ? mdp.scenario().effort() : 0;
    chargesMoves = mdp.ideals().state() != null;
    logIdealAction = mdp.logIdealAction(t);
    stateCost = mdp.idealStateCost(t);
  }

  /** Whether there is an ideal state S. Without one, a move costs nothing. */
  public boolean chargesMoves() {
    return chargesMoves;
  }

  /**
   * ln(c/C) for an action. A blocked move, which an agent makes when it has misread its cell, is
   * compared with C as the scenario states it. So is every action at a state where the law commands
   * blocked moves.
   */
  double logRatio(int x, int u, double logProbability) {
    double logIdeal = logIdealAction[u][x];
    if (logIdeal == Double.NEGATIVE_INFINITY || commandsBlockedMoves.get(x))
      logIdeal = mdp.logStatedIdealAction(t)[u][x];
    return logProbability - logIdeal;
  }

  /** w·ln(c/C) for an action. */
  public double effort(int x, int u, double logProbability) {
    return effort == 0 ? 0 : effort * logRatio(x, u, logProbability);
  }

  /**
   * w·D(c ‖ C) at a state, times the state's probability, for a law laid out as [u][x]. It is +∞ if
   * the law has no action there.
   */
  double expectedEffort(int x, double probability, double[][] law) {
    double total = 0;
    double divergence = 0;
    for (int u = 0; u < law.length; u++) {
      total += law[u][x];
      if (law[u][x] > 0) divergence += law[u][x] * logRatio(x, u, Math.log(law[u][x]));
    }
    return total > 0 ? probability * effort * divergence : Double.POSITIVE_INFINITY;
  }

  /** −ln S(x'), or 0 if S depends on the step before. */
  public double stateCost(int next) {
    return stateCost[next];
  }

  /**
   * ln(s/S), for a move that had the given probability. The action is given both as an index, which
   * is −1 for a swarm's mean action, and as a point.
   */
  public double move(int x, int u, double[] action, int next, double probability) {
    if (!chargesMoves) return 0;
    return Math.log(probability)
        + (mdp.ideals().conditional() ? -logIdealState(x, u, action)[next] : stateCost[next]);
  }

  private double[] logIdealState(int x, int u, double[] action) {
    int pair = u * stateCost.length + x;
    double[] logs = u < 0 ? null : logIdealStates.get(pair);
    if (logs != null) return logs;
    logs = new double[stateCost.length];
    mdp.logIdealState(t, x, action, logs);
    if (u >= 0 && logIdealStates.size() < MAX_CACHED_WEIGHTS / logs.length)
      logIdealStates.put(pair, logs);
    return logs;
  }
}
