package dev.formiga.simulator.live;

import dev.formiga.control.dynamics.Points;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.fleet.SentFrames;
import dev.formiga.simulator.run.ActionBlock;
import dev.formiga.simulator.run.PlantBlock;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Stands between the plant's thread and live agents, holding their states and their actions. */
final class LiveAgentBuffer {
  private RunContext run;
  private List<ActionBlock> actionBlocks;
  private final double[][] states;
  private final double[][] actions;

  /** By agent: the step of the action in force if the law drew it, or else −1. */
  private final long[] drawnAt;

  /** The agents that an event has taken out of the run. */
  private final BitSet departed = new BitSet();

  private int present;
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
    present = drawnAt.length;
    copyStates();
  }

  /** Goes on with the agents that these blocks hold, under the run's present controller. */
  synchronized void continueIn(RunContext next, List<ActionBlock> blocks) {
    run = next;
    actionBlocks = blocks;
    for (int agent = 0; agent < actions.length; agent++) departed.set(agent, itemOf(agent) < 0);
    present = actions.length - departed.cardinality();
  }

  private ActionBlock blockOf(int agent) {
    return actionBlocks.get(agent / Points.BLOCK);
  }

  private int itemOf(int agent) {
    return blockOf(agent).itemOf(agent % Points.BLOCK);
  }

  /** Copies the plants' states, for agents to read. */
  synchronized void copyStates() {
    for (int agent = 0; agent < states.length; agent++) {
      if (!departed.get(agent)) blockOf(agent).plants.points().get(itemOf(agent), states[agent]);
    }
  }

  /**
   * Copies an agent's state. Returns false if it has left, or is on a shared plant, whose state
   * comes in the frames.
   */
  synchronized boolean read(int agent, double[] state) {
    if (states.length == 0 || departed.get(agent)) return false;
    System.arraycopy(states[agent], 0, state, 0, state.length);
    return true;
  }

  synchronized void apply(int agent, long step, double[] action, boolean safe) {
    if (departed.get(agent)) return;
    System.arraycopy(action, 0, actions[agent], 0, action.length);
    drawnAt[agent] = safe ? -1 : step;
    if (safe || step < newestStep) return;
    if (step > newestStep) drawnAtNewest = 0;
    newestStep = step;
    if (++drawnAtNewest == present) notifyAll();
  }

  /**
   * Waits until all agents have acted on the step's frame or the deadline has passed, and then
   * copies their actions into the blocks.
   */
  synchronized void awaitActions(StepContext step, SentFrames frames, long deadline)
      throws InterruptedException {
    Frame frame = frames.sent().isEmpty() ? new Frame() : frames.frame();
    long sent = frame.kind().isIdle() ? Long.MAX_VALUE : frame.step();
    while ((newestStep < sent || (newestStep == sent && drawnAtNewest < present))
        && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    run.workspaces().with(workspace -> fill(step, frame, sent, workspace));
  }

  private void fill(StepContext step, Frame frame, long sent, Workspace workspace) {
    boolean isKnownLaw = run.context().controller.isNamedBy(frame);
    for (int agent = 0; agent < actions.length; agent++) {
      if (departed.get(agent)) continue;
      ActionBlock block = blockOf(agent);
      int item = itemOf(agent);
      block.set(item, actions[agent]);
      if (drawnAt[agent] < sent) {
        block.markIdle(item);
      } else if (step.charged) {
        // A plant that has fallen behind gets a draw of unknown probability: one from a later step,
        // or from the plan before.
        double[] seen = states.length > 0 ? states[agent] : workspace.next;
        block.setLogProbability(
            item,
            drawnAt[agent] == sent && isKnownLaw
                ? workspace.logProbability(frame, seen, actions[agent])
                : Double.NaN);
      }
    }
  }
}
