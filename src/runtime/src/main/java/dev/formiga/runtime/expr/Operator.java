package dev.formiga.runtime.expr;

/** The operators and functions of the language. A comparison gives 0 or 1, or NaN for a NaN. */
public enum Operator {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  POWER,
  LESS,
  AT_MOST,
  GREATER,
  AT_LEAST,
  EQUAL,
  UNEQUAL,
  MIN,
  MAX,
  NEGATE,
  EXP,
  LOG,
  SQRT,
  ABS,
  SIN,
  COS,
  TANH,
  FLOOR;

  /** Applies the operator. One that takes a single argument ignores {@code b}. */
  public double apply(double a, double b) {
    return switch (this) {
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> a / b;
      case POWER -> b == 2 ? a * a : Math.pow(a, b);
      case LESS -> truth(a < b, a, b);
      case AT_MOST -> truth(a <= b, a, b);
      case GREATER -> truth(a > b, a, b);
      case AT_LEAST -> truth(a >= b, a, b);
      case EQUAL -> truth(a == b, a, b);
      case UNEQUAL -> truth(a != b, a, b);
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case NEGATE -> -a;
      case EXP -> Math.exp(a);
      case LOG -> Math.log(a);
      case SQRT -> Math.sqrt(a);
      case ABS -> Math.abs(a);
      case SIN -> Math.sin(a);
      case COS -> Math.cos(a);
      case TANH -> Math.tanh(a);
      case FLOOR -> Math.floor(a);
    };
  }

  private static double truth(boolean holds, double a, double b) {
    return Double.isNaN(a) || Double.isNaN(b) ? Double.NaN : holds ? 1 : 0;
  }
}
