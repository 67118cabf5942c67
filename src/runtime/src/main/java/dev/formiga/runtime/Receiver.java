package dev.formiga.runtime;

import dev.formiga.runtime.gate.FrameGate;
import dev.formiga.runtime.gate.OrderGate;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.runtime.wire.FrameVerdict;
import dev.formiga.runtime.wire.Order;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What the agents on one connection have in common: their controller, and the newest frame that can
 * be trusted. A transport hands it every message of the frame topic. Any thread may call it.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // version is written only under the lock
public final class Receiver {
  private static final int VERDICTS = FrameVerdict.values().length;

  private final String agentClass;
  private final LongSupplier clock;
  private final FrameGate gate;
  private final Frame incoming = new Frame();
  private final Delivery newest = new Delivery();
  private final long[] counts = new long[VERDICTS];
  private final HeldControllers held = new HeldControllers();
  private long lacking;
  private final OrderGate orders = new OrderGate();
  private boolean expectsOrders;

  private long digest;
  private long missed;
  private @Nullable SafeReason suspension;
  private FrameVerdict lastVerdict = FrameVerdict.FRESH;
  private volatile long version;

  /** An agent's own copy of the newest frame, and of what goes with it. */
  static final class Delivery {
    final Frame frame = new Frame();
    @Nullable Controller controller;

    /** How many fresh frames there have been. */
    long frames;

    /** When the frame would have come, had nothing delayed it. */
    long due;

    long arrival;
    long period;

    /** Why agents must be safe whatever the frame says, or null if they need not be. */
    @Nullable SafeReason imposedReason;

    /** Why an order or the newest frame tells agents to be safe, or null if neither does. */
    @Nullable SafeReason reasonToBeSafe() {
      if (imposedReason != null || !frame.kind().isIdle()) return imposedReason;
      boolean dated = controller != null && controller.schedule().start() != null;
      return dated && frame.kind() == Frame.Kind.WAITING
          ? SafeReason.BEFORE_START
          : SafeReason.of(frame.kind());
    }
  }

  /** A receiver on the system's clock, with the usual timeout. */
  public Receiver(@Nullable Controller controller) {
    this(controller, System::nanoTime, Duration.ZERO);
  }

  /**
   * A receiver on a given clock.
   *
   * @param controller null if one will be staged later. For a mixed fleet, it is that of the
   *     agents' {@linkplain Controller#forClass class}
   * @param clock nanoseconds that never go back
   * @param timeout how long agents go without a fresh frame before they go safe; zero for three
   *     periods and at least 100 ms
   * @throws IllegalArgumentException if the controller has no safe action
   */
  public Receiver(@Nullable Controller controller, LongSupplier clock, Duration timeout) {
    this(controller, controller == null ? "" : controller.className(), clock, timeout);
  }

  /**
   * A receiver for agents of one class, which follow their own part of every controller that it is
   * given.
   *
   * @param agentClass an empty text for agents with no class
   * @throws IllegalArgumentException if the controller has no safe action, or no law for that class
   */
  public Receiver(
      @Nullable Controller controller, String agentClass, LongSupplier clock, Duration timeout) {
    this.agentClass = agentClass;
    this.clock = clock;
    this.gate = new FrameGate(timeout.toNanos());
    if (controller != null) stage(controller);
  }

  /** The class of its agents, or an empty text if they have none. */
  public String agentClass() {
    return agentClass;
  }

  /** Checks a message, and keeps it in place of the last one if it is a fresh frame. */
  @SuppressWarnings("EnumOrdinal") // counts in an array, so that nothing is allocated
  public synchronized FrameVerdict receive(byte[] message, boolean retained) {
    FrameVerdict verdict = retained ? FrameVerdict.RETAINED : admit(message);
    counts[verdict.ordinal()]++;
    lastVerdict = verdict;
    return verdict;
  }

  /**
   * Holds a controller ready. Agents switch to it on the first frame that names it. They also
   * switch while no frames are heard, if they have never followed any or if the switch changes
   * neither their safe action nor their period. They go back if frames still name the earlier
   * controller.
   *
   * @throws IllegalArgumentException if it has no safe action, or no law for the agents' class
   */
  public void stage(Controller controller) {
    stage(controller, Frame.prefix(controller.digest()));
  }

  /** Stages a stub, for agents that draw from the distribution in each frame. */
  public void stage(ControllerStub stub) {
    stage(stub.controller(), stub.digest());
  }

  private synchronized void stage(Controller controller, long prefix) {
    if (!controller.hasSafeAction()) {
      throw new IllegalArgumentException(
          "the controller has no safe action: add safe_action to the scenario and synthesize again");
    }
    held.stage(controller.forClass(agentClass), prefix, clock.getAsLong());
    switchIfSilent(clock.getAsLong());
    version++;
  }

  /** Takes up the controller that frames last named before a restart. Call it before any frame. */
  public synchronized void resume(Controller controller) {
    stage(controller);
    HeldControllers.Held entry = held.find(digest);
    if (entry != null) held.follow(entry, clock.getAsLong());
  }

  /** Holds a controller that is older than the staged one, because frames still name it. */
  public synchronized void holdEarlier(Controller controller) {
    var entry =
        new HeldControllers.Held(
            controller.forClass(agentClass), Frame.prefix(controller.digest()));
    held.keepForAWhile(entry, clock.getAsLong());
  }

  /** The controller that frames last named, or null if they have named none that it holds. */
  public synchronized @Nullable Controller followed() {
    return held.followed();
  }

  /** The {@link Frame#prefix} that the last frame named, if it holds no such controller, or 0. */
  public synchronized long lacking() {
    return held.find(lacking) == null ? lacking : 0;
  }

  /**
   * Takes an operator's order, and returns false if it is ignored for being older than another, or
   * a start with no number.
   */
  public synchronized boolean order(Order order) {
    expectOrders();
    boolean taken = orders.take(order);
    updateImposedReason();
    return taken;
  }

  /**
   * Says that the transport carries orders. After a run has ended, agents then act on no other run
   * until a newer start, whatever the frames say.
   */
  public synchronized void expectOrders() {
    expectsOrders = true;
  }

  /**
   * Takes the nanoseconds of the latest round trip to the broker. While that is over the timeout
   * less a period, frames count as late.
   */
  public synchronized void roundTrip(long nanos) {
    gate.roundTrip(nanos);
  }

  private void updateImposedReason() {
    Frame.Kind ordered = expectsOrders ? orders.idleKind() : null;
    newest.imposedReason = ordered == null ? null : SafeReason.of(ordered);
    version++;
  }

  /**
   * Keeps agents safe for a reason of the device's own, whatever the orders say. Null lets them
   * follow the orders again.
   */
  public synchronized void suspend(@Nullable SafeReason reason) {
    suspension = reason;
    version++;
  }

  /** The controller in use, or null before the first. */
  public synchronized @Nullable Controller controller() {
    switchIfSilent(clock.getAsLong());
    return newest.controller;
  }

  /** The {@link Frame#prefix} by which frames name the controller in use, if there is one. */
  public synchronized long digest() {
    return digest;
  }

  /** How many messages have been given this verdict. */
  @SuppressWarnings("EnumOrdinal")
  public synchronized long count(FrameVerdict verdict) {
    return counts[verdict.ordinal()];
  }

  /** How many steps passed between fresh frames of a run without bringing one. */
  public synchronized long missed() {
    return missed;
  }

  /** Nanoseconds since the last fresh frame arrived, or −1 before the first. */
  public synchronized long frameAge() {
    return newest.frames == 0 ? -1 : clock.getAsLong() - newest.arrival;
  }

  /**
   * Whether the last fresh frame came a period late, so that a newer one may be right behind it.
   */
  public synchronized boolean isOvertaken() {
    return newest.arrival - newest.due >= newest.period;
  }

  /** Nanoseconds a step, by the last frame or else the controller; 0 if neither has said. */
  public synchronized long period() {
    return newest.period;
  }

  /** Nanoseconds after which a frame, or an agent's own reading, is too old to act on. */
  public long timeout() {
    return gate.timeout(period());
  }

  /** Why an order, the newest frame or a suspension keeps agents safe, or null if none does. */
  synchronized @Nullable SafeReason reasonToBeSafe() {
    SafeReason told = newest.frames == 0 ? newest.imposedReason : newest.reasonToBeSafe();
    return told != null ? told : suspension;
  }

  /** Why no fresh frame has come, as far as the last message shows. */
  synchronized SafeReason reasonForSilence() {
    return SafeReason.after(lastVerdict);
  }

  long now() {
    return clock.getAsLong();
  }

  FrameGate gate() {
    return gate;
  }

  /** A number that changes whenever {@link #deliver} has something new. */
  long version() {
    return version;
  }

  /** Copies the newest of everything, and returns the version to ask about next time. */
  synchronized long deliver(Delivery to, long now) {
    switchIfSilent(now);
    to.frame.copyFrom(newest.frame);
    // Storing a reference costs the garbage collector work, even if it is the same one.
    if (to.controller != newest.controller) to.controller = newest.controller;
    to.frames = newest.frames;
    to.due = newest.due;
    to.arrival = newest.arrival;
    to.period = newest.period;
    to.imposedReason = newest.imposedReason != null ? newest.imposedReason : suspension;
    return held.awaitsSilence() ? version - 1 : version; // The agent must keep asking.
  }

  private FrameVerdict admit(byte[] message) {
    long now = clock.getAsLong();
    if (!incoming.decode(message)) return FrameVerdict.MALFORMED;
    HeldControllers.Held named = held.find(incoming.digest());
    lacking = named == null ? incoming.digest() : 0;
    if (named == null) return FrameVerdict.FOREIGN;
    if (!fits(named.controller)) return FrameVerdict.MALFORMED;
    Schedule plan = named.controller.schedule();
    long position =
        plan.start() == null ? incoming.step() : plan.microsAt(incoming.step(), incoming.period());
    FrameVerdict verdict = gate.admit(incoming, position, now);
    if (verdict != FrameVerdict.FRESH) return verdict;
    held.follow(named, now);
    switchTo(named);
    if (newest.frames > 0 && incoming.run() == newest.frame.run() && !incoming.kind().isIdle()) {
      missed += Math.max(0, incoming.step() - newest.frame.step() - 1);
    }
    newest.frame.copyFrom(incoming);
    newest.frames++;
    newest.due = gate.due();
    newest.arrival = now;
    newest.period = incoming.period();
    orders.take(incoming);
    updateImposedReason();
    return verdict;
  }

  private boolean fits(Controller controller) {
    if (incoming.kind() == Frame.Kind.STATE) {
      return incoming.count() == controller.states().dimension();
    }
    return incoming.kind() != Frame.Kind.LAW || incoming.count() == controller.actions().size() - 1;
  }

  private void switchIfSilent(long now) {
    if (!held.awaitsSilence() || !gate.isSilent(now)) return;
    HeldControllers.Held next = held.takeOnSilence();
    if (next != null) switchTo(next);
  }

  private void switchTo(HeldControllers.Held next) {
    if (newest.controller != null && next.prefix == digest) return;
    newest.controller = next.controller;
    digest = next.prefix;
    double period = next.controller.schedule().period();
    if (period > 0) newest.period = Math.round(period * 1e9);
    newest.frame.putNothing(Frame.Kind.BLIND); // Any unread frame was for another controller.
    version++;
  }
}
