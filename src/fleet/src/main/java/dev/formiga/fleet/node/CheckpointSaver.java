package dev.formiga.fleet.node;

import dev.formiga.agent.threads.DutyCycleThread;
import dev.formiga.fleet.broadcast.Checkpoint;
import dev.formiga.fleet.broadcast.RunPhase;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Saves a broadcaster's newest checkpoint and then publishes it, so that an operator who hears one
 * knows whether it is on disk. It has its own thread, so a slow disk delays no frame.
 */
final class CheckpointSaver implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CheckpointSaver.class);

  /** While only the step of a plan with no start changes, the time of day is enough to count it. */
  private static final long ROUTINE_SAVE_NANOS = 10_000_000_000L;

  private final RunStore store;
  private final Consumer<Checkpoint> publisher;
  private final Consumer<@Nullable String> problems;
  private final DutyCycleThread thread =
      new DutyCycleThread("formiga-checkpoints", this::work, this::work);
  private @Nullable Checkpoint waiting;
  private boolean publishesWaiting;
  private @Nullable Checkpoint saved;
  private long savedAt;
  private boolean failing;

  /** Starts the thread. {@code problems} is told why a save failed, and null after one works. */
  CheckpointSaver(
      RunStore store, Consumer<Checkpoint> publisher, Consumer<@Nullable String> problems) {
    this.store = store;
    this.publisher = publisher;
    this.problems = problems;
    thread.start();
  }

  /** Takes a checkpoint in place of any that is still waiting. */
  synchronized void submit(Checkpoint checkpoint, boolean publish) {
    waiting = checkpoint;
    publishesWaiting |= publish;
    thread.wake();
  }

  /** Saves what is waiting, and ends. */
  @Override
  public void close() {
    thread.close();
  }

  private long work() {
    Checkpoint next;
    boolean publish;
    synchronized (this) {
      next = waiting;
      publish = publishesWaiting;
      waiting = null;
      publishesWaiting = false;
    }
    if (next != null && (failing || isWorthSaving(next))) save(next);
    if (next != null && publish) publisher.accept(failing ? next.markedUnsaved() : next);
    return ROUTINE_SAVE_NANOS;
  }

  private boolean isWorthSaving(Checkpoint next) {
    return saved == null
        || next.run() != saved.run()
        || next.term() != saved.term()
        || next.phase() != saved.phase()
        || next.digest() != saved.digest()
        || next.actedAt() != saved.actedAt()
        || !Objects.equals(next.order(), saved.order())
        || (next.phase() == RunPhase.RUNNING && System.nanoTime() - savedAt >= ROUTINE_SAVE_NANOS);
  }

  private void save(Checkpoint next) {
    try {
      store.save(next);
      saved = next;
      savedAt = System.nanoTime();
      failing = false;
      problems.accept(null);
    } catch (IOException e) {
      if (!failing) LOG.warn("Cannot save where the run stands in {}: {}", store, e.toString());
      failing = true;
      problems.accept("the state folder cannot be written, so a restart could forget a stop");
    }
  }
}
