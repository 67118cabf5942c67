package dev.formiga.control.internal.numerics;

import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A value that may depend on the step. If it does, only the latest step's value is kept. If it does
 * not, it is built once.
 */
public final class PerStep<T> {
  private final boolean varies;
  private final IntFunction<T> builder;
  private @Nullable T latest;
  private int step;

  /** Builds with {@code builder} when first asked. */
  public PerStep(boolean varies, IntFunction<T> builder) {
    this.varies = varies;
    this.builder = builder;
  }

  /** Whether it depends on the step. */
  public boolean varies() {
    return varies;
  }

  /** Its value at a step. */
  public synchronized T at(int t) {
    if (latest == null || (varies && t != step)) {
      latest = builder.apply(t);
      step = t;
    }
    return latest;
  }
}
