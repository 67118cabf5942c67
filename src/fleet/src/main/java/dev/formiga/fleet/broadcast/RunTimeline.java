package dev.formiga.fleet.broadcast;

import dev.formiga.runtime.wire.Frame;
import dev.formiga.runtime.wire.Order;
import org.jspecify.annotations.Nullable;

/**
 * A run's place in time: which frame comes next, and when. Ticks lie on a grid and never drift. A
 * run that is over stays over, whatever older frames and checkpoints say.
 */
final class RunTimeline {
  /** False until it has begun a run or heard of one. */
  boolean hasRun;

  int run;
  RunPhase phase = RunPhase.WAITING;
  int sequence;
  long step;
  long due;
  long period;

  /** The prefix of the controller that the run is on, which may not be this broadcaster's. */
  long digest;

  /** The newest order that was carried out. */
  @Nullable Order order;

  /** As {@link Checkpoint#actedAt}. A stop and a start do not clear it. */
  long actedAt = Checkpoint.NEVER;

  /** Continues from another broadcaster's frame, which was due here at the given time. */
  void follow(Frame frame, long frameDue) {
    if (isOutdated(frame)) {
      if (phase == RunPhase.RUNNING) step += Math.max(0, frameDue - due + period / 2) / period;
    } else {
      if (!hasRun || frame.run() != run) digest = frame.digest();
      hasRun = true;
      run = frame.run();
      phase = RunPhase.of(frame.kind());
      step = frame.step();
    }
    sequence = frame.sequence();
    due = frameDue;
    period = frame.period();
    advance(1);
  }

  /** Whether a frame may have left before an order, or its sender may have missed one. */
  private boolean isOutdated(Frame frame) {
    if (phase.isOver()) return true;
    if (order == null) return false;
    return order.verb().holds() || (run == order.run() && frame.run() != run);
  }

  /** Continues from a checkpoint, on its sender's grid of ticks. */
  void resume(Checkpoint saved, long now, long wallMillis) {
    sequence = saved.sequence();
    period = saved.period();
    due = dueHere(saved, now, wallMillis);
    adoptRun(saved, now, wallMillis);
  }

  /** Takes the run and the order from a checkpoint, and keeps its own grid of ticks. */
  void adoptRun(Checkpoint saved, long now, long wallMillis) {
    order = saved.order();
    if (!hasRun || saved.run() != run) actedAt = saved.actedAt();
    if (hasRun && saved.run() == run && phase.isOver()) return;
    hasRun = true;
    run = saved.run();
    phase = saved.phase();
    step = saved.step();
    long since = due - dueHere(saved, now, wallMillis) + saved.period() / 2;
    if (phase == RunPhase.RUNNING) step += Math.max(0, since) / saved.period();
  }

  /** When a checkpoint's next frame is due by this clock: at most a period from now. */
  private static long dueHere(Checkpoint saved, long now, long wallMillis) {
    double ahead = 1e6 * ((double) saved.dueMillis() - wallMillis);
    return now + (long) Math.max(-0x1p61, Math.min((double) saved.period(), ahead));
  }

  Checkpoint checkpoint(int term, long now, long wallMillis) {
    long dueMillis = wallMillis + Math.floorDiv(due - now, 1_000_000L);
    return new Checkpoint(
        run, term, phase, sequence, step, dueMillis, period, digest, order, actedAt, false);
  }

  void advance(long ticks) {
    sequence += (int) ticks;
    due += ticks * period;
    if (phase == RunPhase.RUNNING) step += ticks;
  }

  /** Passes over the ticks that are a period and at least {@code grace} old, and counts them. */
  long skipOverdue(long now, long grace) {
    long beyond = now - due - Math.max(period, grace);
    long ticks = beyond < 0 ? 0 : 1 + beyond / period;
    advance(ticks);
    return ticks;
  }

  void begin(int newRun) {
    hasRun = true;
    run = newRun;
    phase = RunPhase.WAITING;
    step = 0;
  }

  /**
   * Carries out an order. A start that is for another run than this one shows that something was
   * lost: the run is then stopped, the order is not recorded, and the result is false.
   */
  boolean obey(Order given) {
    if (given.resumes() != null && given.run() != run) {
      phase = RunPhase.STOPPED;
      return false;
    }
    order = given;
    switch (given.verb()) {
      case STOP -> phase = RunPhase.STOPPED;
      case PAUSE -> phase = isLive() ? RunPhase.PAUSED : phase;
      case START, RESTART -> {
        boolean beginsRun = given.verb() == Order.Verb.RESTART || phase.isOver();
        if (beginsRun && given.run() != run) begin(given.run());
        else if (phase == RunPhase.PAUSED) phase = step == 0 ? RunPhase.WAITING : RunPhase.RUNNING;
      }
    }
    return true;
  }

  boolean isLive() {
    return phase.isLive();
  }
}
