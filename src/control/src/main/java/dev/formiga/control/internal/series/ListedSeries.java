package dev.formiga.control.internal.series;

import dev.formiga.control.io.InputException;
import java.util.function.LongFunction;

/** A series that has one number for each of some consecutive steps. */
final class ListedSeries implements StepSeries {
  private final double[] values;
  private final int first;
  private final LongFunction<InputException> refusal;

  ListedSeries(double[] values, int first, LongFunction<InputException> refusal) {
    this.values = values;
    this.first = first;
    this.refusal = refusal;
  }

  @Override
  public double at(long step) {
    if (step < first || step - first >= values.length) throw refusal.apply(step);
    return values[(int) (step - first)];
  }
}
