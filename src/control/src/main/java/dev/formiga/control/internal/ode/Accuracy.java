package dev.formiga.control.internal.ode;

/** The small distances that integration uses, for each variable at a value. */
final class Accuracy {
  /**
   * The error allowed in one step. Across a jump in f the estimate can be 170 times too small, and
   * the result is then still within 1e-6.
   */
  private static final double STEP_ERROR = 5e-9;

  /** Above this many units, distances grow with the value, so that they stay clear of rounding. */
  private static final double LARGE = 1000;

  private final double[] units;

  Accuracy(double[] units) {
    this.units = units.clone();
  }

  /** The error that one step may make. */
  double tolerance(int variable, double value) {
    return STEP_ERROR * Math.max(units[variable], Math.abs(value) / LARGE);
  }

  /** Half the width of the ramp that takes the place of a jump in f. */
  double ramp(int variable, double value) {
    return 20 * tolerance(variable, value);
  }

  /** The step of a finite difference, which fits well inside a ramp. */
  double difference(int variable, double value) {
    return tolerance(variable, value) / 2;
  }
}
