package dev.formiga.cli.output;

import dev.formiga.control.compute.Progress;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.function.DoubleSupplier;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/**
 * Shows progress on standard error, once the work has taken long enough to need it. A terminal gets
 * a bar, or for an iteration a line that is redrawn. A log gets no bar, and an iteration's line at
 * long intervals.
 */
public final class ProgressDisplay implements Progress, AutoCloseable {
  private static final double QUIET_SECONDS = 1.5;
  private static final double REDRAW_SECONDS = 0.5;
  private static final double FIRST_LOG_SECONDS = 5;
  private static final double MAX_LOG_SECONDS = 60;
  private static final int WIDTH = 78;

  private final String task;
  private final PrintWriter err;
  private final boolean terminal;
  private final DoubleSupplier clock;
  private double start;
  private long doneBefore;
  private double nextLine;
  private TimeLeft timeLeft = new TimeLeft();
  private boolean lineIsOpen;
  private @Nullable ProgressBar bar;

  public ProgressDisplay(String task, PrintWriter err) {
    this(task, err, errorsGoToTerminal(), () -> (double) System.nanoTime() / 1e9);
  }

  /** Creates a display whose clock gives seconds. */
  ProgressDisplay(String task, PrintWriter err, boolean terminal, DoubleSupplier clock) {
    this.task = task;
    this.err = err;
    this.terminal = terminal;
    this.clock = clock;
    start = clock.getAsDouble();
  }

  /** Java can ask only about standard input and output, so the launcher tests standard error. */
  @SuppressWarnings("SystemConsoleNull")
  private static boolean errorsGoToTerminal() {
    String tested = System.getProperty("formiga.terminal");
    if (tested != null) return Boolean.parseBoolean(tested);
    // From Java 22 on, there may be a console with no terminal.
    return Runtime.version().feature() < 22 && System.console() != null;
  }

  /**
   * Returns the seconds since the work began. A count that goes back means that the work has begun
   * again.
   */
  private double elapsed(long done) {
    if (done < doneBefore) {
      start = clock.getAsDouble();
      nextLine = 0;
      timeLeft = new TimeLeft();
    }
    doneBefore = done;
    return clock.getAsDouble() - start;
  }

  @Override
  public synchronized void report(long done, long total) {
    if (!terminal || (elapsed(done) < QUIET_SECONDS && bar == null)) return;
    if (bar == null) {
      bar =
          new ProgressBarBuilder()
              .setTaskName(task)
              .setStyle(ProgressBarStyle.ASCII)
              .setInitialMax(total > 0 ? total : -1)
              .setConsumer(
                  new DelegatingProgressBarConsumer(
                      line -> err.append('\r').append(line).flush(), WIDTH))
              .build();
    }
    bar.maxHint(total > 0 ? total : -1).stepTo(done);
    lineIsOpen = true;
  }

  @Override
  public synchronized void iterated(long iterations, double residual, double target) {
    double seconds = elapsed(iterations);
    if (!Double.isFinite(residual)) return;
    timeLeft.add(seconds, residual);
    if (seconds < Math.max(nextLine, terminal ? QUIET_SECONDS : FIRST_LOG_SECONDS)) return;
    nextLine = seconds + (terminal ? REDRAW_SECONDS : Math.min(seconds, MAX_LOG_SECONDS));
    String line =
        String.format(
            Locale.ROOT,
            "%s: pass %d, residual %.1e, target %.0e, %s",
            task,
            iterations,
            residual,
            target,
            TimeLeft.show(timeLeft.seconds(target)));
    if (terminal)
      err.append('\r').append(line).append(" ".repeat(Math.max(0, WIDTH - line.length())));
    else err.println(line);
    err.flush();
    lineIsOpen = terminal;
  }

  @Override
  public synchronized void close() {
    if (bar != null) bar.close();
    if (lineIsOpen) err.println();
  }
}
