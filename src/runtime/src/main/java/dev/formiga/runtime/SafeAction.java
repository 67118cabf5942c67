package dev.formiga.runtime;

import dev.formiga.runtime.law.Law;
import java.util.List;

/** What an agent does when it cannot trust its input. */
public sealed interface SafeAction {
  /** The scenario did not say. Such a controller can be simulated but not run live. */
  record Unset() implements SafeAction {}

  /** The agent applies nothing. */
  record None() implements SafeAction {}

  /** The agent applies this point of the action space. */
  record Fixed(List<Double> action) implements SafeAction {
    /** Copies the point. */
    public Fixed {
      action = List.copyOf(action);
    }

    /** The point, in a new array. */
    public double[] point() {
      double[] point = new double[action.size()];
      for (int i = 0; i < point.length; i++) point[i] = action.get(i);
      return point;
    }
  }

  /**
   * The agent samples the ideal action law on its own clock. That law has either one step, or as
   * many as the controller's law.
   */
  record Nominal(Law law) implements SafeAction {}
}
