package dev.formiga.runtime;

import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.wire.Frame;
import java.util.Arrays;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The duty cycle of one agent: it acts once on each fresh frame, and takes the safe action when it
 * cannot. It owns no thread. Call {@link #poll} after each frame and by each {@link #deadline},
 * from one thread at a time. A step allocates nothing. The sensor is read only for an action that
 * depends on the state, so a fixed safe action never waits for it.
 */
public final class Agent {
  /** Nanoseconds between tries of a safe action that the actuator has failed to apply. */
  public static final long RETRY = 100_000_000;

  private final Receiver receiver;
  private final Sensor sensor;
  private final Actuator actuator;
  private final RandomGenerator random;
  private final Receiver.Delivery latest = new Receiver.Delivery();

  private @Nullable Controller controller;
  private @Nullable Decider decider;
  private double[] state = {};
  private boolean[] blocked = {};
  private double[] action = {};
  private long version = -1;

  /** How many fresh frames the receiver had when this agent last took one. */
  private long frames;

  /** Whether the last frame went stale before the agent was polled. */
  private boolean skipped;

  private boolean stopped;
  private @Nullable RuntimeException sensorFailure;

  /** Whether the law's action is in force, in which case the watchdog runs. */
  private boolean acting;

  private boolean safeInForce;

  /** Whether the last call of the actuator was {@link Actuator#release}. */
  private boolean released;

  private SafeReason reason = SafeReason.STARTING;

  /** When the law's action gives way to the safe one, unless a fresh frame comes first. */
  private long watchdog;

  /** When an agent that keeps its own time stops waiting for the next step's frame. */
  private long stepEnds;

  private long step;
  private long actions;

  /** An agent that acts on a receiver's frames. No other agent may share its random stream. */
  public Agent(Receiver receiver, Sensor sensor, Actuator actuator, RandomGenerator random) {
    this.receiver = receiver;
    this.sensor = sensor;
    this.actuator = actuator;
    this.random = random;
  }

  /**
   * Does what is due now. Returns 1 if that reached the actuator, or else 0. If the sensor or the
   * actuator throws, the exception is passed on only after the safe action has been tried. A safe
   * action that fails is tried again at every poll.
   */
  public int poll() {
    int work = stopped ? finishStopping() : work();
    RuntimeException failure = sensorFailure;
    if (failure == null) return work;
    sensorFailure = null;
    throw failure;
  }

  /**
   * Applies the safe action if it is due, without reading the sensor or acting on a frame. Another
   * thread may call this while {@link #poll} waits for the sensor, provided that the sensor cannot
   * return until this does. Returns 1 if it reached the actuator, or else 0.
   *
   * @param stop whether to end as {@link #stop} does
   */
  public int pollWithoutSensor(boolean stop) {
    stopped |= stop;
    long now = receiver.now();
    if (decider == null) refresh(now);
    SafeReason required = stopped ? SafeReason.SHUTTING_DOWN : receiver.reasonToBeSafe();
    boolean due = acting ? required != null || now - watchdog >= 0 : !safeInForce;
    if (!due && (stopped || !advanceOwnStep(now))) return 0;
    double[] unknown = new double[state.length]; // The sensor may still write to `state`.
    Arrays.fill(unknown, Double.NaN);
    return applySafe(required != null ? required : SafeReason.STALLED, unknown);
  }

  /** Nanoseconds until {@link #poll} has work even if no frame comes; at most a second. */
  public long deadline() {
    long now = receiver.now();
    long wait = acting || isSafe() ? 1_000_000_000 : RETRY;
    if (stopped || decider == null) return wait;
    if (acting) wait = Math.min(wait, watchdog - now);
    if (keepsOwnTime()) wait = Math.min(wait, stepEnds - now);
    return Math.max(0, wait);
  }

  /**
   * Applies the safe action unless it is in force, and acts on no frame from then on. If the
   * actuator throws, call this again until {@link #isSafe}.
   */
  public void stop() {
    stopped = true;
    finishStopping();
  }

  /**
   * Whether the actuator has accepted the safe action, and has been given nothing since. It is also
   * true before the agent has a controller, since the actuator has then never been called.
   */
  public boolean isSafe() {
    return safeInForce || decider == null;
  }

  /** Whether an action drawn from the law is in force. */
  public boolean isActing() {
    return acting;
  }

  /** Why it last took, or is now taking, the safe action. Its actuator may ask during the call. */
  public SafeReason safeReason() {
    return reason;
  }

  /** How many actions it has drawn from the law. */
  public long actions() {
    return actions;
  }

  /** The controller that its sensor and actuator are being called for, or null before the first. */
  public @Nullable Controller controller() {
    return controller;
  }

  private int work() {
    long now = receiver.now();
    refresh(now);
    if (decider == null) return 0;
    if (frames != latest.frames) {
      frames = latest.frames;
      boolean onTime = now - latest.due <= receiver.gate().tolerance(latest.period);
      skipped = !onTime && !latest.frame.kind().isIdle();
      if (!skipped) {
        return needsSensor(decider) ? senseThenAct(decider) : onFrame(decider, now, false);
      }
    }
    if (advanceOwnStep(now)) return senseThenApplySafe(decider, reasonBetweenFrames());
    if (safeInForce || (acting && latest.imposedReason == null && now - watchdog < 0)) return 0;
    if (!acting) return senseThenApplySafe(decider, reason);
    if (!keepsOwnTime()) step += Math.max(0, now - latest.due) / latest.period;
    return senseThenApplySafe(decider, reasonBetweenFrames());
  }

  private int finishStopping() {
    if (decider == null) refresh(receiver.now());
    return decider == null || safeInForce
        ? 0
        : senseThenApplySafe(decider, SafeReason.SHUTTING_DOWN);
  }

  private void refresh(long now) {
    if (version == receiver.version()) return;
    version = receiver.deliver(latest, now);
    if (latest.controller != controller) switchController(latest.controller, now);
  }

  private void switchController(@Nullable Controller next, long now) {
    if (next == null) return;
    controller = next;
    decider = new Decider(next);
    state = new double[next.states().dimension()];
    blocked = new boolean[next.actions().size()];
    action = new double[next.actions().dimension()];
    stepEnds = now + latest.period;
    acting = false;
    safeInForce = false;
    released = false;
    reason = SafeReason.STARTING;
  }

  private boolean needsSensor(Decider decider) {
    Frame.Kind kind = latest.frame.kind();
    if (kind == Frame.Kind.STATE) return false;
    if (kind.isIdle() || latest.imposedReason != null) return decider.fallBackNeedsState();
    return kind != Frame.Kind.LAW;
  }

  /**
   * A sensor may be slow, so the agent acts on the newest frame at the time that the sensor
   * answers.
   */
  private int senseThenAct(Decider before) {
    boolean known = sense();
    if (stopped) return finishStopping();
    long now = receiver.now();
    refresh(now);
    if (decider != before) return work(); // The state was read for another controller.
    frames = latest.frames;
    boolean fresh = now - latest.arrival < receiver.gate().timeout(latest.period);
    if (fresh || latest.imposedReason != null || latest.frame.kind().isIdle()) {
      return onFrame(before, now, known);
    }
    return keepSafe(SafeReason.STALLED, known);
  }

  private int onFrame(Decider decider, long now, boolean sensed) {
    Frame frame = latest.frame;
    step = frame.step();
    // A standby takes over after 1.5 periods, so waiting 1.75 leaves time for its first frame.
    stepEnds = latest.due + 2 * latest.period - latest.period / 4;
    boolean known = frame.kind() == Frame.Kind.STATE ? readState(frame) : sensed;
    SafeReason required = latest.reasonToBeSafe();
    if (required != null) return keepSafe(required, known);
    if (!decide(decider, frame, known)) return keepSafe(reasonForNoAction(decider, known), known);
    watchdog = now + receiver.gate().timeout(latest.period);
    acting = true;
    safeInForce = false;
    released = false;
    actions++;
    try {
      actuator.apply(step, action, false);
    } catch (RuntimeException e) {
      recoverFrom(e, known);
      throw e;
    }
    return 1;
  }

  /** Nobody knows what an actuator that has thrown is doing, so it is given the safe action. */
  private void recoverFrom(RuntimeException failure, boolean known) {
    try {
      keepSafe(SafeReason.ACTUATOR_FAILED, known);
    } catch (RuntimeException again) {
      if (again != failure) failure.addSuppressed(again);
    }
  }

  private boolean decide(Decider decider, Frame frame, boolean known) {
    if (frame.kind() == Frame.Kind.LAW && controller != null) {
      controller.actions().point(frame.pick(FixedPointCdf.draw(random)), action, 0);
      return true;
    }
    return known && decider.decide(step, state, frame.zeta(), blocked, random, action);
  }

  private SafeReason reasonForNoAction(Decider decider, boolean known) {
    if (controller != null && controller.schedule().lawStep(step) < 0) return SafeReason.FINISHED;
    if (!known) return sensorFailure == null ? SafeReason.NO_STATE : SafeReason.SENSOR_FAILED;
    return decider.reasonForNoAction(step, state);
  }

  private SafeReason reasonBetweenFrames() {
    if (latest.imposedReason != null) return latest.imposedReason;
    return skipped ? SafeReason.STALLED : receiver.reasonForSilence();
  }

  private boolean readState(Frame frame) {
    for (int i = 0; i < state.length; i++) state[i] = frame.value(i);
    Arrays.fill(blocked, false);
    return true;
  }

  private boolean sense() {
    Arrays.fill(state, Double.NaN); // A variable that the sensor leaves out is unknown.
    Arrays.fill(blocked, false);
    try {
      return sensor.read(state, blocked);
    } catch (RuntimeException e) {
      sensorFailure = e;
      return false;
    }
  }

  /** Reads the state if the safe action depends on it, and then takes that action. */
  private int senseThenApplySafe(Decider decider, SafeReason why) {
    if (!decider.fallBackNeedsState() || !sense()) Arrays.fill(state, Double.NaN);
    return applySafe(why, state);
  }

  /** Takes the safe action for a step, unless it is a fixed one that is already in force. */
  private int keepSafe(SafeReason why, boolean known) {
    if (safeInForce && !keepsOwnTime()) return 0;
    if (!known) Arrays.fill(state, Double.NaN);
    return applySafe(why, state);
  }

  private int applySafe(SafeReason why, double[] at) {
    if (decider == null) return 0;
    acting = false;
    boolean applies = decider.fallBack(step, at, blocked, random, action);
    if (!applies && released) return 0;
    reason = why;
    safeInForce = false; // It stays false if the actuator throws, so that it is tried again.
    released = false;
    if (applies) actuator.apply(step, action, true);
    else actuator.release(step);
    released = !applies;
    safeInForce = true;
    return 1;
  }

  /** Moves on the step of an agent that keeps its own time, and says whether a new one began. */
  private boolean advanceOwnStep(long now) {
    if (!keepsOwnTime() || now - stepEnds < 0) return false;
    long passed = 1 + (now - stepEnds) / latest.period;
    stepEnds += passed * latest.period;
    step += passed;
    return true;
  }

  private boolean keepsOwnTime() {
    return controller != null
        && controller.safeAction() instanceof SafeAction.Nominal
        && latest.period > 0;
  }
}
