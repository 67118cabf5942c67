package dev.formiga.runtime.expr;

/**
 * The operations of the language that neither Java nor {@link Math} has. A condition gives 0 or 1,
 * and any number but 0 is true. An undefined operand makes a condition undefined, unless the other
 * operand settles it: {@code x > 0 and log(x) > 1} is 0 where x is negative.
 *
 * <p>Conditions are computed from bits, because a branch on values that differ from agent to agent
 * is often mispredicted. Adding 0 turns −0 into 0.
 */
public final class Operations {
  private Operations() {}

  /** a to the power b. */
  public static double power(double a, double b) {
    return b == 2 ? a * a : Math.pow(a, b);
  }

  /** Whether a &lt; b. */
  public static double less(double a, double b) {
    double gap = a - b + 0.0;
    if (Double.isNaN(gap)) return a == b ? 0 : gap; // equal infinities have no difference
    return (int) (Double.doubleToRawLongBits(gap) >>> 63);
  }

  /** Whether a ≤ b. */
  public static double atMost(double a, double b) {
    return 1 - less(b, a);
  }

  /** Whether a &gt; b. */
  public static double greater(double a, double b) {
    return less(b, a);
  }

  /** Whether a ≥ b. */
  public static double atLeast(double a, double b) {
    return 1 - less(a, b);
  }

  /** Whether a = b. */
  public static double equal(double a, double b) {
    return 1 - unequal(a, b);
  }

  /** Whether a ≠ b. */
  public static double unequal(double a, double b) {
    double gap = a - b + 0.0;
    if (Double.isNaN(gap)) return a == b ? 0 : gap;
    long bits = Double.doubleToRawLongBits(gap);
    return (int) ((bits | -bits) >>> 63);
  }

  /** Whether a is false. */
  public static double not(double a) {
    return equal(a, 0);
  }

  /** Whether both are true. */
  public static double and(double a, double b) {
    double both = unequal(a, 0) * unequal(b, 0);
    return Double.isNaN(both) && (a == 0 || b == 0) ? 0 : both;
  }

  /** Whether either is true. */
  public static double or(double a, double b) {
    return 1 - and(not(a), not(b));
  }

  /** One of two values, whatever the other is. */
  public static double choose(double condition, double ifTrue, double ifFalse) {
    if (Double.isNaN(condition)) return condition;
    long bits = Double.doubleToRawLongBits(condition + 0.0);
    long mask = (bits | -bits) >> 63;
    return Double.longBitsToDouble(
        (Double.doubleToRawLongBits(ifTrue) & mask)
            | (Double.doubleToRawLongBits(ifFalse) & ~mask));
  }

  /** The remainder of a/b that has the sign of b. */
  public static double mod(double a, double b) {
    double remainder = a >= 0 && a < b ? a : a % b;
    return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder + 0.0;
  }

  /** The same angle in [−π, π). */
  public static double wrap(double angle) {
    if (angle >= -Math.PI && angle < Math.PI) return angle;
    double turn = mod(angle, 2 * Math.PI);
    return turn < Math.PI ? turn : turn - 2 * Math.PI;
  }
}
