package dev.formiga.fleet.broadcast;

import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.runtime.wire.FrameGate;
import dev.formiga.runtime.wire.Order;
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
  /** A tick this late is still sent, since agents still take it; a later one is an overrun. */
  private static final long GRACE = 40_000_000;

  private static final long CHECKPOINT_EVERY = 1_000_000_000;
  private static final FrameGate USUAL_LIMITS = new FrameGate(0);

  /** Where its messages go. No method may block, or call back into the broadcaster. */
  public interface Outlet {
    /** Publishes a frame to agents and broadcasters. */
    void send(byte[] frame);

    /** Saves a checkpoint, publishes it to other broadcasters, and retains it for later ones. */
    void retain(Checkpoint checkpoint);

    /** Saves a standby's checkpoint, for {@link #restore}, without publishing it. */
    default void save(Checkpoint checkpoint) {}

    /** Retains the outline of a controller whose law the frames are about to carry. */
    default void outline(Controller controller) {}

    /** Runs a task that may take seconds. The broadcaster's lock is not held. */
    default void runSlowTask(Runnable task) {
      task.run();
    }
  }

  private final BroadcastTiming timing;
  private final LongSupplier clock;
  private final LongSupplier wallMillis;
  private final RandomGenerator random;
  private final Outlet outlet;
  private final Function<Controller, PayloadSource> payloadSources;
  private final PayloadSourceHolder payloads;
  private final Timeline timeline = new Timeline();
  private final OrderQueue orders = new OrderQueue(timeline);
  private final ReadingAges ages;
  private final LeaderElection election;
  private final Frame frame = new Frame();

  private Controller controller;
  private long digest;
  private long period;

  /** Whether the run moves to its controller when it leads: a release or the agents said so. */
  private boolean claimsRun;

  private long leadersDigest;
  private boolean buildingGuidance;
  private boolean blind;
  private boolean outlined;
  private boolean checkpointWanted;
  private long checkpointDue;
  private long roundTrip;
  private @Nullable String frameProblem;
  private @Nullable String saveProblem;
  private long frames;
  private long overruns;

  /**
   * A broadcaster that waits for {@link #connected}.
   *
   * @param guidances makes the guidance of each run and controller
   * @param clock nanoseconds that never go back
   * @param wallMillis the time of day, for stamped readings and the steps before a restart
   * @param random gives ids, which must differ from every other broadcaster's
   */
  public Broadcaster(
      Controller controller,
      Function<Controller, PayloadSource> guidances,
      BroadcastTiming pace,
      LongSupplier clock,
      LongSupplier wallMillis,
      RandomGenerator random,
      Outlet outlet) {
    this.controller = controller;
    this.payloadSources = guidances;
    this.timing = pace;
    this.clock = clock;
    this.wallMillis = wallMillis;
    this.random = random;
    this.outlet = outlet;
    this.digest = Frame.prefix(controller.digest());
    this.leadersDigest = digest;
    this.period = pace.period(controller);
    this.election =
        new LeaderElection(random.nextInt(), timeline, () -> isRunsController() || claimsRun);
    this.payloads = new PayloadSourceHolder(guidances.apply(controller));
    this.ages = new ReadingAges(wallMillis);
  }

  /** Takes the checkpoint that was saved on this host. Call it before anything is heard. */
  public synchronized void restore(Checkpoint saved) {
    timeline.resume(saved, clock.getAsLong(), wallMillis.getAsLong());
    timeline.digest = saved.digest();
    election.restore(saved.term());
  }

  /** The transport is up. It listens for an order and a leader before it sends. */
  public synchronized void connected() {
    election.connect(clock.getAsLong(), timing.settle().toNanos());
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
    roundTrip = nanos;
    return !isLinkSlow();
  }

  /** Takes a reading, stamped by this broadcaster's clock. Null stands for a malformed one. */
  public synchronized void read(@Nullable Reading reading) {
    if (reading == null) {
      payloads.read(null);
      return;
    }
    Reading dated = ages.date(reading, timing.staleAfter(period), controller.states());
    if (dated != null) payloads.read(dated);
  }

  /** Takes a live reference value. One that is not finite counts as malformed. */
  public synchronized void reference(double value) {
    payloads.reference(value);
  }

  /**
   * Takes an operator's order, and carries it out unless it knows of a newer one. Either way it
   * answers with a checkpoint, whether it leads or stands by.
   */
  public synchronized void order(Order given) {
    orders.add(given, wallMillis.getAsLong());
    checkpointWanted = true;
    long now = clock.getAsLong();
    if (timeline.hasRun && election.isSettled(now)) answerOrders(now);
  }

  /**
   * Takes a message from the frame topic that was not retained. Its own frames tell it how long
   * messages wait on their way back, so hand it those too.
   */
  public synchronized void hear(byte[] message) {
    if (!frame.decode(message)) return;
    if (frame.sender() == election.sender) {
      int sentSince = timeline.sequence - frame.sequence() - 1;
      ages.expectFrameAt(timeline.due - sentSince * timeline.period);
      return;
    }
    leadersDigest = frame.digest();
    // A leader with another controller moves no agent, so the run's own controller replaces it.
    if (isRunsController() && frame.digest() != digest) return;
    if (election.follow(frame, clock.getAsLong())) ages.expectFrameAt(timeline.due);
  }

  /** Takes a checkpoint, retained or live. Its own do no harm. */
  public synchronized void hear(Checkpoint heard) {
    long now = clock.getAsLong();
    long wall = wallMillis.getAsLong();
    Checkpoint own = timeline.checkpoint(election.term, now, wall);
    boolean newTerm = Integer.compareUnsigned(heard.term(), election.term) > 0;
    boolean sameRun = timeline.hasRun && heard.run() == timeline.run;
    boolean later =
        newTerm || (sameRun && !election.ledLast && heard.sequence() - own.sequence() >= 0);
    if (later && !own.isAheadOf(heard)) {
      // Frames keep better time than checkpoints, which go by two hosts' time of day.
      boolean inStep = sameRun && election.hasHeardFrames() && heard.phase() == own.phase();
      if (inStep && own.phase() == RunPhase.RUNNING) timeline.order = heard.order();
      else if (inStep || (!newTerm && election.hasHeardFrames()))
        timeline.adoptRun(heard, now, wall);
      else timeline.resume(heard, now, wall);
      timeline.digest = heard.digest();
    } else if (heard.isAheadOf(own)) {
      timeline.adoptRun(heard, now, wall);
      if (!sameRun) timeline.digest = heard.digest();
      if (own.phase().isLive() && !timeline.isLive()) sendIdleFrameNow();
    }
    election.noteCheckpoint(heard.term(), now);
    Checkpoint merged = timeline.checkpoint(election.term, now, wall);
    // The sender, or the broker, has missed an order or the end of the run.
    if (merged.isAheadOf(heard)) checkpointWanted = true;
    else if (!election.leading) outlet.save(merged);
  }

  /**
   * Names another controller from the next frame on. The run and its step count go on.
   *
   * @throws dev.formiga.control.io.InputException if it does not suit the pace or the guidance,
   *     which changes nothing
   */
  public void use(Controller next) {
    long nextPeriod = timing.period(next);
    long nextDigest = Frame.prefix(next.digest());
    PayloadSource guidance = payloadSources.apply(next); // slow, perhaps, so frames go on meanwhile
    synchronized (this) {
      if (nextDigest == digest) return;
      controller = next;
      digest = nextDigest;
      period = nextPeriod;
      payloads.replace(guidance);
      outlined = false;
      claimsRun = true;
    }
  }

  /** Throws what {@link #use} would, and changes nothing. */
  public void check(Controller next) {
    timing.period(next);
    var unused = payloadSources.apply(next);
  }

  /** Does what is due now. Returns the number of frames sent: 1 or 0. */
  public int poll() {
    Controller unguided = prepare();
    if (unguided != null) outlet.runSlowTask(() -> buildGuidance(unguided));
    return sendIfDue();
  }

  /** Nanoseconds until {@link #poll} has work even if nothing arrives; at most a second. */
  public synchronized long deadline() {
    if (!election.connected) return CHECKPOINT_EVERY;
    long now = clock.getAsLong();
    boolean hasWork = checkpointWanted || (election.leading && needsGuidance());
    long wait = (hasWork ? election.settledAt() : election.nextTurn()) - now;
    return Math.max(0, Math.min(CHECKPOINT_EVERY, wait));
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
        controller,
        election.connected,
        election.leading,
        timeline.phase,
        election.leading && blind,
        problem(),
        timeline.step,
        period,
        frames,
        overruns,
        election.takeovers,
        payloads.readings,
        payloads.malformed,
        payloads.readingAge(clock.getAsLong()),
        payloads.guidance().belief());
  }

  /**
   * The prefix of the controller that the leader sends or, if it leads itself, that the run is on.
   * Where that is not its own controller, the agents can tell which of the two is right.
   */
  synchronized long otherDigest() {
    return election.leading ? timeline.digest : leadersDigest;
  }

  /** The prefix of its own controller. */
  synchronized long digest() {
    return digest;
  }

  /** Moves the run to its controller and takes the lead, unless either digest has changed. */
  synchronized void claimRun(long own, long other) {
    if (own != digest || other != otherDigest()) return;
    claimsRun = true;
    election.stopWaiting(clock.getAsLong());
  }

  /** Takes a stop or a pause that was saved on this host. */
  synchronized void savedOrder(Order saved) {
    orders.addSaved(saved);
    checkpointWanted = true;
  }

  synchronized void saveProblem(@Nullable String problem) {
    saveProblem = problem;
  }

  private boolean isRunsController() {
    return timeline.hasRun && timeline.digest == digest;
  }

  private boolean isLinkSlow() {
    return roundTrip > USUAL_LIMITS.maxRoundTrip(period);
  }

  private boolean needsGuidance() {
    return timeline.isLive() && !payloads.serves(timeline.run) && !buildingGuidance;
  }

  private @Nullable String problem() {
    if (orders.problem() != null) return orders.problem();
    if (election.leading) return frameProblem != null ? frameProblem : saveProblem;
    return leadersDigest != digest ? "the leader has another controller" : saveProblem;
  }

  /** Takes the lead and carries out orders. Returns the controller if it needs a new guidance. */
  private synchronized @Nullable Controller prepare() {
    long now = clock.getAsLong();
    if (!election.isSettled(now)) return null;
    if (!election.leading && election.maySend(now)) lead(now);
    if (election.leading && claimsRun) {
      timeline.digest = digest;
      claimsRun = false;
      checkpointWanted = true;
    }
    if (checkpointWanted) answerOrders(now);
    if (!election.leading || !needsGuidance()) return null;
    buildingGuidance = true;
    return controller;
  }

  private void buildGuidance(Controller unguided) {
    PayloadSource built = null;
    try {
      built = payloadSources.apply(unguided);
    } finally {
      synchronized (this) {
        buildingGuidance = false;
        if (built != null && unguided == controller) payloads.replace(built);
      }
    }
  }

  private void lead(long now) {
    if (!timeline.hasRun) {
      timeline.begin(random.nextInt());
      if (orders.beginsWithStart()) timeline.phase = RunPhase.STOPPED; // The order names the run.
      timeline.due = now;
      timeline.period = period;
      timeline.digest = digest;
    }
    timeline.skipOverdue(now, election.ledLast ? 0 : GRACE);
    election.take();
    leadersDigest = digest;
    outlined = false;
    checkpointWanted = true;
  }

  /** Carries out the orders that wait, and tells everyone where the run then stands. */
  private void answerOrders(long now) {
    if (!orders.isEmpty()) {
      long skipped = timeline.skipOverdue(now, GRACE);
      if (election.leading) overruns += skipped;
      if (now - timeline.due >= 0) finishAfterLastStep();
      boolean wasLive = timeline.isLive();
      int run = timeline.run;
      orders.carryOut();
      if (election.leading && timeline.run != run) timeline.digest = digest;
      if (wasLive && !timeline.isLive()) sendIdleFrameNow();
    }
    retain(now);
  }

  /** Repeats the last frame's sequence number with an idle kind, which agents take at once. */
  private void sendIdleFrameNow() {
    if (!election.leading) return;
    frame.putNothing(timeline.phase.idle());
    send(timeline.sequence - 1);
  }

  private void finishAfterLastStep() {
    if (timeline.isLive() && isRunsController() && isPastLastStep()) {
      timeline.phase = RunPhase.FINISHED;
    }
  }

  private boolean isPastLastStep() {
    return controller.schedule().lawStep(timeline.step) < 0;
  }

  private synchronized int sendIfDue() {
    long now = clock.getAsLong();
    if (!election.leading || now - timeline.due < 0) return 0;
    overruns += timeline.skipOverdue(now, GRACE);
    if (isRunsController() || timeline.phase.isOver()) timeline.period = period;
    RunPhase before = timeline.phase;
    finishAfterLastStep();
    fill(now);
    send(timeline.sequence);
    timeline.advance(1);
    if (timeline.phase != before || now - checkpointDue >= 0) retain(now);
    return 1;
  }

  private void fill(long now) {
    frameProblem = timeline.isLive() ? obstacle() : null;
    boolean acts =
        timeline.isLive()
            && frameProblem == null
            && payloads.guide(timeline.run, timeline.step, now - timing.staleAfter(period), frame);
    if (acts) {
      timeline.phase = RunPhase.RUNNING;
    } else {
      frame.putNothing(timeline.phase.idle());
      if (timeline.isLive() && frameProblem == null) frameProblem = payloads.guidance().problem();
      if (timeline.isLive() && frameProblem == null) frameProblem = ages.problem();
    }
    blind = frame.kind() == Frame.Kind.BLIND;
    if (!outlined && frame.kind() == Frame.Kind.LAW) {
      outlet.outline(controller);
      outlined = true;
    }
  }

  /** What keeps a live run's frame from having anything to act on, whatever the readings. */
  private @Nullable String obstacle() {
    if (isLinkSlow()) return "the round trip to the broker is too long for the period";
    if (timeline.period != period || isPastLastStep()) {
      return "the run under way is on another controller, whose period or horizon differs";
    }
    return payloads.serves(timeline.run) ? null : "the model for the new run is being built";
  }

  private void send(int sequence) {
    frame
        .from(timeline.run, election.term, election.sender)
        .at(sequence, timeline.step, timeline.period);
    outlet.send(frame.meantFor(digest).encode());
    frames++;
  }

  private void retain(long now) {
    checkpointWanted = false;
    checkpointDue = now + CHECKPOINT_EVERY;
    outlet.retain(timeline.checkpoint(election.term, now, wallMillis.getAsLong()));
  }
}
