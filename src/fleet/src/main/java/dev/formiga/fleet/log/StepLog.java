package dev.formiga.fleet.log;

import dev.formiga.agent.threads.DutyCycleThread;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.broadcast.Broadcaster;
import dev.formiga.fleet.broadcast.RunPhase;
import dev.formiga.fleet.broadcast.SentStep;
import dev.formiga.runtime.Controller;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Appends a row to a CSV file for each step of a run. It has its own thread, so a slow or full disk
 * delays no frame. Rows that cannot be written wait in memory until they can.
 */
public final class StepLog implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StepLog.class);

  /** When more rows than this wait, the oldest are dropped. */
  private static final int MAX_WAITING = 10_000;

  /** Steps that are shorter than this many nanoseconds are written several at a time. */
  private static final long GATHER = 20_000_000;

  private static final long RETRY = 1_000_000_000;

  private final Path path;
  private final LogFile file;
  private final Function<Controller, @Nullable Scenario> models;
  private volatile Consumer<@Nullable String> problems = problem -> {};
  private final DutyCycleThread thread = new DutyCycleThread("formiga-log", this::work, this::work);

  /** The steps that the thread has yet to see. This object's lock guards it and the next three. */
  private final ArrayDeque<SentStep> steps = new ArrayDeque<>();

  private boolean asleep;
  private boolean runUnderWay;
  private long dropped;

  private final ArrayDeque<Map<String, Object>> rows = new ArrayDeque<>();
  private @Nullable StepCells cells;
  private boolean failing;

  /**
   * Opens the file and starts the thread.
   *
   * @param models gives the scenario that a controller was designed from, or null if it is unknown
   * @throws InputException if the file holds something else than a log
   */
  public StepLog(Path path, Function<Controller, @Nullable Scenario> models) throws IOException {
    this.path = path;
    this.file = new LogFile(path);
    this.models = models;
    thread.start();
  }

  /** Logs a broadcaster's steps from now on, and tells it while they cannot be written. */
  public void follow(Broadcaster broadcaster) {
    problems = broadcaster::logProblem;
    broadcaster.addStepListener(this::add);
  }

  /** Takes a step. A run gets no row before it begins, and one when it is over. */
  private synchronized void add(SentStep step) {
    boolean ends = runUnderWay && step.phase().isOver();
    runUnderWay = step.phase() != RunPhase.WAITING && !step.phase().isOver();
    if (!runUnderWay && !ends) return;
    addBounded(steps, step);
    if (asleep) thread.wake();
  }

  /** Writes what is waiting, and ends. */
  @Override
  public void close() {
    thread.close();
  }

  private synchronized <T> void addBounded(ArrayDeque<T> queue, T item) {
    if (queue.size() == MAX_WAITING) {
      queue.removeFirst();
      dropped++;
    }
    queue.addLast(item);
  }

  private synchronized List<SentStep> takeSteps() {
    List<SentStep> taken = List.copyOf(steps);
    steps.clear();
    asleep = taken.isEmpty() && rows.isEmpty();
    return taken;
  }

  private synchronized long takeDropped() {
    long count = dropped;
    dropped = 0;
    return count;
  }

  private long work() {
    for (SentStep step : takeSteps()) {
      Controller controller = step.controller();
      if (cells == null || cells.controller != controller)
        cells = new StepCells(controller, models.apply(controller), cells);
      addBounded(rows, cells.of(step));
    }
    if (rows.isEmpty()) return RETRY;
    try {
      file.append(List.copyOf(rows));
    } catch (IOException | UncheckedIOException | InputException e) {
      if (!failing)
        LOG.warn("Cannot write the log {}, and the fleet goes on: {}", path, e.getMessage());
      failing = true;
      problems.accept("the log cannot be written");
      return RETRY;
    }
    rows.clear();
    long lost = takeDropped();
    if (lost > 0)
      LOG.warn("The log {} lacks {} rows that could not be written in time", path, lost);
    if (failing) problems.accept(null);
    failing = false;
    return GATHER;
  }
}
