package dev.formiga.runtime.expr;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An immutable expression tree. {@link #parse} reads the text, {@link #bind} gives each name a slot
 * or a value, and {@link #evaluate} then runs without allocating.
 */
public interface Expression {
  /** The most characters in an expression. */
  int MAX_LENGTH = 100_000;

  /** The most levels in an expression's tree. A sum of n terms has n levels. */
  int MAX_DEPTH = 500;

  /**
   * Reads an expression. Its variables have no slots yet.
   *
   * @throws ExpressionException if the text is malformed or past a limit
   */
  static Expression parse(String text) {
    return parse(text, List.of());
  }

  /**
   * Reads an expression in which these names have a meaning. They matter only if one is "not",
   * which is then no operator.
   */
  static Expression parse(String text, Collection<String> names) {
    return new Parser(text, names.contains("not")).parse();
  }

  /** The expressions that its value is computed from. */
  default List<Expression> arguments() {
    return List.of();
  }

  /** The value when each bound variable has the value in its slot. */
  double evaluate(double[] slots);

  /**
   * Gives each variable its position in {@code slots}, or else its value in {@code constants}, and
   * folds the parts that are then constant.
   *
   * @throws ExpressionException if a name is in neither
   */
  default Expression bind(List<String> slots, Map<String, Double> constants) {
    if (this instanceof Variable variable) {
      int slot = slots.indexOf(variable.name());
      if (slot >= 0) return new Variable(variable.name(), slot);
      Double value = constants.get(variable.name());
      if (value == null) throw new ExpressionException("unknown name \"" + variable.name() + '"');
      return new Constant(value);
    }
    if (this instanceof Unary unary) {
      Expression argument = unary.argument().bind(slots, constants);
      return argument instanceof Constant a
          ? new Constant(unary.operator().apply(a.value(), 0))
          : new Unary(unary.operator(), argument);
    }
    if (this instanceof Binary binary) {
      Expression left = binary.left().bind(slots, constants);
      Expression right = binary.right().bind(slots, constants);
      return left instanceof Constant a && right instanceof Constant b
          ? new Constant(binary.operator().apply(a.value(), b.value()))
          : new Binary(binary.operator(), left, right);
    }
    if (this instanceof Conditional choice) {
      Expression condition = choice.condition().bind(slots, constants);
      Expression ifTrue = choice.ifTrue().bind(slots, constants);
      Expression ifFalse = choice.ifFalse().bind(slots, constants);
      if (!(condition instanceof Constant known))
        return new Conditional(condition, ifTrue, ifFalse);
      return known.value() == 0 ? ifFalse : Double.isNaN(known.value()) ? known : ifTrue;
    }
    return this;
  }

  /** The variables that it names, in order of appearance. */
  default Set<String> names() {
    Set<String> names = new LinkedHashSet<>();
    collect(this, names);
    return names;
  }

  private static void collect(Expression expression, Set<String> names) {
    if (expression instanceof Variable variable) names.add(variable.name());
    for (Expression argument : expression.arguments()) collect(argument, names);
  }

  /** A number. */
  record Constant(double value) implements Expression {
    @Override
    public double evaluate(double[] slots) {
      return value;
    }
  }

  /** A name. Its slot is −1 until it is bound. */
  record Variable(String name, int slot) implements Expression {
    @Override
    public double evaluate(double[] slots) {
      return slots[slot];
    }
  }

  /** A function of one argument. */
  record Unary(Operator operator, Expression argument) implements Expression {
    @Override
    public double evaluate(double[] slots) {
      return operator.apply(argument.evaluate(slots), 0);
    }

    @Override
    public List<Expression> arguments() {
      return List.of(argument);
    }
  }

  /** A function of two arguments. The second is not evaluated if the first settles a condition. */
  record Binary(Operator operator, Expression left, Expression right) implements Expression {
    @Override
    public double evaluate(double[] slots) {
      double first = left.evaluate(slots);
      if (operator == Operator.AND && first == 0) return 0;
      if (operator == Operator.OR && Math.abs(first) > 0) return 1;
      return operator.apply(first, right.evaluate(slots));
    }

    @Override
    public List<Expression> arguments() {
      return List.of(left, right);
    }
  }

  /** The function {@code if}, which does not evaluate the branch that it does not take. */
  record Conditional(Expression condition, Expression ifTrue, Expression ifFalse)
      implements Expression {
    @Override
    public double evaluate(double[] slots) {
      double holds = condition.evaluate(slots);
      double taken = (holds == 0 ? ifFalse : ifTrue).evaluate(slots);
      return Operations.choose(holds, taken, taken);
    }

    @Override
    public List<Expression> arguments() {
      return List.of(condition, ifTrue, ifFalse);
    }
  }
}
