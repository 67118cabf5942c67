package dev.formiga.agent;

import dev.formiga.agent.threads.DutyCycleThread;
import dev.formiga.runtime.Receiver;
import java.util.concurrent.locks.LockSupport;

/** The thread that runs the rounds, and the one that watches it for a stall. They start once. */
final class AgentThreads {
  /** How long {@link #stop} waits without one more agent being tried. */
  private static final long PATIENCE = 4_000_000_000L;

  private static final long BETWEEN_LOOKS = 1_000_000;

  private final AgentScheduler rounds;
  private final StallWatch stalls;
  private final DutyCycleThread worker;
  private final DutyCycleThread watcher;

  AgentThreads(AgentScheduler rounds, Receiver receiver) {
    this.rounds = rounds;
    stalls = new StallWatch(rounds, receiver::timeout);
    watcher = new DutyCycleThread("formiga-agents-watch", stalls, () -> {});
    worker = new DutyCycleThread("formiga-agents", rounds::poll, this::lastRound);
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
    return stalls.isStalled();
  }

  /** Has the agents stopped and the threads end, without waiting for either. */
  void stopLater() {
    rounds.beginStopping();
    worker.end();
  }

  /** Stops the agents, and waits for as long as that makes progress, even if interrupted. */
  void stop() {
    rounds.beginStopping();
    worker.wake();
    boolean interrupted = false;
    int tried = rounds.stopsTried();
    long progressed = System.nanoTime();
    while (!rounds.hasStopped() && System.nanoTime() - progressed < PATIENCE) {
      interrupted |= Thread.interrupted();
      LockSupport.parkNanos(BETWEEN_LOOKS);
      if (tried == rounds.stopsTried()) continue;
      tried = rounds.stopsTried();
      progressed = System.nanoTime();
    }
    watcher.end();
    if (rounds.hasStopped() && rounds.calls.current() == 0) worker.close();
    else worker.end();
    if (interrupted) Thread.currentThread().interrupt();
  }

  private void lastRound() {
    try {
      rounds.beginStopping();
      rounds.poll();
    } finally {
      watcher.end();
    }
  }
}
