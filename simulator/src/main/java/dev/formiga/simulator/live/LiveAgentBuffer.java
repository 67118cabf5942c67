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
  private final RunContext site;
  private final List<ActionBlock> squads;
  private final double[][] states;
  private final double[][] actions;

  /** By agent: the step of the action in force if the law drew it, or else −1. */
  private final long[] drawnAt;

  private long newestStep = -1;
  private int drawnAtNewest;

  LiveAgentBuffer(RunContext site, List<ActionBlock> squads) {
    this.site = site;
    this.squads = squads;
    TrialContext world = site.world();
    states = new double[world.shared ? 0 : world.agents][world.states.dimension()];
    actions = new double[world.agents][];
    Arrays.setAll(
        actions,
        agent ->
            PlantBlock.column(squads.get(0).actions, 0, new double[world.actions.dimension()]));
    drawnAt = new long[world.agents];
    Arrays.fill(drawnAt, -1);
    show();
  }

  /** Copies the plants' states, for agents to read. */
  synchronized void show() {
    for (ActionBlock squad : squads) {
      for (int i = 0; states.length > 0 && i < squad.size; i++)
        squad.herd.points.get(i, states[squad.first + i]);
    }
  }

  /** Returns false on a shared plant, whose state comes in the frames. */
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
   * Waits until all agents have acted on the step's frame, or the deadline, and fills the squads.
   */
  synchronized void settle(StepContext stage, SentFrames cue, long deadline)
      throws InterruptedException {
    Frame frame = cue.sent().isEmpty() ? new Frame() : cue.frame();
    long step = frame.kind().isIdle() ? Long.MAX_VALUE : frame.step();
    while ((newestStep < step || (newestStep == step && drawnAtNewest < drawnAt.length))
        && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    site.benches().with(bench -> squads.forEach(squad -> fill(stage, squad, frame, step, bench)));
  }

  private void fill(StepContext stage, ActionBlock squad, Frame frame, long step, Workspace bench) {
    for (int i = 0, agent = squad.first; i < squad.size; i++, agent++) {
      squad.set(i, actions[agent]);
      if (drawnAt[agent] < step) {
        squad.markIdle(i);
      } else if (stage.charged) {
        // A plant that has fallen behind feels a later step's draw, whose chance it does not know.
        squad.logChances[i] =
            drawnAt[agent] > step
                ? Double.NaN
                : bench.logChance(
                    frame, states.length > 0 ? states[agent] : bench.next, actions[agent]);
      }
    }
  }
}
