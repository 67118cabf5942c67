package dev.formiga.simulator;

import dev.formiga.agent.Agents;
import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.link.Topics;
import dev.formiga.fleet.broadcast.Pace;
import dev.formiga.fleet.broadcast.Station;
import dev.formiga.fleet.status.Waits;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.wire.Frame;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A broadcaster and agents in this process, on a real broker. With faults, the frames that the
 * broker delivers go on through the faulty links of a {@link FaultyCrowd}.
 */
final class LiveFleet implements LiveCrowd.Fleet, AutoCloseable {
  private final World world;
  private final Link broadcasterLink;
  private final Link agentsLink;
  private @Nullable Station station;
  private @Nullable Agents agents;
  private @Nullable Switchboard switchboard;
  private @Nullable FaultyCrowd faulty;

  LiveFleet(World world, LinkOptions options) {
    this.world = world;
    broadcasterLink = Link.open(options);
    agentsLink = Link.open(options);
  }

  @Override
  public void start(Site site, Senses senses, List<Squad> squads) throws IOException {
    if (world.faults.any()) {
      faulty = new FaultyCrowd(site, senses, squads, Wiring.Witness.NONE);
    } else {
      switchboard = new Switchboard(site, squads);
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

  private Agents agents(Site site, Switchboard board) {
    Agents all = new Agents(agentsLink, new Receiver(world.controller));
    for (int i = 0; i < world.agents; i++) {
      int agent = i;
      all.add(
          state -> board.read(agent, state),
          (step, action, safe) -> board.apply(agent, step, action, safe),
          site.noise(World.Use.AGENTS, agent));
    }
    return all;
  }

  private void startStation() {
    if (station != null) station.close();
    station =
        Station.start(
            broadcasterLink,
            world.controller,
            controller -> world.guidances.create(controller, world.plan.seed()),
            Pace.of(0));
  }

  @Override
  public void prepare(Stage stage) {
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
  public void settle(Stage stage, Cue cue, long deadline) throws InterruptedException {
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
