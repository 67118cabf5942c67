package dev.formiga.simulator.live;

import dev.formiga.runtime.wire.Frame;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.fleet.SentFrames;
import dev.formiga.simulator.run.ActionBlock;
import dev.formiga.simulator.run.PlantBlock;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Stands between the plant's thread and live agents, holding their states and their actions. */
final class LiveAgentBuffer {
  private final RunContext run;
  private final List<ActionBlock> actionBlocks;
  private final double[][] states;
  private final double[][] actions;

  /** By agent: the step of the action in force if the law drew it, or else −1. */
  private final long[] drawnAt;

  private long newestStep = -1;
  private int drawnAtNewest;

  LiveAgentBuffer(RunContext run, List<ActionBlock> actionBlocks) {
    this.run = run;
    this.actionBlocks = actionBlocks;
    TrialContext context = run.context();
    states =
        new double[context.size.shared ? 0 : context.size.agents][context.plant.states.dimension()];
    actions = new double[context.size.agents][];
    Arrays.setAll(
        actions,
        agent ->
            PlantBlock.column(
                actionBlocks.get(0).columns(), 0, new double[context.plant.actions.dimension()]));
    drawnAt = new long[context.size.agents];
    Arrays.fill(drawnAt, -1);
    copyStates();
  }

  /** Copies the plants' states, for agents to read. */
  synchronized void copyStates() {
    for (ActionBlock block : actionBlocks) {
      for (int i = 0; states.length > 0 && i < block.size; i++)
        block.plants.points().get(i, states[block.first + i]);
    }
  }

  /** Copies an agent's state. Returns false on a shared plant, whose state comes in the frames. */
  synchronized boolean read(int agent, double[] state) {
    if (states.length > 0) System.arraycopy(states[agent], 0, state, 0, state.length);
    return states.length > 0;
  }

  synchronized void apply(int agent, long step, double[] action, boolean safe) {
    System.arraycopy(action, 0, actions[agent], 0, action.length);
    drawnAt[agent] = safe ? -1 : step;
    if (safe || step < newestStep) return;
    if (step > newestStep) drawnAtNewest = 0;
    newestStep = step;
    if (++drawnAtNewest == drawnAt.length) notifyAll();
  }

  /**
   * Waits until all agents have acted on the step's frame or the deadline has passed, and then
   * copies their actions into the blocks.
   */
  synchronized void awaitActions(StepContext step, SentFrames frames, long deadline)
      throws InterruptedException {
    Frame frame = frames.sent().isEmpty() ? new Frame() : frames.frame();
    long sent = frame.kind().isIdle() ? Long.MAX_VALUE : frame.step();
    while ((newestStep < sent || (newestStep == sent && drawnAtNewest < drawnAt.length))
        && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    run.workspaces()
        .with(
            workspace -> actionBlocks.forEach(block -> fill(step, block, frame, sent, workspace)));
  }

  private void fill(
      StepContext step, ActionBlock block, Frame frame, long sent, Workspace workspace) {
    for (int i = 0, agent = block.first; i < block.size; i++, agent++) {
      block.set(i, actions[agent]);
      if (drawnAt[agent] < sent) {
        block.markIdle(i);
      } else if (step.charged) {
        // A plant that has fallen behind gets a later step's draw, of unknown probability.
        block.setLogProbability(
            i,
            drawnAt[agent] > sent
                ? Double.NaN
                : workspace.logProbability(
                    frame, states.length > 0 ? states[agent] : workspace.next, actions[agent]));
      }
    }
  }
}
