package dev.formiga.fleet.broadcast;

import dev.formiga.fleet.guidance.Guidance;
import dev.formiga.fleet.guidance.Reading;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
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

  /** Where its messages go. Neither method may block, or call back into the broadcaster. */
  public interface Outlet {
    /** Publishes a frame to agents and other broadcasters. */
    void send(byte[] frame);

    /** Publishes a checkpoint to other broadcasters, and retains it for later ones. */
    void retain(Checkpoint checkpoint);

    /** Retains the outline of a controller whose law the frames are about to carry. */
    default void outline(Controller controller) {}
  }

  private final Function<Controller, Guidance> guidances;
  private final Pace pace;
  private final LongSupplier clock;
  private final LongSupplier wallMillis;
  private final RandomGenerator random;
  private final Outlet outlet;
  private final Guide guide;
  private final Timeline timeline = new Timeline();
  private final Seat seat;
  private final Frame frame = new Frame();

  private Controller controller;
  private long digest;
  private long period;
  private int guidedRun;
  private boolean blind;
  private boolean outlined;
  private boolean inheritsOtherController;
  private long checkpointDue;
  private @Nullable Order order;
  private String obeyed = "";
  private long frames;
  private long overruns;

  /**
   * A broadcaster that waits for {@link #connected}.
   *
   * @param guidances makes the guidance of each run and controller
   * @param clock nanoseconds that never go back
   * @param wallMillis the time of day, used only to count the steps that passed before a restart
   * @param random gives ids, which must differ from every other broadcaster's
   */
  public Broadcaster(
      Controller controller,
      Function<Controller, Guidance> guidances,
      Pace pace,
      LongSupplier clock,
      LongSupplier wallMillis,
      RandomGenerator random,
      Outlet outlet) {
    this.controller = controller;
    this.guidances = guidances;
    this.pace = pace;
    this.clock = clock;
    this.wallMillis = wallMillis;
    this.random = random;
    this.outlet = outlet;
    this.digest = Frame.prefix(controller.digest());
    this.period = pace.period(controller);
    this.seat = new Seat(random.nextInt(), timeline);
    this.guide = new Guide(guidances.apply(controller));
  }

  /** The transport is up. It listens for an order and a leader before it sends. */
  public synchronized void connected() {
    seat.connect(clock.getAsLong(), pace.settle().toNanos());
  }

  /** The transport is down. The run's time goes on. */
  public synchronized void disconnected() {
    seat.disconnect();
  }

  /** Takes a reading, stamped by this broadcaster's clock. Null stands for a malformed one. */
  public synchronized void read(@Nullable Reading reading) {
    guide.read(reading);
  }

  /** Takes a live reference value. One that is not finite counts as malformed. */
  public synchronized void reference(double value) {
    guide.reference(value);
  }

  /** Takes an operator's order. A leader carries it out at once, and a standby when it leads. */
  public synchronized void order(Order given) {
    order = given;
    if (!seat.leading) return;
    boolean wasLive = timeline.isLive();
    if (!obey()) return;
    if (wasLive && !timeline.isLive()) {
      frame.putNothing(timeline.phase.idle());
      send(timeline.sequence - 1);
    }
    retain(clock.getAsLong());
  }

  /** Takes a message from the frame topic that was not retained. Its own frames do no harm. */
  public synchronized void hear(byte[] message) {
    if (frame.decode(message) && seat.follow(frame, clock.getAsLong()))
      inheritsOtherController = false;
  }

  /** Takes a checkpoint, retained or live. Its own do no harm. */
  public synchronized void hear(Checkpoint saved) {
    int newer = Integer.compareUnsigned(saved.term(), seat.term);
    if (newer > 0 || (newer == 0 && !seat.ledLast)) obeyed = saved.order();
    if (newer <= 0) return;
    long now = clock.getAsLong();
    boolean knowsRun =
        seat.term != 0 && saved.run() == timeline.run && saved.phase() == timeline.phase;
    if (!knowsRun || saved.phase() != Phase.RUNNING) {
      timeline.resume(saved, now, wallMillis.getAsLong());
      inheritsOtherController = saved.digest() != digest;
    }
    seat.standBy(saved.term(), now);
  }

  /**
   * Names another controller from the next frame on. The run and its step count go on.
   *
   * @throws dev.formiga.control.io.InputException if it does not suit the pace or the guidance,
   *     which changes nothing
   */
  public void use(Controller next) {
    long nextPeriod = pace.period(next);
    long nextDigest = Frame.prefix(next.digest());
    Guidance guidance = guidances.apply(next); // slow, perhaps, so frames go on meanwhile
    synchronized (this) {
      if (nextDigest == digest) return;
      controller = next;
      digest = nextDigest;
      period = nextPeriod;
      guide.replace(guidance);
      outlined = false;
      checkpointDue = clock.getAsLong();
    }
  }

  /** Throws what {@link #use} would, and changes nothing. */
  public void check(Controller next) {
    pace.period(next);
    var unused = guidances.apply(next);
  }

  /** Does what is due now. Returns the number of frames sent: 1 or 0. */
  public synchronized int poll() {
    long now = clock.getAsLong();
    if (!seat.maySend(now)) return 0;
    if (!seat.leading) lead(now);
    if (now - timeline.due < 0) return 0;
    overruns += timeline.skipOverdue(now, GRACE);
    timeline.period = period;
    Phase before = timeline.phase;
    fill(now);
    send(timeline.sequence);
    timeline.advance(1);
    if (timeline.phase != before || now - checkpointDue >= 0) retain(now);
    return 1;
  }

  /** Nanoseconds until {@link #poll} has work even if nothing arrives; at most a second. */
  public synchronized long deadline() {
    if (!seat.connected) return CHECKPOINT_EVERY;
    long wait = seat.nextTurn() - clock.getAsLong();
    return Math.max(0, Math.min(CHECKPOINT_EVERY, wait));
  }

  /** Whether it is the one that sends. */
  public synchronized boolean isLeading() {
    return seat.leading;
  }

  /** Where the run stands, as far as it knows. */
  public synchronized Phase phase() {
    return timeline.phase;
  }

  /** Its state and counters now. */
  public synchronized Status status() {
    return new Status(
        controller,
        seat.connected,
        seat.leading,
        timeline.phase,
        seat.leading && blind,
        timeline.step,
        period,
        frames,
        overruns,
        seat.takeovers,
        guide.readings,
        guide.malformed,
        guide.readingAge(clock.getAsLong()),
        guide.guidance().belief());
  }

  private void lead(long now) {
    if (seat.term == 0) {
      timeline.begin(random.nextInt());
      timeline.due = now;
      timeline.period = period;
    }
    timeline.skipOverdue(now, seat.ledLast ? 0 : GRACE);
    if (inheritsOtherController) { // its steps mean nothing to this controller
      Phase held = timeline.phase;
      timeline.begin(random.nextInt());
      if (held == Phase.STOPPED || held == Phase.PAUSED) timeline.phase = held;
      inheritsOtherController = false;
    }
    if (seat.takeovers == 0) guidedRun = timeline.run;
    seat.take();
    outlined = false;
    obey();
    checkpointDue = now;
  }

  /** Carries out the last order unless that was done before. Holding a run twice does no harm. */
  private boolean obey() {
    if (order == null || (!order.verb().holds() && order.toString().equals(obeyed))) return false;
    obeyed = order.toString();
    if (timeline.needsNewRun(order.verb())) timeline.begin(random.nextInt());
    timeline.obey(order.verb());
    return true;
  }

  private void fill(long now) {
    if (timeline.isLive() && controller.schedule().lawStep(timeline.step) < 0) {
      timeline.phase = Phase.FINISHED;
    }
    if (timeline.isLive() && guidedRun != timeline.run) {
      guidedRun = timeline.run;
      guide.replace(guidances.apply(controller));
    }
    boolean acts =
        timeline.isLive()
            && guide.guidance().guide(timeline.step, now - pace.staleAfter(period), frame)
            && frame.payloadIsSound();
    if (acts) timeline.phase = Phase.RUNNING;
    else frame.putNothing(timeline.phase.idle());
    blind = frame.kind() == Frame.Kind.BLIND;
    if (!outlined && frame.kind() == Frame.Kind.LAW) {
      outlet.outline(controller);
      outlined = true;
    }
  }

  private void send(int sequence) {
    frame.from(timeline.run, seat.term, seat.sender).at(sequence, timeline.step, timeline.period);
    outlet.send(frame.meantFor(digest).encode());
    frames++;
  }

  private void retain(long now) {
    checkpointDue = now + CHECKPOINT_EVERY;
    long dueMillis = wallMillis.getAsLong() + Math.floorDiv(timeline.due - now, 1_000_000L);
    outlet.retain(
        new Checkpoint(
            timeline.run,
            seat.term,
            timeline.phase,
            timeline.sequence,
            timeline.step,
            dueMillis,
            timeline.period,
            digest,
            obeyed));
  }
}
