package dev.formiga.agent;

import dev.formiga.agent.threads.DutyCycleThread;
import dev.formiga.runtime.Receiver;
import java.util.concurrent.locks.LockSupport;

/**
 * The thread that runs the rounds, and the one that watches it for a stall. They cannot be
 * restarted.
 */
final class AgentThreads {
  /** How many nanoseconds {@link #stop} waits while no further agent is told to stop. */
  private static final long STOP_TIMEOUT = 4_000_000_000L;

  private static final long POLL_INTERVAL = 1_000_000;

  private final AgentScheduler scheduler;
  private final StallWatch stallWatch;
  private final DutyCycleThread worker;
  private final DutyCycleThread watcher;

  AgentThreads(AgentScheduler scheduler, Receiver receiver) {
    this.scheduler = scheduler;
    stallWatch = new StallWatch(scheduler, receiver::timeout);
    watcher = new DutyCycleThread("formiga-agents-watch", stallWatch, () -> {});
    worker = new DutyCycleThread("formiga-agents", scheduler::poll, this::lastRound);
  }

  void start() {
    worker.start();
    watcher.start();
  }

  void wake() {
    worker.wake();
  }

  /** Whether they have started, and have neither been stopped nor died of an {@link Error}. */
  boolean areRunning() {
    return worker.isAlive() && !worker.isEnding();
  }

  boolean isStalled() {
    return stallWatch.isStalled();
  }

  /** Tells the agents to stop and the threads to end, without waiting for either. */
  void stopLater() {
    scheduler.beginStopping();
    worker.end();
  }

  /** Stops the agents, and waits for as long as that makes progress, even if interrupted. */
  void stop() {
    scheduler.beginStopping();
    worker.wake();
    boolean interrupted = false;
    int tried = scheduler.stopsTried();
    long progressed = System.nanoTime();
    while (!scheduler.hasStopped() && System.nanoTime() - progressed < STOP_TIMEOUT) {
      interrupted |= Thread.interrupted();
      LockSupport.parkNanos(POLL_INTERVAL);
      if (tried == scheduler.stopsTried()) continue;
      tried = scheduler.stopsTried();
      progressed = System.nanoTime();
    }
    watcher.end();
    if (scheduler.hasStopped() && scheduler.calls.current() == 0) worker.close();
    else worker.end();
    if (interrupted) Thread.currentThread().interrupt();
  }

  private void lastRound() {
    try {
      scheduler.beginStopping();
      scheduler.poll();
    } finally {
      watcher.end();
    }
  }
}
