package dev.formiga.simulator.log;

import dev.formiga.control.filter.BroadcastColumns;
import dev.formiga.runtime.Schedule;
import dev.formiga.simulator.log.LogRows.LoggedStep;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How much time a log covers, and when its fleet was not under control. */
final class LogSpan {
  private static final int MAX_INTERRUPTIONS = 200;
  private static final String RUNNING = BroadcastColumns.RUNNING;

  /** Steps in one phase other than running, or with no rows. Times are seconds since 1970. */
  record Interruption(String label, double from, double to) {}

  final List<Interruption> interruptions = new ArrayList<>();
  long interruptionCount;
  long rows;
  long running;
  long missing;
  long controllers;

  /** Whether the last row is that of a run that reached its last step. */
  boolean finished;

  @Nullable OffsetDateTime first;
  @Nullable OffsetDateTime last;

  /** Seconds a step: the scenario's, or else the time between the first two rows. */
  double period;

  private final Schedule schedule;
  private final int phaseColumn;
  private final int digestColumn;
  private String digest = "";
  private String label = RUNNING;
  private double previous = Double.NaN;

  LogSpan(Schedule schedule, LogRows log) {
    this.schedule = schedule;
    period = schedule.period();
    phaseColumn = log.broadcastColumn(BroadcastColumns.PHASE);
    digestColumn = log.broadcastColumn(BroadcastColumns.DIGEST);
  }

  void add(LoggedStep step) {
    rows++;
    if (first == null || step.time().isBefore(first)) first = step.time();
    String phase = step.cells().text(phaseColumn).toLowerCase(Locale.ROOT);
    if (last == null || step.time().isAfter(last)) {
      last = step.time();
      finished = phase.equals("finished");
    }
    double seconds = step.seconds();
    if (period == 0 && Math.abs(seconds - previous) > 0) period = Math.abs(seconds - previous);
    if (seconds - previous > 1.5 * period) {
      boolean wasOver = label.equals("stopped") || label.equals("finished");
      if (!wasOver) missing += Math.round((seconds - previous) / period) - 1;
      extend(wasOver ? label : "no rows", previous + period, seconds);
    }
    if (phase.equals(RUNNING)) running++;
    extend(phase, seconds, seconds + period);
    previous = seconds;
    if (!step.cells().text(digestColumn).equals(digest)) controllers++;
    digest = step.cells().text(digestColumn);
  }

  private void extend(String next, double from, double to) {
    boolean goesOn = next.equals(label);
    label = next;
    if (next.equals(RUNNING)) return;
    if (!goesOn) interruptionCount++;
    if (interruptionCount > MAX_INTERRUPTIONS) return;
    double since = goesOn ? interruptions.remove(interruptions.size() - 1).from : from;
    interruptions.add(new Interruption(next, since, to));
  }

  /** Whether the log has at least the steps of one horizon, if the scenario has one. */
  boolean coversHorizon() {
    return rows >= schedule.horizon();
  }
}
