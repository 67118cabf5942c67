package dev.formiga.agent;

import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Topics;
import dev.formiga.agent.transport.Transport;
import dev.formiga.runtime.Actuator;
import dev.formiga.runtime.Agent;
import dev.formiga.runtime.ControllerFormatException;
import dev.formiga.runtime.ControllerStub;
import dev.formiga.runtime.RandomStreams;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.Sensor;
import dev.formiga.runtime.wire.FrameVerdict;
import dev.formiga.runtime.wire.Order;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One or more agents on one transport. Add them, then call {@link #start}. Sensors and actuators
 * are called one at a time, but not always from the same thread. While they are quick, they are
 * called on the transport's thread, which saves a hand-over. Otherwise they are called on a thread
 * of this object, so that slow ones skip to the newest frame and never fall behind. An exception
 * from one is logged, and does not affect the others. Calls overlap in one case only: when a call
 * has not returned for a second, another thread applies the safe actions that fall due, through
 * every actuator but the one that is stuck.
 */
public final class Agents implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Agents.class);

  private final Transport transport;
  private final Receiver receiver;
  private final AgentScheduler scheduler;
  private final List<Subscription> subscriptions = new CopyOnWriteArrayList<>();
  private final Set<FrameVerdict> loggedVerdicts = EnumSet.noneOf(FrameVerdict.class);
  private final Transport.Handler handler = this::onMessage;
  private volatile AgentThreads threads;
  private @Nullable Order ignoredOrder;
  private volatile boolean started;

  /** Creates an empty group of agents. The caller still has to close the transport. */
  public Agents(Transport transport, Receiver receiver) {
    this.transport = transport;
    this.receiver = receiver;
    this.scheduler = new AgentScheduler(receiver);
    this.threads = new AgentThreads(scheduler, receiver);
  }

  /** Adds an agent with a random stream of its own. */
  public Agent add(Sensor sensor, Actuator actuator) {
    return add(sensor, actuator, RandomStreams.distinct(""));
  }

  /**
   * Adds an agent. Only its own sensor and actuator should query the returned object, while they
   * are being called.
   */
  public Agent add(Sensor sensor, Actuator actuator, RandomGenerator random) {
    if (started) throw new IllegalStateException("agents are added before the start");
    return scheduler.add(sensor, actuator, random);
  }

  /**
   * Sets an action, such as a flush, that runs after each round in which some agent acted. A round
   * polls every agent once.
   */
  public Agents afterEachRound(Runnable action) {
    scheduler.afterRound = action;
    return this;
  }

  /**
   * Lets agents with no controller follow a broadcaster that sends the law. They then take their
   * actions' names and their safe action from it too.
   */
  public Agents followOutlines() {
    subscriptions.add(transport.subscribe(Topics.OUTLINE, handler));
    return this;
  }

  /** Applies the safe action, and from then on follows the frames. */
  public Agents start() {
    started = true;
    receiver.expectOrders();
    threads.start();
    subscriptions.add(transport.subscribe(Topics.ORDER, handler));
    subscriptions.add(transport.subscribe(Topics.FRAME, handler));
    return this;
  }

  /** Returns whether its subscriptions are in effect, so that the next frame will reach it. */
  public boolean isListening() {
    return started
        && transport.isConnected()
        && subscriptions.stream().allMatch(one -> one.ready().isDone());
  }

  /** Whether its thread runs. */
  public boolean isAlive() {
    return threads.areRunning();
  }

  /** Returns the receiver that all of these agents share. */
  public Receiver receiver() {
    return receiver;
  }

  /** How many agents there are. */
  public int size() {
    return scheduler.size();
  }

  /** How many have their safe action in force. One whose actuator refused it is not counted. */
  public int safe() {
    return scheduler.size() - scheduler.unsafe();
  }

  /** Whether an actuator has refused the safe action, which is being tried again. */
  public boolean isSafeActionFailing() {
    return scheduler.isFailing();
  }

  /** Whether a sensor or an actuator has not returned for the timeout, and at least a second. */
  public boolean isStalled() {
    return threads.isStalled();
  }

  /** How many actions they have drawn from the law, in all. */
  public long actions() {
    return scheduler.actions();
  }

  /**
   * Applies every agent's safe action, and ends. It waits for slow actuators however many there
   * are, and keeps trying one that throws. Called by a sensor or an actuator, it returns at once,
   * and the safe actions follow.
   *
   * @throws IllegalStateException if a safe action has failed or hung for four seconds. Calling
   *     this again tries again.
   */
  @Override
  public void close() {
    scheduler.beginStopping();
    try {
      if (scheduler.isCalledFromRound()) threads.stopLater();
      else if (started) stop();
    } finally {
      subscriptions.forEach(Subscription::close);
    }
  }

  private synchronized void stop() {
    if (scheduler.hasStopped() && !threads.areRunning()) return;
    if (!threads.areRunning()) {
      threads = new AgentThreads(scheduler, receiver);
      threads.start();
    }
    threads.stop();
    if (scheduler.hasStopped()) return;
    String message =
        scheduler.unsafe() == 0
            ? "the safe actions may not have been delivered: a call failed or did not return"
            : scheduler.unsafe() + " of " + size() + " agents did not take the safe action";
    LOG.error("Closing failed: {}.", message);
    throw new IllegalStateException(message);
  }

  private void onMessage(String topic, byte[] message, boolean retained) {
    if (topic.equals(Topics.FRAME)) onFrame(message, retained);
    else if (topic.equals(Topics.ORDER)) onOrder(message);
    else onOutline(message);
  }

  private void onFrame(byte[] message, boolean retained) {
    receiver.roundTrip(transport.roundTrip());
    FrameVerdict verdict = receiver.receive(message, retained);
    if (verdict == FrameVerdict.LATE) transport.measureRoundTrip();
    if (verdict == FrameVerdict.FRESH) {
      if (receiver.isOvertaken() || !scheduler.tryRoundOnThisThread()) threads.wake();
    } else if (receiver.controller() != null && loggedVerdicts.add(verdict)) {
      logIgnoredFrame(verdict);
    }
  }

  private static void logIgnoredFrame(FrameVerdict verdict) {
    switch (verdict) {
      case FOREIGN ->
          LOG.warn(
              "Ignoring frames for another controller. Give agents and broadcaster the same file.");
      case MALFORMED ->
          LOG.warn("Ignoring a malformed frame. See who else publishes on the frame topic.");
      case LATE ->
          LOG.warn("Ignoring frames that were delayed, or whose link has too long a round trip.");
      default -> {} // Frames from a rival, and repeated frames, are normal in a failover.
    }
  }

  private void onOrder(byte[] message) {
    Order order = Order.decode(message);
    if (order == null) return;
    if (!receiver.order(order) && !order.equals(ignoredOrder)) {
      ignoredOrder = order;
      LOG.warn("Ignoring the order \"{}\": it has no number, or a newer one was heard.", order);
    }
    threads.wake();
  }

  private void onOutline(byte[] message) {
    try {
      if (message.length > 0)
        receiver.stage(ControllerStub.decode("the broadcaster's outline", message));
      threads.wake();
    } catch (ControllerFormatException | IllegalArgumentException e) {
      LOG.warn("Ignoring an outline: {}", e.getMessage());
    }
  }
}
