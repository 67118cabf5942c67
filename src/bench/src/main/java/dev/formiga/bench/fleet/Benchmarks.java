package dev.formiga.bench.fleet;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.runtime.Controller;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.HdrHistogram.Histogram;

/** What the benchmarks of a live fleet have in common. */
final class Benchmarks {
  static final byte[] READING = "{\"level\": 5.0}".getBytes(StandardCharsets.UTF_8);

  private Benchmarks() {}

  /** The dosing example's controller, repeating at a rate. */
  static Controller dosing(double hertz) {
    ScenarioFile file = ScenarioFile.read(Path.of("config/dosing.yaml"));
    return Synthesizer.synthesize(
            file.with("then", "repeat").with("period", Double.toString(1 / hertz)).toScenario())
        .controller();
  }

  static void sleepUntil(long time) {
    for (long left; (left = time - System.nanoTime()) > 0; ) LockSupport.parkNanos(left);
  }

  static void await(String what, BooleanSupplier condition) {
    long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() > end) throw new IllegalStateException("still waiting until " + what);
      LockSupport.parkNanos(10_000_000);
    }
  }

  /** Prints a histogram of nanoseconds. */
  static void print(String name, Histogram nanos) {
    System.out.printf(
        Locale.ROOT,
        "%-42s p50 %8.1f  p99 %8.1f  p99.9 %8.1f  max %8.1f us  (%d)%n",
        name,
        nanos.getValueAtPercentile(50) / 1e3,
        nanos.getValueAtPercentile(99) / 1e3,
        nanos.getValueAtPercentile(99.9) / 1e3,
        nanos.getMaxValue() / 1e3,
        nanos.getTotalCount());
  }
}
