package dev.formiga.simulator.fleet;

import dev.formiga.control.internal.threads.CoreAffinity;
import dev.formiga.control.solve.finite.TableBuilder;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.simulator.context.ActionTable;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.run.ActionBlock;
import dev.formiga.simulator.run.CountSampler;
import dev.formiga.simulator.run.NoAllowedActionException;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A fleet with no faults. Every frame arrives at once, so each agent only has to decide. */
public final class IdealFleet implements FleetModel {
  private RunContext run;
  private TrialContext context;
  private List<ActionBlock> actionBlocks;
  private final boolean counted;
  private final @Nullable VirtualBroadcaster broadcaster;

  /**
   * If {@code counted}, a shared plant's agents form one block, with an item for each action and
   * one more for the agents that have gone safe.
   */
  public IdealFleet(RunContext run, List<ActionBlock> actionBlocks, boolean counted) {
    this.run = run;
    this.actionBlocks = actionBlocks;
    this.counted = counted;
    context = run.context();
    broadcaster = context.broadcaster.needsReadings ? VirtualBroadcaster.of(run) : null;
  }

  @Override
  public void continueIn(RunContext next, SensorModel sensorModel, List<ActionBlock> blocks) {
    run = next;
    context = next.context();
    actionBlocks = blocks;
    if (broadcaster != null) broadcaster.continueIn(context);
  }

  @Override
  public double act(StepContext step, @Nullable Map<String, ?> reading) {
    Frame frame = broadcaster == null ? null : broadcaster.step(step.t, reading).frame();
    double zeta = frame == null ? 0 : frame.zeta();
    long t = frame == null ? step.t : frame.step();
    boolean mayAct = frame == null || !frame.kind().isIdle();
    int lawStep = mayAct ? context.controller.fitted.schedule().lawStep(t) : -1;
    TableLaw stored = zeta == 0 ? context.controller.fitted.law().storedTable().orElse(null) : null;
    TableLaw lawTable =
        lawStep < 0 || context.size.shared ? null : stored != null ? stored : tabulate(t, zeta);
    int tableStep = stored != null ? lawStep : 0;
    // A block draws from its table as it moves, which is too late for robots that block each other.
    ActionTable forBlocks =
        lawTable == null || context.scenario.robotsBlock()
            ? null
            : stored != null && t == step.t
                ? step.actionTable()
                : ActionTable.of(lawTable, tableStep, step, context.size.agents);
    CoreAffinity.forEach(
        actionBlocks.size(),
        k -> {
          ActionBlock block = actionBlocks.get(k);
          BitSet unserved = block.follow(forBlocks);
          if (unserved.isEmpty()) return;
          run.workspaces()
              .with(
                  workspace -> {
                    if (frame != null && context.size.shared) {
                      actOnShared(step, block, workspace, frame);
                      return;
                    }
                    for (int i = unserved.nextSetBit(0); i >= 0; i = unserved.nextSetBit(i + 1)) {
                      if (lawTable != null && !block.plants.isOutsideLaw(i)) {
                        actByTable(step, block, workspace, i, lawTable, tableStep);
                      } else {
                        block.plants.state(i, workspace.state);
                        decide(step, block, workspace, i, mayAct, t, zeta);
                      }
                    }
                  });
        });
    return zeta;
  }

  /**
   * This step's law as a table, or null unless the law depends only on a state's index and there
   * are at least as many agents as states.
   */
  private @Nullable TableLaw tabulate(long t, double zeta) {
    boolean byIndex =
        context.controller.fitted.law().storedTable().isPresent()
            || (context.plant.onGrid && context.controller.fitted.law().finite().isPresent());
    if (!byIndex || context.plant.states.size() > context.size.agents) return null;
    double[][] law = new double[context.plant.actions.size()][context.plant.states.size()];
    run.workspaces()
        .with(
            workspace -> {
              for (int x = 0; x < context.plant.states.size(); x++) {
                context.plant.states.point(x, workspace.state, 0);
                if (!workspace.decider.probabilities(
                    t, workspace.state, zeta, workspace.probabilities)) continue;
                for (int u = 0; u < law.length; u++) law[u][x] = workspace.probabilities[u];
              }
            });
    TableBuilder lawTable = new TableBuilder(context.plant.states, context.plant.actions, 1);
    lawTable.add(0, law);
    return lawTable.build();
  }

  private static void actByTable(
      StepContext step,
      ActionBlock block,
      Workspace workspace,
      int agent,
      TableLaw lawTable,
      int lawStep) {
    int x = block.plants.indices[agent];
    int u = lawTable.pick(lawStep, x, FixedPointCdf.draw(block.noise));
    if (u < 0) {
      block.plants.state(agent, workspace.state);
      fallBack(step, block, workspace, agent);
      return;
    }
    block.set(agent, u);
    if (step.charged) block.setLogProbability(agent, Math.log(lawTable.probability(lawStep, x, u)));
  }

  private void actOnShared(StepContext step, ActionBlock block, Workspace workspace, Frame frame) {
    boolean hasState = frame.kind() == Frame.Kind.STATE;
    for (int v = 0; v < workspace.state.length; v++)
      workspace.state[v] = hasState ? frame.value(v) : Double.NaN;
    boolean hasProbabilities =
        hasState
            ? workspace.decider.probabilities(
                frame.step(), workspace.state, 0, workspace.probabilities)
            : workspace.readLaw(frame);
    if (counted) {
      actByCounts(step, block, workspace, hasProbabilities);
    } else if (hasProbabilities) {
      actByProbabilities(step, block, workspace);
    } else {
      for (int i = 0; i < block.size; i++)
        decide(step, block, workspace, i, hasState, frame.step(), 0);
    }
  }

  private void actByProbabilities(StepContext step, ActionBlock block, Workspace workspace) {
    double[] logs = new double[workspace.probabilities.length];
    for (int u = 0; step.charged && u < logs.length; u++)
      logs[u] = Math.log(workspace.probabilities[u]);
    for (int i = 0; i < block.size; i++) {
      int u = FixedPointCdf.pick(workspace.probabilities, FixedPointCdf.draw(block.noise));
      block.set(i, u);
      if (step.charged) block.setLogProbability(i, logs[u]);
    }
  }

  /** Item u holds the agents that take action u, and the last item those that have gone safe. */
  private void actByCounts(
      StepContext step, ActionBlock block, Workspace workspace, boolean hasProbabilities) {
    int safeItem = block.size - 1;
    if (hasProbabilities) {
      int[] counts = new int[safeItem];
      CountSampler.multinomial(
          context.size.agents, workspace.probabilities, safeItem, block.noise, counts);
      double[] weights = new double[block.size];
      for (int u = 0; u < safeItem; u++) {
        weights[u] = counts[u];
        block.set(u, u);
        if (step.charged) block.setLogProbability(u, Math.log(workspace.probabilities[u]));
      }
      block.weights = weights;
      return;
    }
    if (context.controller.fitted.safeAction() instanceof SafeAction.Nominal)
      throw new NoAllowedActionException(step.t);
    if (workspace.decider.fallBack(step.t, workspace.state, block.noise, workspace.action)
        || block.weights == null) {
      block.weights = new double[block.size];
      block.weights[safeItem] = context.size.agents;
      if (context.controller.fitted.safeAction() instanceof SafeAction.Fixed)
        block.set(safeItem, workspace.action);
    }
    for (int item = 0; item < block.size; item++) block.markIdle(item);
  }

  /** Decides one agent's action at the state that the workspace holds. */
  private static void decide(
      StepContext step,
      ActionBlock block,
      Workspace workspace,
      int agent,
      boolean mayAct,
      long t,
      double zeta) {
    if (mayAct
        && workspace.decider.decide(t, workspace.state, zeta, block.noise, workspace.action)) {
      block.set(agent, workspace.action);
      if (step.charged)
        block.setLogProbability(
            agent, workspace.logProbability(t, workspace.state, zeta, workspace.action));
    } else {
      fallBack(step, block, workspace, agent);
    }
  }

  private static void fallBack(
      StepContext step, ActionBlock block, Workspace workspace, int agent) {
    if (workspace.decider.fallBack(step.t, workspace.state, block.noise, workspace.action))
      block.set(agent, workspace.action);
    block.markIdle(agent);
  }
}
