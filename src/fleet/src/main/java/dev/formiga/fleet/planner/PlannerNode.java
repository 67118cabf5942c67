package dev.formiga.fleet.planner;

import dev.formiga.agent.status.StatusRequest;
import dev.formiga.agent.threads.PeriodicTask;
import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Topics;
import dev.formiga.agent.transport.Transport;
import dev.formiga.fleet.planner.PlannerStatus.State;
import dev.formiga.fleet.release.PlanReleases;
import dev.formiga.fleet.status.Waits;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Runs a planner on a transport, and publishes its status. Of two planners for one fleet, the one
 * that started later stands by while it hears the other.
 */
public final class PlannerNode implements AutoCloseable {
  private static final int TICK_MILLIS = 100;
  private static final long HEARTBEAT = PlannerStatus.HEARTBEAT_MILLIS * 1_000_000L;

  /** After connecting it listens this many nanoseconds for the run, and for another planner. */
  private static final long TIME_TO_LISTEN = 500_000_000;

  private final Transport transport;
  private final StatusKeeper keeper = new StatusKeeper(System::nanoTime, System::currentTimeMillis);
  private final PlannerLoop loop;
  private final List<Subscription> subscriptions;
  private final PeriodicTask planning;
  private final PeriodicTask publishing;
  private volatile boolean isAsked;
  private volatile long standsByUntil = System.nanoTime();
  private volatile long listensUntil = System.nanoTime() + TIME_TO_LISTEN;
  private @Nullable PlannerStatus published;
  private long publishedAt;
  private boolean closed;

  /**
   * Starts to plan.
   *
   * @param transport borrowed for frames, readings and the status
   * @param releases on another transport, so that no frame waits behind a file
   * @throws dev.formiga.control.io.InputException if the file is no scenario with {@code replan}
   */
  public PlannerNode(Transport transport, Path scenario, PlanGate gate, PlanReleases releases) {
    this.transport = transport;
    FleetObserver observer = new FleetObserver(System::nanoTime, System::currentTimeMillis);
    loop =
        new PlannerLoop(
            scenario,
            (plan, time) -> gate.objection(plan, time).or(this::objectionIfStandingBy),
            releases,
            observer,
            keeper,
            System::nanoTime,
            System::currentTimeMillis);
    subscriptions =
        List.of(
            transport.subscribeLive(Topics.FRAME, observer::onFrame),
            transport.subscribeLive(Topics.SENSOR, observer::onReading),
            transport.subscribe(
                Topics.CHECKPOINT, (topic, message, retained) -> observer.onCheckpoint(message)),
            transport.subscribeLive(StatusRequest.TOPIC, message -> isAsked = true),
            transport.subscribeLive(PlannerStatus.TOPIC, this::onStatus));
    planning = new PeriodicTask("formiga-planner", TICK_MILLIS, this::plan);
    publishing = new PeriodicTask("formiga-planner-status", TICK_MILLIS, this::publish);
  }

  /** How it is doing. */
  public PlannerStatus status() {
    return keeper.status();
  }

  /** Whether it leaves the planning to another planner. */
  public boolean standsBy() {
    return System.nanoTime() - standsByUntil < 0;
  }

  /** Objects to a finished plan if another planner was heard while it was being designed. */
  private Optional<String> objectionIfStandingBy() {
    return standsBy() ? Optional.of("Another planner was running.") : Optional.empty();
  }

  private boolean isListening() {
    return transport.isConnected()
        && subscriptions.stream().allMatch(each -> each.ready().isDone());
  }

  private void plan() {
    if (!isListening()) listensUntil = System.nanoTime() + TIME_TO_LISTEN;
    if (System.nanoTime() - listensUntil >= 0 && !standsBy()) loop.poll();
  }

  private void onStatus(byte[] message) {
    PlannerStatus other = PlannerStatus.decode(message);
    Instant own = status().started();
    if (other == null || other.started().equals(own)) return;
    boolean leads = other.started().isBefore(own) && other.state() != State.STOPPED;
    if (other.started().isBefore(own))
      standsByUntil = System.nanoTime() + (leads ? 3 * HEARTBEAT : 0);
    isAsked = !leads;
  }

  private synchronized void publish() {
    if (!isListening()) published = null;
    if (closed || !isListening() || standsBy()) return;
    PlannerStatus now = status();
    boolean isKnown =
        published != null
            && published.state() == now.state()
            && published.detail().equals(now.detail());
    if (isKnown && !isAsked && System.nanoTime() - publishedAt < HEARTBEAT) return;
    isAsked = false;
    published = now;
    publishedAt = System.nanoTime();
    var unused = transport.retain(PlannerStatus.TOPIC, now.encode());
  }

  /** Ends, and leaves word on the broker that it was stopped. */
  @Override
  public void close() {
    planning.close();
    publishing.close();
    subscriptions.forEach(Subscription::close);
    CompletableFuture<Void> kept;
    synchronized (this) {
      closed = true;
      if (standsBy() || !transport.isConnected()) return;
      kept = transport.retain(PlannerStatus.TOPIC, status().in(State.STOPPED).encode());
    }
    try {
      Waits.await(kept, 2, "the broker does not answer");
    } catch (IOException e) {
      LoggerFactory.getLogger(PlannerNode.class)
          .warn("The stop was not published: {}", e.getMessage());
    }
  }
}
