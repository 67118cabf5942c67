package dev.formiga.control.check;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.Combinations;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Operator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds a price or a reward in an ideal's {@code cost} that normalising cancels. An ideal sums to 1
 * for each value of the variables that it is given, so a cost that all its points share there has
 * no effect.
 */
final class CancelledCost {
  /** The most evaluations of the cost, which take a fraction of a second. */
  private static final long MAX_POINTS = 1 << 21;

  private static final int MAX_STEPS = 48;

  /** A cancelled part below this share of the terms' size is taken for rounding on the grid. */
  private static final double NEGLIGIBLE = 0.05;

  private static final String FIX =
      "Move it to the scenario's own cost, at the top level, which is never normalised";

  private final Scenario scenario;
  private final Distribution ideal;
  private final List<String> own;
  private final List<Expression> terms = new ArrayList<>();

  private CancelledCost(Scenario scenario, Distribution ideal, Formula cost) {
    this.scenario = scenario;
    this.ideal = ideal;
    own = ideal.space().variables();
    split(cost.bind(ideal.slots(), scenario.plant().scope()), false);
  }

  /** The warning for an ideal, if it needs one. */
  static Optional<String> in(Scenario scenario, Distribution ideal) {
    Formula cost = ideal.cost().orElse(null);
    if (cost == null) return Optional.empty();
    CancelledCost search = new CancelledCost(scenario, ideal, cost);
    return search
        .wholeTerms()
        .or(search::partOfTerms)
        .map(warning -> cost.location().place() + ": " + warning);
  }

  private void split(Expression sum, boolean negated) {
    if (sum instanceof Expression.Binary pair
        && (pair.operator() == Operator.ADD || pair.operator() == Operator.SUBTRACT)) {
      split(pair.left(), negated);
      split(pair.right(), negated != (pair.operator() == Operator.SUBTRACT));
    } else {
      terms.add(negated ? new Expression.Unary(Operator.NEGATE, sum) : sum);
    }
  }

  private boolean namesOwn(Expression expression) {
    return !Collections.disjoint(expression.names(), own);
  }

  /** A term that names none of the ideal's own variables is the same for all its members. */
  private Optional<String> wholeTerms() {
    Set<String> named = new LinkedHashSet<>();
    for (Expression term : terms) {
      if (!namesOwn(term)) named.addAll(term.names());
    }
    if (named.isEmpty()) return Optional.empty();
    return Optional.of(
        "a price or reward in "
            + ideal.location().path()
            + ".cost has no effect: a term that names only "
            + Names.list(named)
            + " is the same for every "
            + member()
            + ", so normalising the ideal cancels it. "
            + FIX
            + ".");
  }

  /**
   * Normalising cancels the cost of the cheapest point. That matters if the law could steer the
   * given variables to values at which that cost is lower.
   */
  private Optional<String> partOfTerms() {
    terms.removeIf(this::isDistance);
    Set<String> named = new LinkedHashSet<>();
    terms.forEach(term -> named.addAll(term.names()));
    List<String> steered =
        named.stream().filter(name -> !own.contains(name) && !name.equals("t")).toList();
    if (steered.isEmpty()) return Optional.empty();
    Combinations members = new Combinations(ideal.slots(), named).over(ideal.space(), 0);
    GivenValues givens = new GivenValues(scenario, ideal, named);
    long budget = MAX_POINTS / terms.size() / members.size();
    long[] points = givens.points(Math.max(2, budget));
    double[] slots = new double[ideal.slots().size()];
    DoubleSummaryStatistics[] values = new DoubleSummaryStatistics[terms.size()];
    for (int k = 0; k < values.length; k++) values[k] = new DoubleSummaryStatistics();
    double cancelled = 0;
    for (int t : givens.steps(Math.min(MAX_STEPS, budget / points.length))) {
      slots[slots.length - 1] = t;
      DoubleSummaryStatistics least = new DoubleSummaryStatistics();
      for (long point : points) {
        givens.write(point, slots);
        double cheapest = cheapest(members, slots, values);
        if (Double.isFinite(cheapest)) least.accept(cheapest);
      }
      cancelled = Math.max(cancelled, least.getMax() - least.getMin());
    }
    double size = 0;
    for (int k = 0; k < values.length; k++) {
      if (Collections.disjoint(terms.get(k).names(), steered)) continue;
      // A term of both signs, such as a thermostat's (5 - temp)*run, sets odds and is no price.
      if (values[k].getMin() < 0 && values[k].getMax() > 0) continue;
      size = Math.max(size, Math.max(-values[k].getMin(), values[k].getMax()));
    }
    if (size == 0 || !(cancelled > NEGLIGIBLE * size)) return Optional.empty();
    return Optional.of(
        "normalising "
            + ideal.location().path()
            + " cancels up to "
            + Numbers.show(cancelled, 3)
            + " of a price or reward in its cost: the ideal sums to 1 for each value of "
            + Names.list(steered)
            + ", so the law gains nothing by going where the cost is low, and may avoid a reward. "
            + FIX
            + ". If the cost only sets the odds between one "
            + member()
            + " and another, write it so that the cheapest always costs 0.");
  }

  /** The least cost of any member. It notes each term's values on the way. */
  private double cheapest(Combinations members, double[] slots, DoubleSummaryStatistics[] values) {
    double least = Double.POSITIVE_INFINITY;
    long count = members.size();
    for (long member = 0; member < count; member++) {
      members.write(member, slots);
      double sum = 0;
      for (int k = 0; k < values.length; k++) {
        double value = terms.get(k).evaluate(slots);
        if (Double.isFinite(value)) values[k].accept(value);
        sum += value;
      }
      if (sum < least) least = sum;
    }
    return least;
  }

  /** A square or an absolute value is a distance from a target, which is what an ideal is for. */
  private boolean isDistance(Expression term) {
    if (term instanceof Expression.Unary function) return function.operator() == Operator.ABS;
    if (!(term instanceof Expression.Binary pair)) return false;
    return switch (pair.operator()) {
      case POWER -> pair.right().equals(new Expression.Constant(2));
      case ADD ->
          isDistance(pair.left())
              && isDistance(pair.right())
              && namesOwn(pair.left())
              && namesOwn(pair.right());
      case DIVIDE -> isDistance(pair.left()) && !namesOwn(pair.right());
      case MULTIPLY ->
          (isDistance(pair.left()) && !namesOwn(pair.right()))
              || (isDistance(pair.right()) && !namesOwn(pair.left()));
      default -> false;
    };
  }

  private String member() {
    return ideal.location().path().equals("ideal.action") ? "action" : "next state";
  }
}
