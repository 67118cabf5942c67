package dev.formiga.agent;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.Subscription;
import dev.formiga.agent.link.Topics;
import dev.formiga.runtime.Actuator;
import dev.formiga.runtime.Agent;
import dev.formiga.runtime.ControllerFormatException;
import dev.formiga.runtime.Outline;
import dev.formiga.runtime.RandomStreams;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.Sensor;
import dev.formiga.runtime.wire.Order;
import dev.formiga.runtime.wire.Verdict;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One or more agents on one link. Add them, then {@link #start}. Sensors and actuators are called
 * one at a time, but not always from the same thread: while they are quick, on the link's, which
 * saves a hand-over; otherwise on one of the agents' own, so that slow ones skip to the newest
 * frame and never fall behind. An exception from one is logged, and spares the others.
 */
public final class Agents implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Agents.class);

  private final Link link;
  private final Receiver receiver;
  private final Rounds rounds = new Rounds();
  private final List<Subscription> subscriptions = new CopyOnWriteArrayList<>();
  private final Set<Verdict> explained = EnumSet.noneOf(Verdict.class);
  private volatile boolean started;

  /** No agents yet. The link stays the caller's to close. */
  public Agents(Link link, Receiver receiver) {
    this.link = link;
    this.receiver = receiver;
  }

  /** Adds an agent with a random stream of its own. */
  public Agent add(Sensor sensor, Actuator actuator) {
    return add(sensor, actuator, RandomStreams.distinct(""));
  }

  /** Adds an agent. What it returns is for its own sensor and actuator to ask, on their thread. */
  public Agent add(Sensor sensor, Actuator actuator, RandomGenerator random) {
    if (started) throw new IllegalStateException("agents are added before the start");
    Agent agent = new Agent(receiver, sensor, actuator, random);
    rounds.agents.add(agent);
    return agent;
  }

  /** Sets what runs once all agents have had a turn in which some acted, such as a flush. */
  public Agents afterEachRound(Runnable action) {
    rounds.afterRound = action;
    return this;
  }

  /**
   * Lets agents with no controller follow a broadcaster that sends the law. They then take their
   * actions' names and their safe action from it too.
   */
  public Agents followOutlines() {
    subscriptions.add(
        link.subscribe(Topics.OUTLINE, 0, (topic, message, retained) -> outline(message)));
    return this;
  }

  /** Applies the safe action, and from then on follows the frames. */
  public Agents start() {
    started = true;
    rounds.pump.start();
    subscriptions.add(
        link.subscribe(Topics.ORDER, 0, (topic, message, retained) -> order(message)));
    subscriptions.add(
        link.subscribe(Topics.FRAME, 0, (topic, message, retained) -> frame(message, retained)));
    return this;
  }

  /** Whether a broker has granted its subscriptions, so that the next frame will reach it. */
  public boolean isListening() {
    return started
        && link.isConnected()
        && subscriptions.stream().allMatch(one -> one.ready().isDone());
  }

  /** Whether its thread runs. */
  public boolean isAlive() {
    return rounds.pump.isAlive();
  }

  /** What the agents have in common. */
  public Receiver receiver() {
    return receiver;
  }

  /** How many agents there are. */
  public int size() {
    return rounds.agents.size();
  }

  /** How many are not following the law. */
  public int safe() {
    return rounds.agents.size() - rounds.acting;
  }

  /** How many actions they have drawn from the law, in all. */
  public long actions() {
    return rounds.actions;
  }

  /** Applies every agent's safe action, and ends. */
  @Override
  public void close() {
    rounds.pump.close();
    subscriptions.forEach(Subscription::close);
  }

  private void frame(byte[] message, boolean retained) {
    Verdict verdict = receiver.receive(message, retained);
    if (verdict == Verdict.FRESH) {
      if (receiver.isOvertaken() || !rounds.actHere()) rounds.pump.wake();
    } else if (receiver.controller() != null && explained.add(verdict)) {
      explain(verdict);
    }
  }

  private static void explain(Verdict verdict) {
    switch (verdict) {
      case FOREIGN ->
          LOG.warn(
              "Ignoring frames for another controller. Give agents and broadcaster the same file.");
      case MALFORMED ->
          LOG.warn("Ignoring a malformed frame. See who else publishes on the frame topic.");
      case LATE -> LOG.warn("Ignoring a frame that was delayed on its way.");
      default -> {} // a failover brings rivals and repeats
    }
  }

  private void order(byte[] message) {
    Order order = Order.decode(message);
    if (order == null) return;
    receiver.halt(order.verb().holds());
    rounds.pump.wake();
  }

  private void outline(byte[] message) {
    try {
      if (message.length > 0) receiver.stage(Outline.decode("the broadcaster's outline", message));
      rounds.pump.wake();
    } catch (ControllerFormatException | IllegalArgumentException e) {
      LOG.warn("Ignoring an outline: {}", e.getMessage());
    }
  }
}
