package dev.formiga.fleet.release;

import dev.formiga.fleet.broadcast.Checkpoint;
import dev.formiga.fleet.broadcast.RunPhase;
import dev.formiga.runtime.gate.FrameGate;
import dev.formiga.runtime.wire.Frame;
import java.util.function.LongSupplier;

/**
 * What frames and checkpoints say of the fleet's run, whoever sent them. It listens before its own
 * broadcaster has started, and never makes the frames' thread wait. Any thread may call it.
 */
final class ObservedRun {
  private final LongSupplier clock;
  private final Frame frame = new Frame();
  private boolean known;
  private boolean over = true;
  private long digest;
  private long liveMessages;
  private long silentFrom;

  ObservedRun(LongSupplier clock) {
    this.clock = clock;
    this.silentFrom = clock.getAsLong();
  }

  /** Takes the phase that its broadcaster read from disk, which a broker may have forgotten. */
  synchronized void onRestored(RunPhase phase) {
    if (phase != RunPhase.WAITING) observe(0, phase);
  }

  /** Takes a message from the frame topic that was not retained. */
  synchronized void onFrame(byte[] message) {
    if (!frame.decode(message)) return;
    silentFrom = clock.getAsLong() + FrameGate.defaultTimeout(frame.period());
    observe(frame.digest(), RunPhase.of(frame.kind()));
  }

  /**
   * Takes a message from the checkpoint topic. Frames are newer, so it counts only without them.
   */
  synchronized void onCheckpoint(byte[] message) {
    Checkpoint saved = Checkpoint.decode(message);
    if (saved != null && !hearsFrames()) observe(saved.digest(), saved.phase());
  }

  /** Whether there is a run, or ever was one. */
  synchronized boolean isKnown() {
    return known;
  }

  /** Whether the run is stopped or finished, or there is none. */
  synchronized boolean isOver() {
    return over;
  }

  /** A count that grows whenever a run is seen not to be over. */
  synchronized long liveMessages() {
    return liveMessages;
  }

  /** The {@link Frame#prefix} of the run's controller, or 0 if nothing has named it. */
  synchronized long digest() {
    return digest;
  }

  /** Whether some broadcaster is sending. */
  synchronized boolean hearsFrames() {
    return clock.getAsLong() - silentFrom < 0;
  }

  private void observe(long controller, RunPhase phase) {
    known = true;
    digest = controller;
    over = phase.isOver();
    if (!over) liveMessages++;
  }
}
