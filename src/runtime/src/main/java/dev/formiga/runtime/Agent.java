package dev.formiga.runtime;

import dev.formiga.runtime.law.Thresholds;
import dev.formiga.runtime.wire.Frame;
import java.util.Arrays;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The duty cycle of one agent: it acts once on each fresh frame, and takes the safe action when it
 * cannot. It owns no thread. Call {@link #poll} after each frame and by each {@link #deadline},
 * from one thread at a time. A step allocates nothing.
 */
public final class Agent {
  private final Receiver receiver;
  private final Sensor sensor;
  private final Actuator actuator;
  private final RandomGenerator random;
  private final Receiver.Delivery inbox = new Receiver.Delivery();

  private @Nullable Controller controller;
  private @Nullable Decider decider;
  private double[] state = {};
  private double[] action = {};
  private long version = -1;
  private long frames;
  private boolean stopped;
  private @Nullable RuntimeException sensorFailure;

  private boolean acting; // the law's action is in force, and the watchdog runs
  private boolean settled; // the safe action is in force
  private boolean released;
  private long watchdog;
  private long stepEnds; // when the agent's own clock gives up on the next step's frame
  private long step;
  private long actions;

  /** An agent that hears what a receiver hears. No other agent may share its random stream. */
  public Agent(Receiver receiver, Sensor sensor, Actuator actuator, RandomGenerator random) {
    this.receiver = receiver;
    this.sensor = sensor;
    this.actuator = actuator;
    this.random = random;
  }

  /**
   * Does what is due now. Returns 1 if that reached the actuator, or else 0. A sensor that throws
   * knows no state: its exception is passed on only after the safe action.
   */
  public int poll() {
    int work = stopped ? 0 : work();
    RuntimeException failure = sensorFailure;
    sensorFailure = null;
    if (failure != null) throw failure;
    return work;
  }

  private int work() {
    long now = receiver.now();
    if (version != receiver.version()) {
      version = receiver.deliver(inbox, now);
      if (inbox.controller != controller) adopt(inbox.controller, now);
    }
    if (decider == null) return 0;
    if (frames != inbox.frames) {
      frames = inbox.frames;
      boolean onTime = now - inbox.due <= receiver.gate().tolerance(inbox.period);
      if (onTime || inbox.frame.kind().isIdle()) return onFrame(decider, now);
    }
    if (keepsOwnTime() && now - stepEnds >= 0) {
      long passed = 1 + (now - stepEnds) / inbox.period;
      stepEnds += passed * inbox.period;
      step += passed;
      return fallBack(decider, sense());
    }
    if (settled || (acting && !inbox.halted && now - watchdog < 0)) return 0;
    if (acting && !keepsOwnTime()) step += Math.max(0, now - inbox.due) / inbox.period;
    return fallBack(decider, sense());
  }

  /** Nanoseconds until {@link #poll} has work even if no frame comes; at most a second. */
  public long deadline() {
    long now = receiver.now();
    long wait = 1_000_000_000;
    if (stopped || decider == null) return wait;
    if (acting) wait = Math.min(wait, watchdog - now);
    if (keepsOwnTime()) wait = Math.min(wait, stepEnds - now);
    return Math.max(0, wait);
  }

  /** Applies the safe action unless it is in force, and does nothing from then on. */
  public void stop() {
    if (stopped) return;
    stopped = true;
    if (decider != null && !settled) fallBack(decider, sense());
  }

  /** Whether anything but an action drawn from the law is in force. */
  public boolean isSafe() {
    return !acting;
  }

  /** The step of the last action, safe or not. */
  public long step() {
    return step;
  }

  /** How many actions it has drawn from the law. */
  public long actions() {
    return actions;
  }

  /** The controller that its sensor and actuator are being called for, or null before the first. */
  public @Nullable Controller controller() {
    return controller;
  }

  private void adopt(@Nullable Controller next, long now) {
    if (next == null) return;
    controller = next;
    decider = new Decider(next);
    state = new double[next.states().dimension()];
    action = new double[next.actions().dimension()];
    stepEnds = now + inbox.period;
    acting = false;
    settled = false;
    released = false;
  }

  private int onFrame(Decider decider, long now) {
    Frame frame = inbox.frame;
    step = frame.step();
    stepEnds = inbox.due + 2 * inbox.period - inbox.period / 4; // a standby's frame comes before
    boolean known = frame.kind() == Frame.Kind.STATE ? readState(frame) : sense();
    if (frame.kind().isIdle() || inbox.halted || !decide(decider, frame, known)) {
      return settled && !keepsOwnTime() ? 0 : fallBack(decider, known);
    }
    watchdog = now + receiver.gate().timeout(inbox.period);
    acting = true;
    settled = false;
    released = false;
    actions++;
    actuator.apply(step, action, false);
    return 1;
  }

  private boolean decide(Decider decider, Frame frame, boolean known) {
    if (frame.kind() == Frame.Kind.LAW && controller != null) {
      controller.actions().point(frame.pick(Thresholds.draw(random)), action, 0);
      return true;
    }
    return known && decider.decide(step, state, frame.zeta(), random, action);
  }

  private boolean readState(Frame frame) {
    for (int i = 0; i < state.length; i++) state[i] = frame.value(i);
    return true;
  }

  private boolean sense() {
    Arrays.fill(state, Double.NaN); // a variable that the sensor leaves out is unknown
    try {
      return sensor.read(state);
    } catch (RuntimeException e) {
      sensorFailure = e;
      return false;
    }
  }

  private int fallBack(Decider decider, boolean known) {
    acting = false;
    if (!known) Arrays.fill(state, Double.NaN);
    boolean applies = decider.fallBack(step, state, random, action);
    if (!applies && released) return 0;
    if (applies) actuator.apply(step, action, true);
    else actuator.release(step);
    released = !applies;
    settled = true; // only now, so that an actuator that throws is tried again
    return 1;
  }

  private boolean keepsOwnTime() {
    return controller != null
        && controller.safeAction() instanceof SafeAction.Nominal
        && inbox.period > 0;
  }
}
