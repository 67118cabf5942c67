package dev.formiga.simulator.context;

import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.model.kernel.RowSampler;
import dev.formiga.control.solve.finite.FiniteMdp;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One step of a finite plant's design model, and what it charges: ln(s/S) + w·ln(c/C). */
public final class FiniteStageCost {
  private static final int MAX_CACHED_WEIGHTS = 1 << 23;

  /** Whether there is an S. If not, a move costs nothing. */
  public final boolean judgesMoves;

  private final SimulatedPlant plant;
  private final AdaptedController controller;
  private final FiniteMdp mdp;
  private final int tick;
  private final double effort;
  private final double[][] logIdealAction;
  private final double[] stateCost;
  private final @Nullable Kernel kernel;
  private final double @Nullable [][] pairCost;
  private final Map<Integer, double[]> logIdeals = new ConcurrentHashMap<>();

  FiniteStageCost(SimulatedPlant plant, AdaptedController controller, int tick) {
    this.plant = plant;
    this.controller = controller;
    this.tick = tick;
    mdp = plant.mdp();
    effort = plant.scenario.effort();
    judgesMoves = mdp.ideals().state() != null;
    logIdealAction = mdp.logIdealAction(tick);
    stateCost = mdp.stateCost(tick);
    boolean averaged = plant.scenario.isAveraged();
    kernel = averaged || !plant.onGrid ? null : mdp.kernel(tick);
    pairCost = averaged || plant.onGrid ? null : mdp.pairCost(tick);
  }

  /** A sampler of the move. On a shared plant it reads the mean action from {@code action}. */
  public Kernel.Sampler sampler(double[] action, Row scratch) {
    return kernel != null
        ? kernel.sampler(scratch)
        : new RowSampler((x, u, row) -> row(x, u, action, row), scratch);
  }

  /** Whether a number of agents with one state and action are faster to move one by one. */
  public boolean movesOneByOne(int agents) {
    return kernel != null && kernel.drawsFasterThanListing(agents);
  }

  /** Lists s(·|x,u). The action is both a member, or −1 for a swarm's mean, and a point. */
  public void row(int x, int u, double[] action, Row row) {
    if (kernel != null) kernel.row(x, u, row);
    else plant.model.discretization().orElseThrow().row(tick, x, action, row);
  }

  /**
   * w·ln(c/C). A blocked move, as an agent makes that has misread its cell, is compared with C as
   * the scenario states it. So is every action at a state where the law commands blocked moves.
   */
  public double effort(int x, int u, double logProbability) {
    double logIdeal = logIdealAction[u][x];
    if (logIdeal == Double.NEGATIVE_INFINITY || controller.commandsBlockedMoves.get(x))
      logIdeal = mdp.logStatedIdealAction(tick)[u][x];
    return effort * (logProbability - logIdeal);
  }

  /** −ln S(x'), or 0 if S depends on the step before. */
  public double stateCost(int next) {
    return stateCost[next];
  }

  /** ln(s/S), for a move that had the given chance. */
  public double move(int x, int u, double[] action, int next, double probability) {
    if (!judgesMoves) return 0;
    return Math.log(probability)
        + (mdp.ideals().conditional() ? -logIdeal(x, u, action)[next] : stateCost[next]);
  }

  /** The same for a move of the true plant, which has no chance on the grid: ln s is its mean. */
  public double roundedMove(int x, int u, double[] action, int next, Row row) {
    if (!judgesMoves) return 0;
    if (pairCost != null) return pairCost[u][x] + stateCost[next];
    row(x, u, action, row);
    return move(x, u, action, next, 1) - row.entropy();
  }

  private double[] logIdeal(int x, int u, double[] action) {
    int pair = u * stateCost.length + x;
    double[] logs = u < 0 ? null : logIdeals.get(pair);
    if (logs != null) return logs;
    logs = new double[stateCost.length];
    mdp.logIdealState(tick, x, action, logs);
    if (u >= 0 && logIdeals.size() < MAX_CACHED_WEIGHTS / logs.length) logIdeals.put(pair, logs);
    return logs;
  }
}
