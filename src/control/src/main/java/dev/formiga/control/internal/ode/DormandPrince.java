package dev.formiga.control.internal.ode;

import dev.formiga.control.internal.numerics.Columns;
import java.util.Arrays;

/** Dormand and Prince's explicit Runge-Kutta step of order 5, with an error estimate of order 4. */
final class DormandPrince implements StepAttempt.Method {
  /** Each stage's weights on the rates before it. The last stage is the step's end. */
  private static final double[][] STAGES = {
    {1 / 5.0},
    {3 / 40.0, 9 / 40.0},
    {44 / 45.0, -56 / 15.0, 32 / 9.0},
    {19372 / 6561.0, -25360 / 2187.0, 64448 / 6561.0, -212 / 729.0},
    {9017 / 3168.0, -355 / 33.0, 46732 / 5247.0, 49 / 176.0, -5103 / 18656.0},
    {35 / 384.0, 0, 500 / 1113.0, 125 / 192.0, -2187 / 6784.0, 11 / 84.0}
  };

  private static final double[] ERROR = {
    71 / 57600.0, 0, -71 / 16695.0, 71 / 1920.0, -17253 / 339200.0, 22 / 525.0, -1 / 40.0
  };

  private final RateFunction function;
  private final StepAttempt attempt;
  private final double[][][] rates = new double[ERROR.length][][];

  DormandPrince(RateFunction function, StepAttempt attempt) {
    this.function = function;
    this.attempt = attempt;
    Arrays.setAll(rates, s -> new double[attempt.start.length][attempt.length.length]);
    rates[0] = attempt.startRate;
    rates[STAGES.length] = attempt.endRate;
  }

  @Override
  public void step(int count) {
    for (int s = 0; s < STAGES.length; s++) {
      for (int v = 0; v < attempt.start.length; v++) {
        StepAttempt.combine(STAGES[s], rates, v, attempt.point[v], count);
        advance(attempt.start[v], attempt.length, attempt.point[v], count);
      }
      function.evaluate(attempt.point, count, rates[s + 1]);
    }
    for (int v = 0; v < attempt.start.length; v++) {
      StepAttempt.combine(ERROR, rates, v, attempt.error[v], count);
      Columns.multiply(attempt.error[v], attempt.length, attempt.error[v], count);
    }
  }

  /** Replaces a rate with the point that it leads to. */
  private static void advance(double[] start, double[] length, double[] rate, int n) {
    for (int i = 0; i < n; i++) rate[i] = start[i] + length[i] * rate[i];
  }
}
