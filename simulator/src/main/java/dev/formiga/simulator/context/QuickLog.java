package dev.formiga.simulator.context;

/**
 * The natural logarithm, exact to rounding in absolute terms. Its relative error grows just below
 * 1, which matters neither to a cost nor to the test of a draw. In return it is inlined, and much
 * quicker than {@link Math#log}, which would take a fifth of the time of counting a large fleet.
 *
 * <pre>
 * ln(2ᵉ·c·(1 + r)) = e·ln 2 + ln c + r − r²/2 + r³/3 − ..., where ln c is tabulated
 * </pre>
 */
public final class QuickLog {
  private static final int FRACTION_BITS = 52;
  private static final int TABLE_BITS = 8;
  private static final int SIZE = 1 << TABLE_BITS;
  private static final double LN_2 = Math.log(2);
  private static final double[] LOGS = new double[SIZE];
  private static final double[] INVERSES = new double[SIZE];

  static {
    for (int k = 0; k < SIZE; k++) {
      INVERSES[k] = SIZE / (double) (SIZE + k);
      LOGS[k] = -Math.log(INVERSES[k]);
    }
  }

  private QuickLog() {}

  /** ln x. */
  public static double of(double x) {
    if (!(x >= Double.MIN_NORMAL && x <= Double.MAX_VALUE)) return Math.log(x);
    long bits = Double.doubleToRawLongBits(x);
    int exponent = (int) (bits >> FRACTION_BITS) - Double.MAX_EXPONENT;
    int k = (int) (bits >> (FRACTION_BITS - TABLE_BITS)) & (SIZE - 1);
    double r = Double.longBitsToDouble(bits - ((long) exponent << FRACTION_BITS)) * INVERSES[k] - 1;
    double square = r * r;
    double series =
        r
            - square
                * (1 / 2.0
                    - r * (1 / 3.0)
                    + square * (1 / 4.0 - r * (1 / 5.0) + square * (1 / 6.0)));
    return exponent * LN_2 + LOGS[k] + series;
  }
}
