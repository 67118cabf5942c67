package dev.formiga.cli.options;

import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** A mixin that times a computation, as often as --repeat says. */
public final class RepeatOption {
  @Option(
      names = "--repeat",
      order = 99,
      paramLabel = "N",
      description = "Compute N times afresh and report the least time.")
  private int repeat = 1;

  private double seconds = Double.POSITIVE_INFINITY;

  /** Runs the computation and returns its last result. Earlier ones are dropped at once. */
  public <T> T measure(Supplier<T> computation) {
    int times = Arguments.count("--repeat", repeat);
    seconds = Double.POSITIVE_INFINITY;
    for (int i = 1; i < times; i++) {
      once(computation);
      System.gc(); // Each run then starts with the heap as empty as the first did.
    }
    return once(computation);
  }

  /** The least time that a run of the last computation took. */
  public double seconds() {
    return seconds;
  }

  private <T> T once(Supplier<T> computation) {
    long start = System.nanoTime();
    T result = computation.get();
    seconds = Math.min(seconds, (System.nanoTime() - start) / 1e9);
    return result;
  }
}
