package dev.formiga.control.expr;

import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Expression.Binary;
import dev.formiga.runtime.expr.Expression.Conditional;
import dev.formiga.runtime.expr.Expression.Constant;
import dev.formiga.runtime.expr.Expression.Unary;
import dev.formiga.runtime.expr.Expression.Variable;
import dev.formiga.runtime.space.NamedSpace;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the names of values by their positions in one expression. A name that is compared with a
 * variable, directly or as a branch of an "if", is looked up among that variable's values, so two
 * variables may give one name different positions.
 */
final class ValueNames {
  private final Scope scope;
  private final Location location;

  /** Where a variable's names have a meaning. */
  enum Use {
    /** In any expression. */
    ANYWHERE,
    /** In a comparison with the variable. */
    COMPARED,
    /** In a comparison with the variable, where a number is a name too. */
    COMPARED_WITH_NUMBERS
  }

  /** One variable and the names of its values. */
  record Enumeration(NamedSpace space, Use use) {
    String variable() {
      return space.variables().get(0);
    }

    boolean has(String name) {
      return space.indexOf(name) >= 0;
    }
  }

  ValueNames(Scope scope, Location location) {
    this.scope = scope;
    this.location = location;
  }

  /** Rewrites an expression that stands for a value of {@code expected}, if that is not null. */
  Expression replace(Expression e, @Nullable Enumeration expected) {
    if (e instanceof Variable word) return word(word, expected);
    if (e instanceof Unary unary)
      return new Unary(unary.operator(), replace(unary.argument(), null));
    if (e instanceof Conditional choice) {
      return new Conditional(
          replace(choice.condition(), null),
          replace(choice.ifTrue(), expected),
          replace(choice.ifFalse(), expected));
    }
    if (e instanceof Binary pair) {
      boolean compares = pair.operator().isComparison();
      return new Binary(
          pair.operator(),
          replace(pair.left(), compares ? enumeration(pair.right()) : null),
          replace(pair.right(), compares ? enumeration(pair.left()) : null));
    }
    if (e instanceof Constant number
        && expected != null
        && expected.use() == Use.COMPARED_WITH_NUMBERS)
      return position(Numbers.show(number.value()), expected);
    return e;
  }

  private @Nullable Enumeration enumeration(Expression e) {
    return e instanceof Variable variable ? scope.enumeration(variable.name()) : null;
  }

  private Expression word(Variable word, @Nullable Enumeration expected) {
    String name = word.name();
    if (scope.isVariable(name)) return word;
    if (expected != null && expected.has(name)) return position(name, expected);
    if (scope.defines(name)) return word;
    List<Enumeration> owners = scope.enumerations().filter(each -> each.has(name)).toList();
    if (expected != null && !owners.isEmpty()) return position(name, expected);
    if (owners.isEmpty()) return word;
    Stream<Integer> positions =
        owners.stream()
            .filter(owner -> owner.use() == Use.ANYWHERE)
            .map(owner -> owner.space().indexOf(name));
    List<Integer> distinct = positions.distinct().toList();
    if (distinct.size() == 1) return new Constant(distinct.get(0));
    throw location.error(
        Names.quote(name)
            + " in "
            + location.path()
            + " is a value of "
            + Names.list(owners.stream().map(Enumeration::variable).toList()),
        "Compare it with its variable, as in " + owners.get(0).variable() + " == " + name);
  }

  private Constant position(String name, Enumeration among) {
    if (among.has(name)) return new Constant(among.space().indexOf(name));
    throw location.error(
        Names.quote(name) + " in " + location.path() + " is no value of " + among.variable(),
        Names.suggest(name, among.space().names()));
  }
}
