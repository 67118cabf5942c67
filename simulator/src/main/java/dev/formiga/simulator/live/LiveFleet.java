package dev.formiga.simulator.live;

import dev.formiga.agent.Agents;
import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.link.Topics;
import dev.formiga.fleet.broadcast.BroadcastTiming;
import dev.formiga.fleet.broadcast.MqttBroadcaster;
import dev.formiga.fleet.status.Waits;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.simulator.LiveTrial;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.fleet.FaultyFleet;
import dev.formiga.simulator.fleet.FaultyLinks;
import dev.formiga.simulator.fleet.SensorModel;
import dev.formiga.simulator.fleet.SentFrames;
import dev.formiga.simulator.run.ActionBlock;
import dev.formiga.simulator.run.RunContext;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A broadcaster and agents in this process, on a real broker. With faults, the frames that the
 * broker delivers go on through the faulty links of a {@link FaultyFleet}.
 */
public final class LiveFleet implements MqttFleet.Fleet, AutoCloseable {
  private final TrialContext world;
  private final Link broadcasterLink;
  private final Link agentsLink;
  private @Nullable MqttBroadcaster station;
  private @Nullable Agents agents;
  private @Nullable LiveAgentBuffer switchboard;
  private @Nullable FaultyFleet faulty;

  public LiveFleet(TrialContext world, LinkOptions options) {
    this.world = world;
    broadcasterLink = Link.open(options);
    agentsLink = Link.open(options);
  }

  @Override
  public void start(RunContext site, SensorModel senses, List<ActionBlock> squads)
      throws IOException {
    if (world.faults.any()) {
      faulty = new FaultyFleet(site, senses, squads, FaultyLinks.Witness.NONE);
    } else {
      switchboard = new LiveAgentBuffer(site, squads);
      agents = agents(site, switchboard).start();
      awaitListening(agents);
    }
    world.guidances.warmUp(world.controller);
    startStation();
  }

  private static void awaitListening(Agents agents) throws IOException {
    for (long start = System.nanoTime(); !agents.isListening(); Waits.pause(2)) {
      if (System.nanoTime() - start > LiveTrial.PATIENCE.toNanos())
        throw new IOException("the broker did not let the agents listen");
    }
  }

  private Agents agents(RunContext site, LiveAgentBuffer board) {
    Agents all = new Agents(agentsLink, new Receiver(world.controller));
    for (int i = 0; i < world.agents; i++) {
      int agent = i;
      all.add(
          state -> board.read(agent, state),
          (step, action, safe) -> board.apply(agent, step, action, safe),
          site.noise(TrialContext.Use.AGENTS, agent));
    }
    return all;
  }

  private void startStation() {
    if (station != null) station.close();
    station =
        MqttBroadcaster.start(
            broadcasterLink,
            world.controller,
            controller -> world.guidances.create(controller, world.plan.seed()),
            BroadcastTiming.of(0));
  }

  @Override
  public void prepare(StepContext stage) {
    if (switchboard != null) switchboard.show();
    if (stage.t == world.faults.restart()) startStation();
  }

  @Override
  public boolean begins(Frame frame) {
    return !frame.kind().isIdle();
  }

  @Override
  public boolean isElsewhere() {
    return false;
  }

  @Override
  public void settle(StepContext stage, SentFrames cue, long deadline) throws InterruptedException {
    if (faulty != null) faulty.deliver(stage, cue);
    else Objects.requireNonNull(switchboard).settle(stage, cue, deadline);
  }

  /** Stops the fleet and erases what its broadcaster retained, so that the name is free again. */
  @Override
  public void close() {
    if (station != null) {
      station.close();
      for (String topic : List.of(Topics.CHECKPOINT, Topics.OUTLINE)) {
        var unused = broadcasterLink.retain(topic, new byte[0]); // closing the link waits for it
      }
    }
    if (agents != null) agents.close();
    broadcasterLink.close();
    agentsLink.close();
  }
}
