package dev.formiga.runtime.expr;

/** The operators and functions of the language that take one or two arguments. */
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
  AND,
  OR,
  MIN,
  MAX,
  MOD,
  ATAN2,
  HYPOT,
  NEGATE,
  NOT,
  EXP,
  LOG,
  SQRT,
  ABS,
  SIGN,
  SIN,
  COS,
  TAN,
  ASIN,
  ACOS,
  ATAN,
  TANH,
  FLOOR,
  CEIL,
  ROUND,
  WRAP;

  /** Whether it takes a single argument. */
  public boolean isUnary() {
    return compareTo(NEGATE) >= 0;
  }

  /** Whether it is one of {@code < <= > >= == !=}. */
  public boolean isComparison() {
    return compareTo(LESS) >= 0 && compareTo(UNEQUAL) <= 0;
  }

  /** Whether it is written as its name in lower case, with its arguments in brackets. */
  boolean isFunction() {
    return compareTo(MIN) >= 0 && this != NEGATE && this != NOT;
  }

  /** Applies the operator. One that takes a single argument ignores {@code b}. */
  public double apply(double a, double b) {
    return switch (this) {
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> a / b;
      case POWER -> Operations.power(a, b);
      case LESS -> Operations.less(a, b);
      case AT_MOST -> Operations.atMost(a, b);
      case GREATER -> Operations.greater(a, b);
      case AT_LEAST -> Operations.atLeast(a, b);
      case EQUAL -> Operations.equal(a, b);
      case UNEQUAL -> Operations.unequal(a, b);
      case AND -> Operations.and(a, b);
      case OR -> Operations.or(a, b);
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case MOD -> Operations.mod(a, b);
      case ATAN2 -> Math.atan2(a, b);
      case HYPOT -> Math.hypot(a, b);
      case NEGATE -> -a;
      case NOT -> Operations.not(a);
      case EXP -> Math.exp(a);
      case LOG -> Math.log(a);
      case SQRT -> Math.sqrt(a);
      case ABS -> Math.abs(a);
      case SIGN -> Math.signum(a);
      case SIN -> Math.sin(a);
      case COS -> Math.cos(a);
      case TAN -> Math.tan(a);
      case ASIN -> Math.asin(a);
      case ACOS -> Math.acos(a);
      case ATAN -> Math.atan(a);
      case TANH -> Math.tanh(a);
      case FLOOR -> Math.floor(a);
      case CEIL -> Math.ceil(a);
      case ROUND -> Math.rint(a);
      case WRAP -> Operations.wrap(a);
    };
  }
}
