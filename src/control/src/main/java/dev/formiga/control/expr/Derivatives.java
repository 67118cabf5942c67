package dev.formiga.control.expr;

import static dev.formiga.runtime.expr.Operator.ADD;
import static dev.formiga.runtime.expr.Operator.COS;
import static dev.formiga.runtime.expr.Operator.DIVIDE;
import static dev.formiga.runtime.expr.Operator.FLOOR;
import static dev.formiga.runtime.expr.Operator.LESS;
import static dev.formiga.runtime.expr.Operator.LOG;
import static dev.formiga.runtime.expr.Operator.MULTIPLY;
import static dev.formiga.runtime.expr.Operator.NEGATE;
import static dev.formiga.runtime.expr.Operator.POWER;
import static dev.formiga.runtime.expr.Operator.SIGN;
import static dev.formiga.runtime.expr.Operator.SIN;
import static dev.formiga.runtime.expr.Operator.SQRT;
import static dev.formiga.runtime.expr.Operator.SUBTRACT;

import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Operator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Exact derivatives of bound expressions, as expressions over the same slots. The results of one
 * instance share their parts, so a {@link ColumnProgram} of a whole Jacobian or Hessian computes
 * each part once. An instance serves one thread.
 *
 * <p>Where a function has no derivative, these rules give a finite one:
 *
 * <ul>
 *   <li>At a kink of abs, min, max or clip it is the mean of the slopes on the two sides.
 *   <li>A jump adds nothing. Conditions, sign, rounding and tables have slope 0, and "if" has the
 *       slope of the branch that it takes.
 *   <li>Where the slope would be infinite or have no direction, as for sqrt or hypot at 0, it is 0.
 *       So {@code sqrt(max(x, 0))} has slope 0 for negative x.
 * </ul>
 */
public final class Derivatives {
  private final ExpressionGraph graph = new ExpressionGraph();
  private final int zero = graph.constant(0);
  private final int one = graph.constant(1);

  /** For each slot, the derivative of each node that has been differentiated. */
  private final Map<Integer, Map<Integer, Integer>> known = new HashMap<>();

  /** Starts with no expression. */
  public Derivatives() {}

  /**
   * The derivative with respect to each of the slots in turn: one slot gives a first derivative,
   * and two give a second. One that is 0 by the expression's form is an {@link
   * Expression.Constant}.
   */
  public Expression of(Expression bound, int... slots) {
    int node = graph.add(bound);
    for (int slot : slots) node = differentiate(node, slot);
    return graph.expression(node);
  }

  private int differentiate(int root, int slot) {
    Map<Integer, Integer> slopes = known.computeIfAbsent(slot, unused -> new HashMap<>());
    for (int node : graph.neededBy(root)) {
      if (!slopes.containsKey(node)) slopes.put(node, slope(node, slot, slopes));
    }
    return Objects.requireNonNull(slopes.get(root));
  }

  private int slope(int node, int slot, Map<Integer, Integer> slopes) {
    Expression kind = graph.node(node).expression();
    if (kind instanceof Expression.Variable variable) return variable.slot() == slot ? one : zero;
    int[] arguments = graph.node(node).arguments();
    int[] inner = new int[arguments.length];
    for (int i = 0; i < inner.length; i++)
      inner[i] = Objects.requireNonNull(slopes.get(arguments[i]));
    if (kind instanceof Expression.Conditional) return choose(arguments[0], inner[1], inner[2]);
    Operator operator = graph.node(node).operator();
    if (operator == null) return zero;
    int last = arguments.length - 1;
    if (isZero(inner[0]) && isZero(inner[last])) return zero;
    return chainRule(operator, node, arguments[0], arguments[last], inner[0], inner[last]);
  }

  /** The slope of f = operator(a, b), where a has the slope da and b has db. */
  private int chainRule(Operator operator, int f, int a, int b, int da, int db) {
    return switch (operator) {
      case ADD -> plus(da, db);
      case SUBTRACT -> minus(da, db);
      case NEGATE -> minus(zero, da);
      case MULTIPLY -> plus(times(da, b), times(a, db));
      case DIVIDE -> over(minus(da, times(f, db)), b);
      case POWER ->
          plus(
              times(slopeInBase(a, b), da),
              times(unlessZero(a, times(f, graph.apply(LOG, a))), db));
      case MIN -> ofLesser(a, b, da, db);
      case MAX -> ofLesser(b, a, da, db);
      case MOD -> minus(da, times(graph.apply(FLOOR, over(a, b)), db));
      case WRAP -> da;
      case ATAN2 ->
          times(minus(times(b, da), times(a, db)), inverse(plus(times(a, a), times(b, b))));
      case HYPOT -> times(plus(times(a, da), times(b, db)), inverse(f));
      case EXP -> times(f, da);
      case LOG -> over(da, a);
      case SQRT -> times(inverse(plus(f, f)), da);
      case ABS -> times(graph.apply(SIGN, a), da);
      case SIN -> times(graph.apply(COS, a), da);
      case COS -> minus(zero, times(graph.apply(SIN, a), da));
      case TAN -> times(plus(one, times(f, f)), da);
      case TANH -> times(minus(one, times(f, f)), da);
      case ASIN -> times(slopeOfArcsine(a), da);
      case ACOS -> minus(zero, times(slopeOfArcsine(a), da));
      case ATAN -> over(da, plus(one, times(a, a)));
      case LESS, AT_MOST, GREATER, AT_LEAST, EQUAL, UNEQUAL, AND, OR, NOT -> zero;
      case SIGN, FLOOR, CEIL, ROUND -> zero;
    };
  }

  /** b·a^(b − 1), but 0 where a is 0 and b is below 1. */
  private int slopeInBase(int a, int b) {
    int lower = minus(b, one);
    int power = isZero(lower) ? one : graph.is(lower, 1) ? a : graph.apply(POWER, a, lower);
    int slope = times(b, power);
    return choose(graph.apply(LESS, b, one), unlessZero(a, slope), slope);
  }

  private int slopeOfArcsine(int a) {
    return inverse(graph.apply(SQRT, minus(one, times(a, a))));
  }

  /** The first slope where a is less than b, the second where it is more, and else their mean. */
  private int ofLesser(int a, int b, int first, int second) {
    int mean = times(graph.constant(0.5), plus(first, second));
    return choose(graph.apply(LESS, a, b), first, choose(graph.apply(LESS, b, a), second, mean));
  }

  /** 1/a, but 0 where a is 0. */
  private int inverse(int a) {
    return unlessZero(a, over(one, a));
  }

  private int unlessZero(int condition, int value) {
    return choose(condition, value, zero);
  }

  private int choose(int condition, int ifTrue, int ifFalse) {
    return ifTrue == ifFalse ? ifTrue : graph.choose(condition, ifTrue, ifFalse);
  }

  private int plus(int a, int b) {
    return isZero(a) ? b : isZero(b) ? a : graph.apply(ADD, a, b);
  }

  private int minus(int a, int b) {
    return isZero(b) ? a : isZero(a) ? graph.apply(NEGATE, b) : graph.apply(SUBTRACT, a, b);
  }

  private int times(int a, int b) {
    if (isZero(a) || isZero(b)) return zero;
    return a == one ? b : b == one ? a : graph.apply(MULTIPLY, a, b);
  }

  private int over(int a, int b) {
    return isZero(a) ? zero : graph.apply(DIVIDE, a, b);
  }

  private boolean isZero(int node) {
    return graph.is(node, 0);
  }
}
