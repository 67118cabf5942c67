package dev.formiga.fleet.broadcast;

import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.runtime.wire.Order;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Sends one frame a step, or stands by while another broadcaster does. It owns no thread and no
 * transport: hand it what arrives, and call {@link #poll} by each {@link #deadline}. Any thread may
 * call it.
 */
public final class Broadcaster {
  /** Where its messages go. No method may block, or call back into the broadcaster. */
  public interface Outlet {
    /** Publishes a frame to agents and broadcasters. */
    void send(byte[] frame);

    /** Saves a checkpoint, publishes it to other broadcasters, and retains it for later ones. */
    void retain(Checkpoint checkpoint);

    /** Saves a standby's checkpoint, for {@link #restore}, without publishing it. */
    default void save(Checkpoint checkpoint) {}

    /** Retains the stub of a controller whose law the frames are about to carry. */
    default void retainStub(Controller controller) {}

    /** Runs a task that may take seconds. The broadcaster's lock is not held. */
    default void runSlowTask(Runnable task) {
      task.run();
    }
  }

  private final BroadcastTiming timing;
  private final LongSupplier clock;
  private final Outlet outlet;
  private final Function<Controller, PayloadSource> payloadSources;
  private final RunTimeline timeline = new RunTimeline();
  private final PlanClock planClock;
  private final LeaderElection election;
  private final ReadingAges ages;
  private final ReadingFeed feed;
  private final FrameSender sender;
  private final RunCoordinator coordinator;
  private final Frame incoming = new Frame();
  private final NewestReadings newestReadings = new NewestReadings();
  private @Nullable Long malformedTime;
  private long lastFrameTime;
  private boolean buildingSource;
  private @Nullable String saveProblem;
  private @Nullable String logProblem;

  /**
   * A broadcaster that waits for {@link #connected}.
   *
   * @param payloadSources makes the payload source of each run and controller
   * @param clock nanoseconds that never go back
   * @param wallMillis the time of day, for plans with a start, stamped readings, and the steps
   *     before a restart
   * @param random gives ids, which must differ from every other broadcaster's
   */
  public Broadcaster(
      Controller controller,
      Function<Controller, PayloadSource> payloadSources,
      BroadcastTiming timing,
      LongSupplier clock,
      LongSupplier wallMillis,
      RandomGenerator random,
      Outlet outlet) {
    this.payloadSources = payloadSources;
    this.timing = timing;
    this.clock = clock;
    this.outlet = outlet;
    long period = timing.period(controller);
    planClock = new PlanClock(timeline, new TimeOfDay(clock, wallMillis), timing.followsStart());
    election = new LeaderElection(random.nextInt(), timeline, this::isPreferredLeader);
    ages = new ReadingAges(wallMillis);
    feed = new ReadingFeed(payloadSources.apply(controller));
    sender = new FrameSender(controller, period, timeline, planClock, election, feed, ages, outlet);
    coordinator =
        new RunCoordinator(timeline, planClock, election, sender, wallMillis, random, outlet);
  }

  /** Takes the checkpoint that was saved on this host. Call it before anything is heard. */
  public synchronized void restore(Checkpoint saved) {
    coordinator.restore(saved, clock.getAsLong());
  }

  /** The transport is up. It listens for an order and a leader before it sends. */
  public synchronized void connected() {
    election.connect(clock.getAsLong(), timing.retainedWait().toNanos());
    ages.reset();
  }

  /** The transport is down. The run's time goes on. */
  public synchronized void disconnected() {
    election.disconnect();
  }

  /**
   * Takes the nanoseconds of the latest round trip to the broker, and returns whether that is short
   * enough. While it is not, frames have nothing to act on, since they may arrive late.
   */
  public synchronized boolean roundTrip(long nanos) {
    sender.roundTrip = nanos;
    return !sender.isLinkSlow();
  }

  /** Takes a reading, stamped by this broadcaster's clock. Null stands for a malformed one. */
  public synchronized void read(@Nullable Reading reading) {
    long malformed = feed.malformed;
    if (reading == null) feed.read(null);
    else readIfFresh(reading);
    if (feed.malformed > malformed) malformedTime = clock.getAsLong();
  }

  private void readIfFresh(Reading reading) {
    Reading dated = ages.date(reading, timing.staleAfter(sender.period), sender.controller);
    if (dated == null) return;
    feed.read(dated);
    newestReadings.add(dated);
    sender.listeners.read(dated);
  }

  /** Takes a live reference value. One that is not finite counts as malformed. */
  public synchronized void reference(double value) {
    feed.reference(value);
  }

  /**
   * Takes an operator's order, and carries it out unless it knows of a newer one. Either way it
   * answers with a checkpoint, whether it leads or stands by.
   */
  public synchronized void order(Order given) {
    coordinator.onOrder(given, clock.getAsLong());
  }

  /**
   * Takes a message from the frame topic that was not retained. Its own frames tell it how long
   * messages wait on their way back, so hand it those too.
   */
  public synchronized void onFrame(byte[] message) {
    if (!incoming.decode(message)) return;
    if (incoming.sender() == election.sender) {
      int sentSince = timeline.sequence - incoming.sequence() - 1;
      ages.expectFrameAt(timeline.due - sentSince * timeline.period);
      return;
    }
    coordinator.leadersDigest = incoming.digest();
    PreparedController successor = coordinator.successor;
    if (successor != null && successor.digest() == incoming.digest()) {
      coordinator.use(successor);
      timeline.digest = successor.digest();
    }
    // A leader with another controller moves no agent, so the run's own controller replaces it.
    if (sender.hasRunsController() && incoming.digest() != sender.digest) return;
    if (!election.follow(incoming, clock.getAsLong())) return;
    ages.expectFrameAt(timeline.due);
    if (incoming.digest() != sender.digest) return;
    planClock.trustFrames();
    if (!incoming.kind().isIdle()) planClock.acted(sender.controller.schedule(), incoming.step());
  }

  /** Takes a checkpoint, retained or live. Its own checkpoints may be handed to it too. */
  public synchronized void onCheckpoint(Checkpoint heard) {
    coordinator.onCheckpoint(heard, clock.getAsLong());
  }

  /**
   * Names another controller from the next frame on. The run goes on, and so does its step count
   * unless the controller has another start.
   *
   * @throws dev.formiga.control.io.InputException if it does not suit the timing or the payload
   *     sources. Nothing is changed then.
   */
  public void use(Controller next) {
    PreparedController prepared = prepare(next);
    synchronized (this) {
      coordinator.successor = null;
      if (prepared.digest() != sender.digest) coordinator.use(prepared);
    }
  }

  /**
   * Names another controller from its plan's first step on, or from the next frame if that step has
   * passed or the plan in use has ended. It replaces any other controller that waits for its step.
   *
   * @throws dev.formiga.control.io.InputException as {@link #use} does
   */
  public void useWhenDue(Controller next) {
    PreparedController prepared = prepare(next);
    synchronized (this) {
      coordinator.successor = prepared.digest() == sender.digest ? null : prepared;
      if (coordinator.untilSuccession(clock.getAsLong()) == 0) coordinator.use(prepared);
    }
  }

  /**
   * Says whether a plan is on its way to {@link #useWhenDue}. While one is, a run whose plan ends
   * keeps its agents safe and does not finish.
   */
  public synchronized void expectSuccessor(boolean expected) {
    sender.expectsSuccessor = expected;
  }

  /** The controller that waits for its first step, or null if none does. */
  public synchronized @Nullable Controller successor() {
    return coordinator.successor == null ? null : coordinator.successor.controller();
  }

  /** Whether a controller's plan begins after the run's next frame, or with it. */
  public synchronized boolean beginsLater(Controller next) {
    if (!timeline.hasRun) return false;
    planClock.measure();
    return planClock.untilBeginning(next.schedule(), clock.getAsLong()) > 0;
  }

  /** Whether a controller's plan has no step left for the run. */
  public synchronized boolean hasEnded(Controller next) {
    planClock.measure();
    return planClock.hasEnded(next.schedule(), timing.period(next), clock.getAsLong());
  }

  /** Throws what {@link #use} would, and changes nothing. */
  public void check(Controller next) {
    var unused = prepare(next);
  }

  /** This may be slow, so it holds no lock. */
  private PreparedController prepare(Controller next) {
    return new PreparedController(
        next, Frame.prefix(next.digest()), timing.period(next), payloadSources.apply(next));
  }

  /** Does what is due now. Returns the number of frames sent: 1 or 0. */
  public int poll() {
    Controller needsSource = update();
    if (needsSource != null) outlet.runSlowTask(() -> buildSource(needsSource));
    synchronized (this) {
      long now = clock.getAsLong();
      if (!coordinator.sendIfDue(now, timing.staleAfter(sender.period))) return 0;
      lastFrameTime = now;
      return 1;
    }
  }

  /** Nanoseconds until {@link #poll} has work even if nothing arrives; at most a second. */
  public synchronized long deadline() {
    if (!election.connected) return RunCoordinator.CHECKPOINT_INTERVAL;
    boolean hasWork = coordinator.checkpointWanted || needsNewSource();
    long now = clock.getAsLong();
    long wait =
        Math.min(
            (hasWork ? election.readyAt() : election.nextTurn()) - now,
            coordinator.untilSuccession(now));
    return Math.max(0, Math.min(RunCoordinator.CHECKPOINT_INTERVAL, wait));
  }

  /** Whether it is the one that sends. */
  public synchronized boolean isLeading() {
    return election.leading;
  }

  /** Where the run stands, as far as it knows. */
  public synchronized RunPhase phase() {
    return timeline.phase;
  }

  /** Its state and counters now. */
  public synchronized BroadcasterStatus status() {
    return new BroadcasterStatus(
        sender.controller,
        election.connected,
        election.leading,
        timeline.phase,
        election.leading && sender.blind,
        problem(),
        timeline.step,
        sender.period,
        sender.frames,
        coordinator.overruns,
        election.takeovers,
        feed.readings,
        feed.malformed,
        feed.readingAge(clock.getAsLong()),
        feed.source().belief());
  }

  /** Its {@link #status}, with the readings and the last frame that a live page shows. */
  public synchronized BroadcasterSnapshot snapshot() {
    BroadcasterStatus status = status();
    long now = clock.getAsLong();
    BroadcasterSnapshot.Heard heard =
        new BroadcasterSnapshot.Heard(
            newestReadings.oldestFirst(),
            timing.staleAfter(sender.period),
            malformedTime == null ? -1 : now - malformedTime,
            ages.problem(),
            feed.reference());
    return new BroadcasterSnapshot(
        status, now, heard, sender.lastFrame.clone(), lastFrameTime, timeline.due);
  }

  /**
   * The prefix of the controller that the leader sends or, if it leads itself, that the run is on.
   * Where that is not its own controller, the agents can tell which of the two is right.
   */
  public synchronized long otherDigest() {
    return election.leading ? timeline.digest : coordinator.leadersDigest;
  }

  /** The prefix of its own controller. */
  public synchronized long digest() {
    return sender.digest;
  }

  /** Moves the run to its controller and takes the lead, unless either digest has changed. */
  public synchronized void claimRun(long own, long other) {
    if (own != sender.digest || other != otherDigest()) return;
    coordinator.claimsRun = true;
    election.stopWaiting(clock.getAsLong());
  }

  /** Takes a stop or a pause that was saved on this host. */
  public synchronized void savedOrder(Order saved) {
    coordinator.orders.addSaved(saved);
    coordinator.checkpointWanted = true;
  }

  /** Takes the reason why its state cannot be saved, or null if it can. */
  public synchronized void saveProblem(@Nullable String problem) {
    saveProblem = problem;
  }

  /** Takes the reason why its log cannot be written, or null if it can. */
  public synchronized void logProblem(@Nullable String problem) {
    logProblem = problem;
  }

  /** Tells a listener of each frame that is sent on a tick. It must not block, or call back. */
  public synchronized void addStepListener(Consumer<SentStep> listener) {
    sender.listeners.add(listener);
  }

  private boolean isPreferredLeader() {
    return sender.hasRunsController() || coordinator.claimsRun;
  }

  private boolean needsNewSource() {
    return election.leading && timeline.isLive() && !feed.canServe(timeline.run) && !buildingSource;
  }

  private @Nullable String problem() {
    if (coordinator.orders.problem() != null) return coordinator.orders.problem();
    String ofDisk = saveProblem != null ? saveProblem : logProblem;
    if (election.leading) return sender.problem != null ? sender.problem : ofDisk;
    return otherDigest() != sender.digest ? "the leader has another controller" : ofDisk;
  }

  /** Brings the run up to date. Returns the controller if a payload source must be built for it. */
  private synchronized @Nullable Controller update() {
    long now = clock.getAsLong();
    if (!election.isReady(now)) return null;
    coordinator.update(now);
    if (!needsNewSource()) return null;
    buildingSource = true;
    return sender.controller;
  }

  private void buildSource(Controller controller) {
    PayloadSource built = null;
    try {
      built = payloadSources.apply(controller);
    } finally {
      synchronized (this) {
        buildingSource = false;
        if (built != null && controller == sender.controller) feed.replace(built);
      }
    }
  }
}
