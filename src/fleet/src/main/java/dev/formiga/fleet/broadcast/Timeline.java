package dev.formiga.fleet.broadcast;

import dev.formiga.runtime.wire.Frame;
import dev.formiga.runtime.wire.Order;

/** A run's place in time: which frame comes next, and when. Ticks lie on a grid and never drift. */
final class Timeline {
  int run;
  Phase phase = Phase.WAITING;
  int sequence;
  long step;
  long due;
  long period;

  /** Continues from another broadcaster's frame, which was due here at the given time. */
  void follow(Frame frame, long frameDue) {
    run = frame.run();
    phase = Phase.of(frame.kind());
    sequence = frame.sequence();
    step = frame.step();
    due = frameDue;
    period = frame.period();
    advance(1);
  }

  /** Continues from a checkpoint. Its next frame is taken to be due at most a period from now. */
  void resume(Checkpoint saved, long now, long wallMillis) {
    run = saved.run();
    phase = saved.phase();
    sequence = saved.sequence();
    step = saved.step();
    period = saved.period();
    double ahead = 1e6 * ((double) saved.dueMillis() - wallMillis);
    due = now + (long) Math.max(-0x1p61, Math.min((double) period, ahead));
  }

  void advance(long ticks) {
    sequence += (int) ticks;
    due += ticks * period;
    if (phase == Phase.RUNNING) step += ticks;
  }

  /** Passes over the ticks that are a period and at least {@code grace} old, and counts them. */
  long skipOverdue(long now, long grace) {
    long beyond = now - due - Math.max(period, grace);
    long ticks = beyond < 0 ? 0 : 1 + beyond / period;
    advance(ticks);
    return ticks;
  }

  /** Whether carrying out an order takes a new run. */
  boolean needsNewRun(Order.Verb verb) {
    boolean over = phase == Phase.STOPPED || phase == Phase.FINISHED;
    return verb == Order.Verb.RESTART || (verb == Order.Verb.START && over);
  }

  void begin(int newRun) {
    run = newRun;
    phase = Phase.WAITING;
    step = 0;
  }

  /** Carries out an order within this run. */
  void obey(Order.Verb verb) {
    if (verb == Order.Verb.STOP) {
      phase = Phase.STOPPED;
    } else if (verb == Order.Verb.PAUSE && isLive()) {
      phase = Phase.PAUSED;
    } else if (verb == Order.Verb.START && phase == Phase.PAUSED) {
      phase = step == 0 ? Phase.WAITING : Phase.RUNNING;
    }
  }

  /** Whether agents act as soon as there is something to act on. */
  boolean isLive() {
    return phase == Phase.WAITING || phase == Phase.RUNNING;
  }
}
