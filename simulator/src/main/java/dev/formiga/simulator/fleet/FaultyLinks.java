package dev.formiga.simulator.fleet;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.model.Faults;
import dev.formiga.runtime.Actuator;
import dev.formiga.runtime.Agent;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.Sensor;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.run.ActionBlock;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A squad of real agents, and the faulty links to them. Within a step, frames come first, then the
 * repeated and reordered ones at 0.6 of the period. At 0.9 the plant feels what is in force.
 */
public final class FaultyLinks {
  /** A repeated or reordered frame comes up to this many steps late. */
  private static final int LONGEST_LAG = 3;

  /** Hears what agents do, for audits. */
  public interface Witness {
    Witness NONE = new Witness() {};

    /** A message reached an agent. */
    default void heard(int agent, long now, SentFrames.Sent message) {}

    /** An actuator was set, on the arrival of {@code cause} or else by the clock. */
    default void applied(
        int agent, long now, SentFrames.@Nullable Sent cause, double[] action, boolean safe) {}
  }

  /**
   * A connection, shared by the agents from {@code from} to {@code to} since they hear the same.
   */
  private static final class Line {
    final Receiver receiver;
    final int from;
    final int joins;
    int to;
    boolean losing;

    Line(Receiver receiver, int from, int joins, boolean losing) {
      this.receiver = receiver;
      this.from = from;
      this.joins = joins;
      this.losing = losing;
    }
  }

  private record Straggler(Line line, SentFrames.Sent sent) {}

  private final TrialContext world;
  private final SensorModel senses;
  private final FaultyFleet.Roster roster;
  private final ActionBlock squad;
  private final Witness witness;
  private final Faults.Link link;
  private final Noise chance;
  private final long period;
  private final Agent[] agents;
  private final boolean[] fresh;
  private final List<Line> lines = new ArrayList<>();
  private final List<List<Straggler>> stragglers = new ArrayList<>();
  private final double[] seen;
  private final Frame frame = new Frame();
  private long now;
  private int t;
  private SentFrames.@Nullable Sent cause;
  private SentFrames.@Nullable Sent decoded;

  /** The bench of a step that is charged. */
  private @Nullable Workspace charging;

  FaultyLinks(
      RunContext site,
      SensorModel senses,
      FaultyFleet.Roster roster,
      ActionBlock squad,
      Witness witness) {
    this.senses = senses;
    this.roster = roster;
    this.squad = squad;
    this.witness = witness;
    world = site.world();
    link = world.faults.link();
    chance = site.noise(TrialContext.Use.FAULTS, squad.first);
    period = VirtualBroadcaster.period(world);
    agents = new Agent[squad.size];
    fresh = new boolean[squad.size];
    seen = new double[world.states.dimension()];
    for (int lag = 0; lag <= LONGEST_LAG; lag++) stragglers.add(new ArrayList<>());
    for (int i = 0; i < agents.length; i++) {
      Device device = new Device(i);
      agents[i] =
          new Agent(lineFor(i).receiver, world.shared ? Sensor.NONE : device, device, squad.noise);
    }
  }

  private Line lineFor(int agent) {
    int number = squad.first + agent;
    boolean dead = number < roster.deadEnd();
    boolean late = number >= roster.stuckEnd() && number < roster.lateEnd();
    int joins =
        dead ? Integer.MAX_VALUE : late ? 1 + chance.nextInt(world.faults.crew().joinBy()) : 0;
    if (lines.isEmpty()
        || lines.get(lines.size() - 1).joins != joins
        || (link.isRandom() && !dead)) {
      lines.add(
          new Line(
              new Receiver(world.controller, () -> now, Duration.ZERO),
              agent,
              joins,
              happens(link.loss())));
    }
    Line line = lines.get(lines.size() - 1);
    line.to = agent + 1;
    return line;
  }

  void step(StepContext stage, SentFrames arriving, Workspace bench) {
    t = stage.t;
    charging = stage.charged ? bench : null;
    Arrays.fill(fresh, false);
    for (SentFrames.Sent sent : arriving.sent()) {
      now = sent.time() + link.delay() * period;
      for (Line line : lines) carry(line, sent);
    }
    now = t * period + period * 6 / 10;
    List<Straggler> due = stragglers.get(t % stragglers.size());
    for (Straggler straggler : due) deliver(straggler.line, straggler.sent);
    due.clear();
    now = t * period + period * 9 / 10;
    cause = null;
    for (int i = 0; i < agents.length; i++) {
      agents[i].poll();
      if (!fresh[i]) squad.markIdle(i);
    }
  }

  private void carry(Line line, SentFrames.Sent sent) {
    if (t < line.joins || loses(line)) return;
    if (happens(link.reorder())) hold(line, sent, 1 + chance.nextInt(LONGEST_LAG));
    else deliver(line, sent);
    if (happens(link.repeat())) hold(line, sent, chance.nextInt(LONGEST_LAG + 1));
  }

  /** A burst ends with chance 1/burst, and begins as often as makes the share lost come right. */
  private boolean loses(Line line) {
    if (link.burst() == 1 || link.loss() == 1) return happens(link.loss());
    line.losing =
        line.losing
            ? !happens(1 / link.burst())
            : happens(link.loss() / (1 - link.loss()) / link.burst());
    return line.losing;
  }

  private boolean happens(double probability) {
    return probability > 0 && chance.nextDouble() < probability;
  }

  private void hold(Line line, SentFrames.Sent sent, int steps) {
    stragglers.get((t + steps) % stragglers.size()).add(new Straggler(line, sent));
  }

  private void deliver(Line line, SentFrames.Sent sent) {
    cause = sent;
    line.receiver.receive(sent.bytes(), false);
    for (int i = line.from; i < line.to; i++) {
      witness.heard(squad.first + i, now, sent);
      agents[i].poll();
    }
  }

  /** One agent's sensor and actuator. */
  private final class Device implements Sensor, Actuator {
    private final int agent;

    Device(int agent) {
      this.agent = agent;
    }

    @Override
    public boolean read(double[] state) {
      squad.herd.points.get(agent, state);
      boolean known = senses.ofSelf(state, chance);
      if (charging != null) System.arraycopy(state, 0, seen, 0, seen.length);
      return known;
    }

    @Override
    public void apply(long step, double[] action, boolean safe) {
      int number = squad.first + agent;
      witness.applied(number, now, cause, action, safe);
      if (t > 0 && number >= roster.deadEnd() && number < roster.stuckEnd()) return;
      squad.set(agent, action);
      fresh[agent] = !safe;
      if (safe || charging == null || cause == null) return;
      if (!cause.equals(decoded) && frame.decode(cause.bytes())) decoded = cause;
      squad.logChances[agent] = charging.logChance(frame, seen, action);
    }
  }
}
