package dev.formiga.control.internal.series;

import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import java.util.function.LongFunction;

/** Numbers that were given for some steps, in a list or in a column of a table. */
public interface StepSeries {
  /**
   * The value at a step.
   *
   * @throws InputException if the series does not cover that step
   */
  double at(long step);

  /**
   * This series for a run whose step 0 is at another time, in seconds since 1970. Only a series
   * that is read from the scenario's start changes.
   */
  default StepSeries startingAt(double time) {
    return this;
  }

  /** Whether its values belong to times of day, and not just to steps. */
  default boolean followsClock() {
    return false;
  }

  /** The series of a list, whose first number is for the step {@code first}. */
  static StepSeries of(double[] values, int first, Location list) {
    return of(
        values,
        first,
        step ->
            list.error(
                list.path()
                    + " has numbers for steps "
                    + first
                    + " to "
                    + (first + values.length - 1)
                    + ", and step "
                    + step
                    + " needs one",
                "Give a number for each step, or use fewer steps"));
  }

  /** The series of some consecutive steps from {@code first} on, with the refusal of any other. */
  static StepSeries of(double[] values, int first, LongFunction<InputException> refusal) {
    return step -> {
      if (step < first || step - first >= values.length) throw refusal.apply(step);
      return values[(int) (step - first)];
    };
  }
}
