package dev.formiga.simulator.engine;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.simulator.context.ModelStep;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.metrics.Occupancy;
import dev.formiga.simulator.metrics.OutputMeter;
import dev.formiga.simulator.metrics.RunTotals;
import dev.formiga.simulator.run.CountSampler;
import dev.formiga.simulator.run.NoAllowedActionException;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;
import java.nio.IntBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Draws one step's flows out of the occupied states. With a tabulated kernel, the agents in a state
 * are split once, by Σᵤ c(u|x)·s(x'|x,u). Otherwise they are split by action and then by move.
 * Threads may draw for different states at once.
 */
final class FlowSampler {
  private final RunContext run;
  private final TrialContext context;
  private final RunTotals totals;
  private final StepContext step;
  private final Occupancy occupancy;
  private final Followers followers;
  private final @Nullable SuccessorTable table;

  // The step and the tilt that the agents were sent.
  private final long lawTime;
  private final double zeta;

  /** The law's running totals at this step, if it is a table and there is no tilt. */
  private final @Nullable IntBuffer cumulative;

  /** Takes the frame that the agents act on, or null if they need none. */
  FlowSampler(
      RunContext run,
      RunTotals totals,
      StepContext step,
      @Nullable Frame frame,
      Occupancy occupancy,
      Followers followers,
      @Nullable SuccessorTable table) {
    this.run = run;
    this.totals = totals;
    this.step = step;
    this.occupancy = occupancy;
    this.followers = followers;
    this.table = table;
    context = run.context();
    lawTime = frame == null ? step.t : frame.step();
    zeta = frame == null ? 0 : frame.zeta();
    int lawStep = context.controller.fitted.schedule().lawStep(lawTime);
    TableLaw law = context.controller.fitted.law().storedTable().orElse(null);
    cumulative =
        zeta == 0 && lawStep >= 0 && law != null && law.dependsOnState()
            ? law.totals(lawStep)
            : null;
    followers.list(occupancy);
  }

  /** Draws the flows out of the states at the positions from {@code from} up to {@code to}. */
  void draw(int from, int to, Noise noise, Flows flows, Workspace workspace) {
    requireActions(from, to);
    if (table == null) {
      for (int position = from; position < to; position++)
        splitTwice(position, noise, flows, workspace);
      return;
    }
    SuccessorSplit split = new SuccessorSplit(step, table);
    flows.reserve((to - from) * table.width);
    for (int position = from; position < to; position++)
      splitOnce(position, split, noise, flows, workspace);
    split.addActions(flows);
  }

  /**
   * Checks that a stored table has an action for some occupied states. Their rows lie far apart,
   * and a loop that does nothing else lets the processor fetch many of them at once.
   */
  private void requireActions(int from, int to) {
    if (cumulative == null) return;
    int width = FixedPointCdf.width(context.plant.actions.size());
    for (int position = from; position < to; position++) {
      if (cumulative.get(occupancy.states[position] * width) == FixedPointCdf.NO_ACTION)
        throw new NoAllowedActionException(step.t);
    }
  }

  /** Copies a state's action probabilities into the workspace. */
  private void loadLaw(int x, Workspace workspace) {
    double[] probabilities = workspace.probabilities;
    if (cumulative != null) {
      int start = x * FixedPointCdf.width(probabilities.length);
      for (int u = 0; u < probabilities.length; u++)
        probabilities[u] =
            FixedPointCdf.units(cumulative, start, probabilities.length, u)
                / (double) FixedPointCdf.ONE;
      return;
    }
    context.plant.states.point(x, workspace.state, 0);
    if (!workspace.decider.probabilities(lawTime, workspace.state, zeta, probabilities))
      throw new NoAllowedActionException(step.t);
  }

  /**
   * This has no loop of its own. The JIT would compile it again, with all that it calls, for each
   * loop that became hot, and that takes longer than a run of a million agents.
   */
  private void splitOnce(
      int position, SuccessorSplit split, Noise noise, Flows flows, Workspace workspace) {
    int x = occupancy.states[position];
    loadLaw(x, workspace);
    if (mayTakeForbidden(x, workspace)) {
      splitTwice(position, noise, flows, workspace);
      return;
    }
    split.begin(x, occupancy.counts[position], workspace.probabilities);
    split.drawCounts(followers.othersAt(occupancy, position), noise);
    moveFollowers(position, split, noise);
    split.addFlows(position, flows);
  }

  private void moveFollowers(int position, SuccessorSplit split, Noise noise) {
    for (int k = followers.firstAt(position); k >= 0; k = followers.after(k))
      followers.states[k] = split.drawOne(noise);
  }

  /**
   * Whether the workspace's probabilities allow a forbidden action, so that actions must be
   * counted.
   */
  private boolean mayTakeForbidden(int x, Workspace workspace) {
    for (int u = 0; u < workspace.probabilities.length; u++) {
      if (workspace.probabilities[u] > 0 && workspace.breaches.suspects(step, x, u)) return true;
    }
    return false;
  }

  private void splitTwice(int position, Noise noise, Flows flows, Workspace workspace) {
    loadLaw(occupancy.states[position], workspace);
    int[] counts = new int[workspace.probabilities.length];
    CountSampler.multinomial(
        followers.othersAt(occupancy, position),
        workspace.probabilities,
        counts.length,
        noise,
        counts);
    for (int u = 0; u < counts.length; u++) {
      if (counts[u] > 0) take(position, u, counts[u], noise, flows, workspace);
    }
    for (int k = followers.firstAt(position); k >= 0; k = followers.after(k)) {
      int u = FixedPointCdf.pick(workspace.probabilities, FixedPointCdf.draw(noise));
      take(position, u, 1, noise, flows, workspace);
      followers.states[k] = flows.to[flows.size - 1];
    }
  }

  /** Moves some agents that all took action u. */
  private void take(
      int position, int u, int agents, Noise noise, Flows flows, Workspace workspace) {
    int x = occupancy.states[position];
    ModelStep model = step.model();
    context.plant.actions.point(u, workspace.action, 0);
    if (run.measurements().watchesActions())
      workspace.checkConditions(
          step.t,
          asColumns(context.plant.states.point(x)),
          asColumns(workspace.action),
          OutputMeter.NO_CONSTANTS,
          1,
          totals);
    workspace.breaches.action(step, x, u, agents, totals);
    flows.actions[u] += agents;
    if (run.measurements().meter.readsActions()) flows.taken.add(x, u, agents);
    double actionCost = step.charged ? model.actionCost(x, u, workspace.probabilities[u]) : 0;
    drawMoves(
        x,
        u,
        agents,
        noise,
        workspace,
        (next, probability, count) -> {
          double cost =
              step.charged
                  ? actionCost + model.stageCost.move(x, u, workspace.action, next, probability)
                  : 0;
          flows.add(position, next, count, cost, cost * cost);
          workspace.breaches.move(step.t + 1, x, u, next, count, totals);
        });
  }

  private interface Arrivals {
    /** Takes some agents that reached a state, by a move of this probability. */
    void add(int next, double probability, int count);
  }

  private void drawMoves(
      int x, int u, int agents, Noise noise, Workspace workspace, Arrivals arrivals) {
    Row row = workspace.row;
    if (step.model().movesOneByOne(agents)) {
      Kernel.TransitionSampler sampler = step.model().sampler(workspace.action, row);
      for (int i = 0; i < agents; i++)
        arrivals.add(sampler.draw(x, u, noise), sampler.probability(), 1);
      return;
    }
    step.model().row(x, u, workspace.action, row);
    if (agents == 1) {
      int entry = row.draw(noise);
      arrivals.add(row.index(entry), row.value(entry), 1);
      return;
    }
    double[] probabilities = row.values();
    int[] counts = new int[probabilities.length];
    CountSampler.multinomial(agents, probabilities, probabilities.length, noise, counts);
    for (int entry = 0; entry < counts.length; entry++) {
      if (counts[entry] > 0) arrivals.add(row.index(entry), probabilities[entry], counts[entry]);
    }
  }

  private static double[][] asColumns(double[] point) {
    return Arrays.stream(point).mapToObj(value -> new double[] {value}).toArray(double[][]::new);
  }
}
