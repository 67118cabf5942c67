package dev.formiga.simulator.fleet;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.threads.CoreAffinity;
import dev.formiga.control.model.Faults;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialStreams;
import dev.formiga.simulator.run.ActionBlock;
import dev.formiga.simulator.run.RunContext;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The real broadcaster, frames and agents under virtual time, with a scenario's faults. */
public final class FaultyFleet implements FleetModel {
  private static final SentFrames SILENCE = new SentFrames(List.of());

  private RunContext run;
  private final VirtualBroadcaster broadcaster;
  private final FaultyLinks[] links;
  private final Queue<SentFrames> underWay = new ArrayDeque<>();

  public FaultyFleet(
      RunContext run,
      SensorModel sensorModel,
      List<ActionBlock> actionBlocks,
      FaultyLinks.AgentListener listener) {
    this.run = run;
    broadcaster = VirtualBroadcaster.of(run);
    FaultyAgents faultyAgents =
        FaultyAgents.draw(
            run.context().faults.agents(),
            run.context().size.agents,
            run.noise(TrialStreams.Use.FAULTS, Integer.MAX_VALUE));
    links = new FaultyLinks[actionBlocks.size()];
    CoreAffinity.forEach(
        links.length,
        k ->
            links[k] =
                new FaultyLinks(run, sensorModel, faultyAgents, actionBlocks.get(k), listener));
  }

  /**
   * Which agents are faulty. Agents are all alike, so the first ones are taken as dead, the next as
   * stuck, and the next as joining late. Each component is the index at which its group ends.
   */
  record FaultyAgents(int deadEnd, int stuckEnd, int lateEnd) {
    /** Rounds at random, so that even a single agent is dead in the right share of runs. */
    static FaultyAgents draw(Faults.AgentFaults shares, int agents, Noise noise) {
      double offset = noise.nextDouble();
      return new FaultyAgents(
          (int) (agents * shares.dead() + offset),
          (int) (agents * (shares.dead() + shares.stuck()) + offset),
          (int) (agents * (shares.dead() + shares.stuck() + shares.late()) + offset));
    }
  }

  @Override
  public void continueIn(RunContext next, SensorModel sensorModel, List<ActionBlock> blocks) {
    run = next;
    broadcaster.continueIn(next.context());
    for (int k = 0; k < links.length; k++) links[k].continueIn(next, sensorModel, blocks.get(k));
  }

  @Override
  public double act(StepContext step, @Nullable Map<String, ?> reading) {
    SentFrames frames = broadcaster.step(step.t, reading);
    deliver(step, frames);
    return frames.sent().isEmpty() ? Double.NaN : frames.frame().zeta();
  }

  /** Sends a step's frames over the links, and lets every agent act on what arrives. */
  public void deliver(StepContext step, SentFrames frames) {
    underWay.add(frames);
    SentFrames arriving =
        underWay.size() > run.context().faults.link().delay() ? underWay.remove() : SILENCE;
    CoreAffinity.forEach(
        links.length,
        k -> run.workspaces().with(workspace -> links[k].step(step, arriving, workspace)));
  }
}
