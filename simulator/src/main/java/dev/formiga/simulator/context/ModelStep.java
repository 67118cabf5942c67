package dev.formiga.simulator.context;

import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.FiniteStageCost;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One step of a finite plant's design model, as the engines draw it and charge for it. */
public final class ModelStep {
  public final FiniteStageCost stageCost;

  private final SimulatedPlant plant;
  private final PerStep<Optional<MoveTable>> moveTables;
  private final int tick;
  private final @Nullable Kernel kernel;
  private final double @Nullable [][] pairDivergence;

  private final double @Nullable [][] userCost;

  ModelStep(TrialContext context, int tick) {
    plant = context.plant;
    moveTables = context.moveTables;
    this.tick = tick;
    FiniteMdp mdp = plant.mdp();
    stageCost = new FiniteStageCost(mdp, tick, context.controller.commandsBlockedMoves);
    boolean averaged = plant.scenario.isAveraged();
    kernel = averaged || !plant.onGrid ? null : mdp.kernel(tick);
    pairDivergence = averaged || plant.onGrid ? null : mdp.pairDivergence(tick);
    userCost = kernel != null && mdp.costs().chargesPairs() ? mdp.costs().pairs(tick) : null;
  }

  /** A sampler of the move. On a shared plant it reads the mean action from {@code action}. */
  public Kernel.TransitionSampler sampler(double[] action, Row scratch) {
    return kernel != null
        ? kernel.sampler(scratch)
        : Kernel.TransitionSampler.of((x, u, row) -> row(x, u, action, row), scratch);
  }

  /** The moves as a table, which the first caller builds. It is null if it would save no time. */
  public @Nullable MoveTable moveTable() {
    return kernel == null || plant.mdp().ideals().conditional()
        ? null
        : moveTables.at(tick).orElse(null);
  }

  /** Whether a number of agents with one state and action are faster to move one by one. */
  public boolean movesOneByOne(int agents) {
    return kernel != null && kernel.drawsFasterThanListing(agents);
  }

  /** Lists s(·|x,u). The action is both an index, or −1 for a swarm's mean, and a point. */
  public void row(int x, int u, double[] action, Row row) {
    if (kernel != null) kernel.row(x, u, row);
    else plant.model.discretization().orElseThrow().row(tick, x, action, row);
  }

  /** What an independent agent on the grid pays for an action: its effort and the user's cost. */
  public double actionCost(int x, int u, double probability) {
    double effort = stageCost.effort(x, u, QuickLog.of(probability));
    return userCost == null ? effort : effort + userCost[u][x];
  }

  /**
   * Adds ln(s/S) to each plant's cost, for its move on the true plant. Such a move has no
   * probability on the grid, so ln s is replaced by its expected value. A move from or to a state
   * that is not finite, whose index is −1, costs +∞.
   *
   * @param meanAction the action of a shared plant that feels the swarm's mean
   */
  public void chargeRoundedMoves(
      int[] from, int[] taken, double[] meanAction, int[] to, Row row, double[] costs) {
    double[][] divergence = pairDivergence;
    if (divergence != null && stageCost.chargesMoves()) {
      chargeTabulated(divergence, stageCost, from, taken, to, costs);
      return;
    }
    for (int i = 0; i < costs.length; i++) {
      if ((from[i] | to[i]) < 0) {
        costs[i] = Double.POSITIVE_INFINITY;
      } else if (stageCost.chargesMoves()) {
        row(from[i], taken[i], meanAction, row);
        costs[i] += stageCost.move(from[i], taken[i], meanAction, to[i], 1) - row.entropy();
      }
    }
  }

  private static void chargeTabulated(
      double[][] divergence,
      FiniteStageCost stageCost,
      int[] from,
      int[] taken,
      int[] to,
      double[] costs) {
    for (int i = 0; i < costs.length; i++) {
      if ((from[i] | to[i]) < 0) costs[i] = Double.POSITIVE_INFINITY;
      else costs[i] += divergence[taken[i]][from[i]] + stageCost.stateCost(to[i]);
    }
  }
}
