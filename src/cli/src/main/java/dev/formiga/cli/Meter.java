package dev.formiga.cli;

import dev.formiga.control.compute.Progress;
import java.io.PrintWriter;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Shows progress on standard error, once the work has taken long enough to need it. */
final class Meter implements Progress, AutoCloseable {
  private static final long QUIET_NANOS = 1_500_000_000L;

  private final String task;
  private final PrintWriter err;
  private long start = System.nanoTime();
  private long doneBefore;
  private @Nullable ProgressBar bar;

  Meter(String task, PrintWriter err) {
    this.task = task;
    this.err = err;
  }

  @Override
  public synchronized void report(long done, long total) {
    if (done < doneBefore) start = System.nanoTime(); // the work has begun again
    doneBefore = done;
    if (bar == null && System.nanoTime() - start < QUIET_NANOS) return;
    if (bar == null) {
      bar =
          new ProgressBarBuilder()
              .setTaskName(task)
              .setStyle(ProgressBarStyle.ASCII)
              .setInitialMax(total > 0 ? total : -1)
              .setConsumer(
                  new DelegatingProgressBarConsumer(
                      line -> err.append('\r').append(line).flush(), 78))
              .build();
    }
    bar.maxHint(total > 0 ? total : -1).stepTo(done);
  }

  @Override
  public synchronized void close() {
    if (bar == null) return;
    bar.close();
    err.println();
  }
}
