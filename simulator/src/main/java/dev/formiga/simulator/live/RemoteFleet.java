package dev.formiga.simulator.live;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Topics;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.io.InputException;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.fleet.status.Waits;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.context.TrialStreams;
import dev.formiga.simulator.fleet.SensorModel;
import dev.formiga.simulator.fleet.SentFrames;
import dev.formiga.simulator.run.ActionBlock;
import dev.formiga.simulator.run.RunContext;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.jr.ob.JSON;

/**
 * A broadcaster and agents that run elsewhere. Agents publish their action lines. On a shared plant
 * any ids will do; independent ones are plant-0, plant-1, ..., and their states go out as lines
 * too. In a mixed fleet the name of the class takes the place of "plant".
 */
public final class RemoteFleet implements MqttFleet.Participants {
  private static final String STATES = "state";
  private static final String ID = "plant";
  private static final int BATCH = 1 << 14;

  private final TrialContext context;
  private final Link link;
  private final boolean replans;

  private final Map<String, Integer> agents = new HashMap<>();
  private final Noise noise;
  private @Nullable Attached attached;

  private record Attached(
      LiveAgentBuffer buffer, SensorModel sensorModel, List<ActionBlock> blocks) {}

  /** If {@code replans}, a planner may have replaced the controller before the run begins. */
  public RemoteFleet(TrialContext context, Link link, boolean replans) {
    this.replans = replans;
    this.context = context;
    this.link = link;
    noise = context.streams.noise(0, TrialStreams.Use.FAULTS, 0);

    for (int agent = 0; !context.size.shared && agent < context.size.agents; agent++)
      agents.put(id(agent), agent);
  }

  private String id(int agent) {
    String name = context.fleet.isMixed() ? context.className() : ID;
    return context.size.agents == 1 ? name : name + "-" + agent;
  }

  @Override
  public void attach(RunContext run, SensorModel sensorModel, List<ActionBlock> actionBlocks) {
    LiveAgentBuffer buffer =
        attached == null ? new LiveAgentBuffer(run, actionBlocks) : attached.buffer;
    buffer.continueIn(run, actionBlocks);
    attached = new Attached(buffer, sensorModel, actionBlocks);
  }

  @Override
  public void start() throws IOException {
    LiveAgentBuffer buffer = Objects.requireNonNull(attached).buffer;
    Subscription actions =
        link.subscribeLive(
            Topics.ACTION,
            message ->
                new String(message, StandardCharsets.UTF_8)
                    .lines()
                    .forEach(line -> onActionLine(line, buffer)));
    Waits.await(
        actions.ready(),
        MqttFleet.PATIENCE_SECONDS,
        "the broker did not let the plant listen to actions");
  }

  /**
   * Takes one action line. Anything else is skipped, and so is an agent beyond the fleet's size.
   */
  private void onActionLine(String line, LiveAgentBuffer buffer) {
    Map<String, Object> fields;
    try {
      fields = JSON.std.mapFrom(line);
    } catch (JacksonException notJson) {
      return;
    }
    if (fields == null
        || !(fields.get("agent") instanceof String id)
        || !(fields.get("t") instanceof Number step)) return;
    double[] action = action(fields.get("action"));
    if (action == null) return;
    if (agents.size() < context.size.agents) agents.putIfAbsent(id, agents.size());
    Integer agent = agents.get(id);
    if (agent != null)
      buffer.apply(agent, step.longValue(), action, !Objects.equals(fields.get("safe"), false));
  }

  private double @Nullable [] action(@Nullable Object given) {
    Map<String, Object> values = new HashMap<>();
    if (given instanceof String name) values.put(context.plant.actions.variables().get(0), name);
    if (given instanceof Map<?, ?> numbers) {
      numbers.forEach(
          (name, value) ->
              values.put(
                  name.toString(),
                  value instanceof Number number ? number.doubleValue() : Double.NaN));
    }
    double[] point = new double[context.plant.actions.dimension()];
    boolean whole =
        new Reading(values, 0).locate(context.plant.actions, point)
            && Arrays.stream(point).allMatch(Double::isFinite);
    return whole && context.plant.actions.contains(point) ? point : null;
  }

  @Override
  public void prepare(StepContext step) {
    if (context.size.shared) return;
    Attached own = Objects.requireNonNull(attached);
    own.buffer.copyStates();
    StringBuilder lines = new StringBuilder();
    double[] state = new double[context.plant.states.dimension()];
    for (int agent = 0; agent < context.size.agents; agent++) {
      if (own.buffer.read(agent, state) && own.sensorModel.ofSelf(state, noise)) {
        Map<String, Object> line =
            new HashMap<>(Reading.of(context.plant.states, state, 0).values());
        line.put("agent", id(agent));
        lines.append(JSON.std.asString(line)).append('\n');
      }
      if (lines.length() < BATCH && agent < context.size.agents - 1) continue;
      link.send(STATES, lines.toString().getBytes(StandardCharsets.UTF_8));
      lines.setLength(0);
    }
  }

  @Override
  public boolean begins(Frame frame) {
    if (!replans && !context.controller.isNamedBy(frame)) {
      throw new InputException(
          "`controller`",
          "the fleet's broadcaster runs another controller",
          "Give the file that it runs");
    }
    return !frame.kind().isIdle() && frame.step() == 0;
  }

  @Override
  public boolean isElsewhere() {
    return true;
  }

  @Override
  public void awaitActions(StepContext step, SentFrames frames, long deadline)
      throws InterruptedException {
    Attached own = Objects.requireNonNull(attached);
    own.buffer.awaitActions(step, frames, deadline);
    // The effort of actions that were drawn from a law that is not known here cannot be charged.
    if (step.charged && !frames.sent().isEmpty() && !context.controller.isNamedBy(frames.frame()))
      own.blocks.forEach(block -> Arrays.fill(block.plants.costs, Double.NaN));
  }
}
