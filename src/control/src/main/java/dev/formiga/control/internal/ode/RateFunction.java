package dev.formiga.control.internal.ode;

/** The right side of dy/dt = f(y), for a block of items at a time. */
public interface RateFunction {
  /**
   * Writes f for the first {@code count} items, as [variable][item].
   *
   * @param columns a column for each variable of y, and then one for each value that is held
   */
  void evaluate(double[][] columns, int count, double[][] rates);
}
