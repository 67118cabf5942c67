package dev.formiga.runtime.law;

/** Turns logarithms of weights into probabilities. */
public final class LogWeights {
  private LogWeights() {}

  /**
   * Writes exp(logs)/Z, which may be into the same array, and returns ln Z. A logarithm of −∞ gives
   * exactly 0. If ln Z is not finite, nothing is written.
   */
  public static double normalize(double[] logs, double[] probabilities) {
    double top = Double.NEGATIVE_INFINITY;
    for (double log : logs) top = Math.max(top, log);
    if (!Double.isFinite(top)) return top;
    double sum = 0;
    for (int i = 0; i < logs.length; i++) {
      probabilities[i] = Math.exp(logs[i] - top);
      sum += probabilities[i];
    }
    double scale = 1 / sum;
    for (int i = 0; i < logs.length; i++) probabilities[i] *= scale;
    return top + Math.log(sum);
  }
}
