package dev.formiga.control.internal.ode;

import java.util.Arrays;

/** One attempted step of each item in a block. Tables are laid out as [variable][item]. */
final class StepAttempt {
  /** The variables before the step, and f there. */
  final double[][] start;

  final double[][] startRate;

  /** The length of each item's step, in seconds. */
  final double[] length;

  /**
   * What a {@link RateFunction} reads: the variables at a stage, and then the held values. When the
   * step is over, the variables are those at its end.
   */
  final double[][] point;

  /** The value of f at the step's end, and an estimate of the step's error. */
  final double[][] endRate;

  final double[][] error;

  StepAttempt(int variables, int columns, int capacity) {
    start = new double[variables][capacity];
    startRate = new double[variables][capacity];
    length = new double[capacity];
    point = new double[columns][capacity];
    endRate = new double[variables][capacity];
    error = new double[variables][capacity];
  }

  /** Takes a step of each of the first {@code count} items. */
  interface Method {
    void step(int count);
  }

  /** Sets out = Σ_s weights[s]·stages[s][variable]. */
  static void combine(double[] weights, double[][][] stages, int variable, double[] out, int n) {
    Arrays.fill(out, 0, n, 0);
    for (int s = 0; s < weights.length; s++) {
      if (weights[s] != 0) addMultiple(weights[s], stages[s][variable], out, n);
    }
  }

  private static void addMultiple(double weight, double[] term, double[] sum, int n) {
    for (int i = 0; i < n; i++) sum[i] += weight * term[i];
  }
}
