package dev.formiga.control.internal.numerics;

/** Adds numbers that are held as logarithms. */
public final class LogSum {
  private LogSum() {}

  /** ln(eᵃ + eᵇ), where either may be −∞. */
  public static double of(double a, double b) {
    double top = Math.max(a, b);
    return top == Double.NEGATIVE_INFINITY ? top : top + Math.log1p(Math.exp(-Math.abs(a - b)));
  }
}
