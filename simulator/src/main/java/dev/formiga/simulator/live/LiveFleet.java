package dev.formiga.simulator.live;

import dev.formiga.agent.Agents;
import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.agent.status.Reporting;
import dev.formiga.agent.status.Vitals;
import dev.formiga.agent.transport.Topics;
import dev.formiga.fleet.broadcast.BroadcastTiming;
import dev.formiga.fleet.dashboard.TelemetryPublisher;
import dev.formiga.fleet.node.BroadcasterNode;
import dev.formiga.fleet.node.BroadcasterReporting;
import dev.formiga.fleet.status.Waits;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.context.TrialStreams;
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
public final class LiveFleet implements MqttFleet.Participants, AutoCloseable {
  /** The broadcaster's thread reads this too. */
  private volatile TrialContext context;

  /** This is null for every class but the first. */
  private final @Nullable Link broadcasterLink;

  private final Link agentsLink;
  private final boolean replans;
  private @Nullable BroadcasterNode broadcaster;
  private @Nullable TelemetryPublisher telemetry;
  private @Nullable Reporting broadcasterReporting;
  private @Nullable Agents agents;
  private @Nullable Reporting reporting;
  private @Nullable LiveAgentBuffer buffer;
  private @Nullable FaultyFleet faulty;

  /** Whether the broadcaster has yet to be given the plan that the agents have been given. */
  private boolean hasNewPlan;

  /** If {@code replans}, the run goes on when a plan ends, since the next may be on its way. */
  public LiveFleet(TrialContext context, LinkOptions options, boolean replans) {
    this.replans = replans;
    this.context = context;
    broadcasterLink = context.agentClass == 0 ? Link.open(options) : null;
    agentsLink = Link.open(options);
  }

  @Override
  public void attach(RunContext run, SensorModel sensorModel, List<ActionBlock> actionBlocks) {
    Controller before = context.controller.broadcast;
    context = run.context();
    if (faulty != null) faulty.continueIn(run, sensorModel, actionBlocks);
    else if (buffer != null) buffer.continueIn(run, actionBlocks);
    else if (context.faults.any())
      faulty = new FaultyFleet(run, sensorModel, actionBlocks, FaultyLinks.AgentListener.NONE);
    else buffer = new LiveAgentBuffer(run, actionBlocks);
    if (before.digest().equals(context.controller.broadcast.digest())) return;
    if (agents != null) agents.receiver().stage(context.controller.fitted);
    hasNewPlan = true;
  }

  @Override
  public void start() throws IOException {
    if (buffer != null) {
      Agents started = agents(buffer).start();
      agents = started;
      reporting =
          new Reporting(
              agentsLink,
              "simulated-" + context.agentClass,
              () -> Vitals.of(started),
              () -> UpdateStatus.NONE);
      awaitListening(started);
    }
    if (broadcasterLink != null)
      context.broadcaster.payloadSources.warmUp(context.controller.broadcast);
    startBroadcaster();
  }

  private static void awaitListening(Agents agents) throws IOException {
    for (long start = System.nanoTime(); !agents.isListening(); Waits.sleep(2)) {
      if (System.nanoTime() - start > MqttFleet.PATIENCE.toNanos())
        throw new IOException("the broker did not let the agents listen");
    }
  }

  private Agents agents(LiveAgentBuffer buffer) {
    Agents all = new Agents(agentsLink, new Receiver(context.controller.fitted));
    for (int i = 0; i < context.size.agents; i++) {
      int agent = i;
      all.add(
          state -> buffer.read(agent, state),
          (step, action, safe) -> buffer.apply(agent, step, action, safe),
          context.streams.noise(0, TrialStreams.Use.AGENTS, agent));
    }
    return all;
  }

  private void startBroadcaster() {
    if (broadcasterLink == null) return;
    if (telemetry != null) telemetry.close();
    if (broadcasterReporting != null) broadcasterReporting.close();
    if (broadcaster != null) broadcaster.close();
    broadcaster =
        BroadcasterNode.start(
            broadcasterLink,
            context.controller.broadcast,
            controller ->
                context.broadcaster.payloadSources.create(controller, context.streams.seed()),
            BroadcastTiming.of(0).simulated());
    broadcaster.broadcaster().expectSuccessor(replans);
    telemetry =
        new TelemetryPublisher(
            broadcasterLink,
            any -> context.broadcaster.scenario,
            broadcaster.broadcaster()::snapshot);
    broadcasterReporting =
        BroadcasterReporting.start(
            broadcasterLink,
            "simulated-broadcaster",
            broadcaster.broadcaster(),
            () -> UpdateStatus.NONE);
  }

  @Override
  public void prepare(StepContext step) {
    if (buffer != null) buffer.copyStates();
    if (step.t == context.faults.restart()) startBroadcaster();
    // By now the agents of every class hold the new plan, so frames may name it.
    if (hasNewPlan && broadcaster != null)
      broadcaster.broadcaster().use(context.controller.broadcast);
    hasNewPlan = false;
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
  public void awaitActions(StepContext step, SentFrames frames, long deadline)
      throws InterruptedException {
    if (faulty != null) faulty.deliver(step, frames);
    else Objects.requireNonNull(buffer).awaitActions(step, frames, deadline);
  }

  /** Stops the fleet and erases what its broadcaster retained, so that the name is free again. */
  @Override
  public void close() {
    if (telemetry != null) telemetry.close();
    if (broadcasterReporting != null) broadcasterReporting.close();
    if (reporting != null) reporting.close();
    if (broadcaster != null && broadcasterLink != null) {
      broadcaster.close();
      for (String topic : List.of(Topics.CHECKPOINT, Topics.OUTLINE)) {
        var unused = broadcasterLink.retain(topic, new byte[0]); // Closing waits for it.
      }
    }
    if (agents != null) agents.close();
    if (broadcasterLink != null) broadcasterLink.close();
    agentsLink.close();
  }
}
