package dev.formiga.simulator.context;

import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.model.kernel.RowSampler;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.FiniteStageCost;
import org.jspecify.annotations.Nullable;

/** One step of a finite plant's design model, as the engines draw it and charge for it. */
public final class ModelStep {
  public final FiniteStageCost stageCost;

  private final SimulatedPlant plant;
  private final int tick;
  private final @Nullable Kernel kernel;
  private final double @Nullable [][] pairDivergence;

  private final double @Nullable [][] userCost;

  ModelStep(SimulatedPlant plant, AdaptedController controller, int tick) {
    this.plant = plant;
    this.tick = tick;
    FiniteMdp mdp = plant.mdp();
    stageCost = new FiniteStageCost(mdp, tick, controller.commandsBlockedMoves);
    boolean averaged = plant.scenario.isAveraged();
    kernel = averaged || !plant.onGrid ? null : mdp.kernel(tick);
    pairDivergence = averaged || plant.onGrid ? null : mdp.pairDivergence(tick);
    userCost = kernel != null && plant.scenario.cost().isPresent() ? mdp.userCost(tick) : null;
  }

  /** A sampler of the move. On a shared plant it reads the mean action from {@code action}. */
  public Kernel.TransitionSampler sampler(double[] action, Row scratch) {
    return kernel != null
        ? kernel.sampler(scratch)
        : new RowSampler((x, u, row) -> row(x, u, action, row), scratch);
  }

  /** Tabulates the moves, or returns null if that would not pay for so many plants. */
  @Nullable MoveTable tabulate(int plants) {
    return kernel == null || plant.mdp().ideals().conditional()
        ? null
        : MoveTable.of(kernel, plants, stageCost, plant.actions);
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
    double effort = stageCost.effort(x, u, Math.log(probability));
    return userCost == null ? effort : effort + userCost[u][x];
  }

  /**
   * ln(s/S) for a move of the true plant. Such a move has no probability on the grid, so ln s is
   * replaced by its expected value.
   */
  public double roundedMove(int x, int u, double[] action, int next, Row row) {
    if (!stageCost.chargesMoves()) return 0;
    if (pairDivergence != null) return pairDivergence[u][x] + stageCost.stateCost(next);
    row(x, u, action, row);
    return stageCost.move(x, u, action, next, 1) - row.entropy();
  }
}
