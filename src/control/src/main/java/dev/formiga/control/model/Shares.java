package dev.formiga.control.model;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.util.BitSet;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Spreads a share evenly over each named group of a space's members. */
final class Shares {
  private final Space space;
  private final Scope scope;

  Shares(Space space, Scope scope) {
    this.space = space;
    this.scope = scope;
  }

  /**
   * The weight of each member. One that lies in several groups gets its part of each.
   *
   * @param at where the shares stand
   * @param others the total for the members that are in no group
   */
  double[] weights(Map<String, Double> byName, double others, Location at) {
    double[] weights = new double[space.size()];
    BitSet rest = new BitSet();
    rest.set(0, weights.length);
    byName.forEach(
        (name, share) -> {
          BitSet group = members(name, at.near(name));
          spread(Checks.within(at.near(name), share, 0, Double.MAX_VALUE), group, weights);
          rest.andNot(group);
        });
    spread(others, rest, weights);
    return weights;
  }

  private static void spread(double share, BitSet group, double[] weights) {
    double each = share / group.cardinality();
    group.stream().forEach(member -> weights[member] += each);
  }

  /** A name is that of a member, of a variable's value, or of a condition such as a zone. */
  private BitSet members(String name, Location at) {
    BitSet group = new BitSet();
    if (space.indexOf(name) >= 0) {
      group.set(space.indexOf(name));
      return group;
    }
    Predicate<double[]> contains = condition(name, at);
    double[] point = new double[space.dimension()];
    for (int index = 0; index < space.size(); index++) {
      space.point(index, point, 0);
      if (contains.test(point)) group.set(index);
    }
    if (!group.isEmpty()) return group;
    throw at.error(
        Names.quote(name) + " has no member, so it cannot have a share",
        "Correct its condition, or remove it");
  }

  private Predicate<double[]> condition(String name, Location at) {
    int[] variables =
        IntStream.range(0, space.dimension()).filter(v -> valueOf(v, name) >= 0).toArray();
    if (variables.length > 1) {
      throw at.error(
          Names.quote(name) + " is a value of several variables",
          "Write the condition, as in " + space.variables().get(variables[0]) + " == " + name);
    }
    if (variables.length == 1) {
      int value = valueOf(variables[0], name);
      return point -> point[variables[0]] == value;
    }
    if (space instanceof NamedSpace && !scope.defines(name)) Checks.index(at, name, space);
    Expression zone = Formula.parse(name, at).bind(space.variables(), scope);
    if (!zone.names().isEmpty()) return point -> zone.evaluate(point) != 0;
    throw at.error(
        Names.quote(name) + " is the same everywhere, so it cannot have a share",
        "Name a zone, or a condition on " + Names.list(space.variables()));
  }

  /** The position of a name among a variable's named values, or −1. */
  private int valueOf(int variable, String name) {
    Axis axis = space.axis(variable);
    return axis == null ? -1 : axis.valueNames().indexOf(name);
  }
}
