package dev.formiga.simulator.fleet;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.model.Faults;
import dev.formiga.runtime.Actuator;
import dev.formiga.runtime.Agent;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.Sensor;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.context.TrialStreams;
import dev.formiga.simulator.run.ActionBlock;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A block of real agents, and the faulty links to them. Within a step, the frames that are on time
 * arrive first, and the repeated and reordered ones at 0.6 of the period. The actions that are in
 * force at 0.9 of the period move the plant.
 */
public final class FaultyLinks {
  /** A repeated or reordered frame comes up to this many steps late. */
  private static final int LONGEST_LAG = 3;

  /** Is told what agents receive and do, so that a test can audit them. */
  public interface AgentListener {
    AgentListener NONE = new AgentListener() {};

    /** A message reached an agent. */
    default void received(int agent, long now, SentFrames.Sent message) {}

    /** An actuator was set, on the arrival of {@code cause} or else by the clock. */
    default void applied(
        int agent, long now, SentFrames.@Nullable Sent cause, double[] action, boolean safe) {}
  }

  /**
   * A connection to the broadcaster. The agents from {@code from} to {@code to} share it, since
   * they receive the same frames.
   */
  private static final class Connection {
    final Receiver receiver;
    final int from;
    final int joins;
    int to;
    boolean losing;

    Connection(Receiver receiver, int from, int joins, boolean losing) {
      this.receiver = receiver;
      this.from = from;
      this.joins = joins;
      this.losing = losing;
    }
  }

  private record LateFrame(Connection connection, SentFrames.Sent sent) {}

  private RunContext run;
  private TrialContext context;

  /** The run under each plan that has been replaced, while its frames may still be under way. */
  private final Deque<RunContext> earlierPlans = new ArrayDeque<>();

  private SensorModel sensorModel;
  private final FaultyFleet.FaultyAgents faultyAgents;
  private ActionBlock block;
  private final AgentListener listener;
  private final Faults.LinkFaults link;
  private final Noise noise;
  private final long period;
  private final Agent[] agents;
  private final boolean[] fresh;
  private final List<Connection> connections = new ArrayList<>();
  private final List<List<LateFrame>> lateFrames = new ArrayList<>();
  private final double[] seen;
  private final Frame frame = new Frame();
  private long now;
  private int t;
  private SentFrames.@Nullable Sent cause;
  private SentFrames.@Nullable Sent decoded;

  /** The workspace of the present step if that step adds to the cost, and otherwise null. */
  private @Nullable Workspace charging;

  FaultyLinks(
      RunContext run,
      SensorModel sensorModel,
      FaultyFleet.FaultyAgents faultyAgents,
      ActionBlock block,
      AgentListener listener) {
    this.run = run;
    this.sensorModel = sensorModel;
    this.faultyAgents = faultyAgents;
    this.block = block;
    this.listener = listener;
    context = run.context();
    link = context.faults.link();
    noise = run.noise(TrialStreams.Use.FAULTS, block.first);
    period = VirtualBroadcaster.period(context);
    agents = new Agent[block.size];
    fresh = new boolean[block.size];
    seen = new double[context.plant.states.dimension()];
    for (int lag = 0; lag <= LONGEST_LAG; lag++) lateFrames.add(new ArrayList<>());
    for (int i = 0; i < agents.length; i++) {
      SimulatedDevice device = new SimulatedDevice(i);
      agents[i] =
          new Agent(
              connectionFor(i).receiver,
              context.size.shared ? Sensor.NONE : device,
              device,
              block.noise);
    }
  }

  private Connection connectionFor(int agent) {
    int number = block.first + agent;
    boolean dead = number < faultyAgents.deadEnd();
    boolean late = number >= faultyAgents.stuckEnd() && number < faultyAgents.lateEnd();
    int joins =
        dead ? Integer.MAX_VALUE : late ? 1 + noise.nextInt(context.faults.agents().joinBy()) : 0;
    if (connections.isEmpty()
        || connections.get(connections.size() - 1).joins != joins
        || (link.isRandom() && !dead)) {
      connections.add(
          new Connection(
              new Receiver(context.controller.fitted, () -> now, Duration.ZERO),
              agent,
              joins,
              happens(link.loss())));
    }
    Connection connection = connections.get(connections.size() - 1);
    connection.to = agent + 1;
    return connection;
  }

  /**
   * Goes on with the agents that are left. Each has fetched any new controller before its first
   * frame.
   */
  void continueIn(RunContext next, SensorModel nextSensors, ActionBlock nextBlock) {
    Controller controller = next.context().controller.fitted;
    if (!controller.digest().equals(context.controller.fitted.digest())) {
      connections.forEach(connection -> connection.receiver.stage(controller));
      earlierPlans.addFirst(run);
      if (earlierPlans.size() > link.delay() + LONGEST_LAG) earlierPlans.removeLast();
    }
    run = next;
    context = next.context();
    sensorModel = nextSensors;
    block = nextBlock;
  }

  void step(StepContext step, SentFrames arriving, Workspace workspace) {
    t = step.t;
    charging = step.charged ? workspace : null;
    Arrays.fill(fresh, false);
    for (SentFrames.Sent sent : arriving.sent()) {
      now = sent.time() + link.delay() * period;
      for (Connection connection : connections) carry(connection, sent);
    }
    now = t * period + period * 6 / 10;
    List<LateFrame> due = lateFrames.get(t % lateFrames.size());
    for (LateFrame late : due) deliver(late.connection, late.sent);
    due.clear();
    now = t * period + period * 9 / 10;
    cause = null;
    for (int i = 0; i < agents.length; i++) {
      if (block.itemOf(i) < 0) continue;
      agents[i].poll();
      if (!fresh[i]) block.markIdle(block.itemOf(i));
    }
  }

  private void carry(Connection connection, SentFrames.Sent sent) {
    if (t < connection.joins || loses(connection)) return;
    if (happens(link.reorder())) hold(connection, sent, 1 + noise.nextInt(LONGEST_LAG));
    else deliver(connection, sent);
    if (happens(link.repeat())) hold(connection, sent, noise.nextInt(LONGEST_LAG + 1));
  }

  /**
   * Whether the next frame is lost. A burst ends with probability 1/burst, and begins often enough
   * that the overall share of lost frames is the scenario's.
   */
  private boolean loses(Connection connection) {
    if (link.burst() == 1 || link.loss() == 1) return happens(link.loss());
    connection.losing =
        connection.losing
            ? !happens(1 / link.burst())
            : happens(link.loss() / (1 - link.loss()) / link.burst());
    return connection.losing;
  }

  private boolean happens(double probability) {
    return probability > 0 && noise.nextDouble() < probability;
  }

  private void hold(Connection connection, SentFrames.Sent sent, int steps) {
    lateFrames.get((t + steps) % lateFrames.size()).add(new LateFrame(connection, sent));
  }

  private void deliver(Connection connection, SentFrames.Sent sent) {
    cause = sent;
    connection.receiver.receive(sent.bytes(), false);
    for (int i = connection.from; i < connection.to; i++) {
      if (block.itemOf(i) < 0) continue;
      listener.received(block.first + i, now, sent);
      agents[i].poll();
    }
  }

  /** One agent's sensor and actuator. */
  private final class SimulatedDevice implements Sensor, Actuator {
    private final int agent;

    SimulatedDevice(int agent) {
      this.agent = agent;
    }

    @Override
    public boolean read(double[] state) {
      block.plants.points().get(block.itemOf(agent), state);
      boolean known = sensorModel.ofSelf(state, noise);
      if (charging != null || block.lawInputs != null)
        System.arraycopy(state, 0, seen, 0, seen.length);
      return known;
    }

    @Override
    public void apply(long step, double[] action, boolean safe) {
      int number = block.first + agent;
      listener.applied(number, now, cause, action, safe);
      if (t > 0 && number >= faultyAgents.deadEnd() && number < faultyAgents.stuckEnd()) return;
      block.set(block.itemOf(agent), action);
      fresh[agent] = !safe;
      if (safe || cause == null || (charging == null && block.lawInputs == null)) return;
      if (!cause.equals(decoded) && frame.decode(cause.bytes())) decoded = cause;
      if (block.lawInputs != null)
        block.lawInputs.set(block.itemOf(agent), step, frame.zeta(), seen);
      if (charging != null) charge(charging, block.itemOf(agent), action);
    }

    /** A frame that comes late may name an earlier plan, and that plan's law then made the draw. */
    private void charge(Workspace present, int item, double[] action) {
      for (RunContext earlier : earlierPlans) {
        if (!earlier.context().controller.isNamedBy(frame)) continue;
        earlier
            .workspaces()
            .with(own -> block.setLogProbability(item, own.logProbability(frame, seen, action)));
        return;
      }
      block.setLogProbability(item, present.logProbability(frame, seen, action));
    }
  }
}
