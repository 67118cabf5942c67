package dev.formiga.control.internal.numerics;

import dev.formiga.runtime.space.Axis;

/** Arithmetic on the values of a periodic variable. */
public final class Circular {
  private Circular() {}

  /** Puts the first {@code count} values into the axis's range. */
  public static void wrap(Axis axis, double[] values, int count) {
    for (int i = 0; i < count; i++) values[i] = axis.wrap(values[i]);
  }
}
