package dev.formiga.agent;

import dev.formiga.agent.threads.FailureLog;
import dev.formiga.runtime.Actuator;
import dev.formiga.runtime.Agent;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.Sensor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Runs rounds on whichever thread asks. A round polls every agent once, one at a time. Times are in
 * nanoseconds.
 */
final class AgentScheduler {
  /** A controller may be staged at any time, and nothing wakes the thread for it. */
  private static final long MAX_SLEEP = 250_000_000;

  /** A round that is shorter than this may run on the transport's thread. */
  private static final long MAX_QUICK_ROUND = 250_000;

  /**
   * No round runs on the transport's thread if the agents' timeout is longer than this. A call that
   * got stuck there would keep a stop order from arriving, and only the timeout would then make the
   * agents safe.
   */
  private static final long MAX_INLINE_TIMEOUT = 3_000_000_000L;

  final CallTracker calls = new CallTracker();
  Runnable afterRound = () -> {};

  private final Receiver receiver;
  private final FailureLog failures = new FailureLog("formiga-agents");
  private final List<TrackedAgent> trackedAgents = new ArrayList<>();

  /** It is held while any agent is called. */
  private final ReentrantLock roundLock = new ReentrantLock();

  /** Whether the next round may run on the transport's thread. */
  private boolean quick;

  private long wakeTime;
  private boolean afterRoundDue;

  /** This and the next two fields describe the agents at the end of the last round. */
  private volatile int unsafe;

  private volatile long actions;
  private volatile boolean failing;
  private volatile boolean stopping;
  private volatile int stopsTried;
  private volatile boolean stopped;

  AgentScheduler(Receiver receiver) {
    this.receiver = receiver;
  }

  Agent add(Sensor sensor, Actuator actuator, RandomGenerator random) {
    TrackedAgent tracked = new TrackedAgent(receiver, sensor, actuator, random, calls);
    trackedAgents.add(tracked);
    return tracked.agent;
  }

  int size() {
    return trackedAgents.size();
  }

  int unsafe() {
    return unsafe;
  }

  long actions() {
    return actions;
  }

  /** Whether a safe action has failed, and is being tried again. */
  boolean isFailing() {
    return failing;
  }

  /** Cuts short the round under way, and makes each later one stop the agents. */
  void beginStopping() {
    stopping = true;
  }

  /** How many agents have been told to stop, whether or not that succeeded. */
  int stopsTried() {
    return stopsTried;
  }

  /** Whether every agent has stopped in its safe action, and what runs after a round has run. */
  boolean hasStopped() {
    return stopped;
  }

  /** Whether the caller is a sensor or an actuator in a round. */
  boolean isCalledFromRound() {
    return roundLock.isHeldByCurrentThread();
  }

  /**
   * Runs a round on the calling thread, if rounds have been quick and none is under way. Returns
   * true if it did so and the worker thread need not wake earlier than it had planned.
   */
  boolean tryRoundOnThisThread() {
    if (!roundLock.tryLock()) return false;
    try {
      return quick && !stopping && round() + System.nanoTime() - wakeTime >= 0;
    } finally {
      roundLock.unlock();
    }
  }

  /** Runs a round, and returns the nanoseconds until the next is due if no frame comes. */
  long poll() {
    roundLock.lock();
    try {
      long wait = stopping ? stopAll() : round();
      wakeTime = System.nanoTime() + wait;
      return wait;
    } finally {
      roundLock.unlock();
    }
  }

  /**
   * Applies the safe actions that are due while a call is stuck. It leaves out the agent whose
   * actuator that is, and reads no sensor.
   */
  void applySafeActionsDuringStall(@Nullable Object stuck) {
    boolean stop = stopping;
    for (int i = 0; i < trackedAgents.size(); i++) {
      TrackedAgent tracked = trackedAgents.get(i);
      try {
        if (!tracked.isActuating(stuck)) afterRoundDue |= tracked.agent.pollWithoutSensor(stop) > 0;
      } catch (RuntimeException | Error e) {
        failures.accept(e);
      }
      if (stop) stopsTried = Math.max(stopsTried, i + 1);
    }
    updateCounts();
    if (stuck != afterRound) runAfterRound();
    if (stop) stopped = unsafe == 0 && !afterRoundDue && stuck != afterRound;
  }

  private long round() {
    long began = System.nanoTime();
    for (int i = 0; i < trackedAgents.size() && !stopping; i++) {
      try {
        if (trackedAgents.get(i).agent.poll() > 0) afterRoundDue = true;
      } catch (RuntimeException e) {
        afterRoundDue = true;
        failures.accept(e);
      }
    }
    if (afterRoundDue) {
      updateCounts();
      runAfterRound();
      quick =
          System.nanoTime() - began < MAX_QUICK_ROUND && receiver.timeout() <= MAX_INLINE_TIMEOUT;
    }
    long wait = afterRoundDue ? Agent.RETRY : MAX_SLEEP;
    for (int i = 0; i < trackedAgents.size(); i++)
      wait = Math.min(wait, trackedAgents.get(i).agent.deadline());
    return wait;
  }

  private long stopAll() {
    if (stopped) return MAX_SLEEP;
    for (int i = 0; i < trackedAgents.size(); i++) {
      try {
        trackedAgents.get(i).agent.stop();
      } catch (RuntimeException | Error e) { // Nothing may keep the others from their safe action.
        failures.accept(e);
      }
      afterRoundDue = true;
      stopsTried = Math.max(stopsTried, i + 1);
    }
    updateCounts();
    runAfterRound();
    stopped = unsafe == 0 && !afterRoundDue;
    return Agent.RETRY;
  }

  private void updateCounts() {
    int notSafe = 0;
    int following = 0;
    long drawn = 0;
    for (int i = 0; i < trackedAgents.size(); i++) {
      Agent agent = trackedAgents.get(i).agent;
      notSafe += agent.isSafe() ? 0 : 1;
      following += agent.isActing() ? 1 : 0;
      drawn += agent.actions();
    }
    unsafe = notSafe;
    failing = notSafe > following;
    actions = drawn;
  }

  /**
   * Runs the after-round action. That may be what sends the actions to the hardware, so it stays
   * due until it has succeeded.
   */
  private void runAfterRound() {
    if (!afterRoundDue) return;
    afterRoundDue = false;
    boolean succeeded = false;
    boolean tracked = calls.begin(afterRound);
    try {
      afterRound.run();
      succeeded = true;
    } catch (RuntimeException e) {
      failures.accept(e);
    } finally {
      calls.end(tracked);
      afterRoundDue |= !succeeded;
    }
  }
}
