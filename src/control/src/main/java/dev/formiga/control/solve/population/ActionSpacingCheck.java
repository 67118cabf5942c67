package dev.formiga.control.solve.population;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.objective.BoundOutput;
import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.model.objective.Population;
import dev.formiga.control.model.output.PairTables;
import dev.formiga.control.model.output.Quantity;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.solve.parametric.Families;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.Law;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A Gaussian law draws actions between the points at which the design has tabulated an output. If
 * the output is not linear between them, the fleet misses its plan. This measures that miss on
 * finer points, and refuses a design in which it breaks a limit.
 */
final class ActionSpacingCheck {
  /** By how many of its stated tolerances a limit may be passed, which is the 0.1% promised. */
  private static final double TOLERANCES = 2.5;

  /** The share of a margin that the miss may use. A plan aims below its risk by about that much. */
  private static final double SPARE_MARGIN = 0.03;

  private final FleetProblem problem;
  private final PricedPlan plan;

  /** The classes whose law is Gaussian. */
  private final List<GaussianClass> classes = new ArrayList<>();

  /** A class's law on the design's points, and on points that divide their spacing into parts. */
  private record GaussianClass(int index, Law planned, Law finer, int parts) {}

  /** Takes each class's law as it is stored. */
  ActionSpacingCheck(FleetProblem problem, PricedPlan plan, List<Law> laws) {
    this.problem = problem;
    this.plan = plan;
    for (int c = 0; c < laws.size(); c++) {
      Law law = laws.get(c);
      int parts = law.actions().dimension() == 1 ? 4 : 2;
      if (law.finite().isEmpty())
        classes.add(new GaussianClass(c, Families.onGrid(law), Families.onGrid(law, parts), parts));
    }
  }

  /** Checks every limit on an output that names the action. */
  void require() {
    if (classes.isEmpty()) return;
    for (int k = 0; k < problem.terms().size(); k++) {
      BoundOutput output = problem.terms().get(k).output().orElse(null);
      for (int s = 0; output != null && output.namesAction() && s < plan.steps(); s++) {
        if (plan.loss(s, k).limit().isPresent()) require(k, output, s);
      }
    }
  }

  private void require(int k, BoundOutput output, int step) {
    BoundTerm term = problem.terms().get(k);
    IntervalLoss stated = term.loss().moves().get(plan.move(step)).limit().orElseThrow();
    IntervalLoss lessMargins = plan.loss(step, k).limit().orElseThrow();
    double miss = classes.stream().mapToDouble(each -> miss(each, output, step)).sum();
    double beyond = lessMargins.beyond(0, plan.measured(step, k)[0] + miss);
    if (beyond == 0) return;
    double margin =
        beyond > 0 ? stated.max(0) - lessMargins.max(0) : lessMargins.min(0) - stated.min(0);
    if (Math.abs(beyond) <= Math.max(TOLERANCES * stated.tolerance(), SPARE_MARGIN * margin))
      return;
    throw term.term()
        .header()
        .location()
        .error(
            "the action's points are too far apart for this limit: a gaussian law acts between them, and at step %d the output would be about %s %s its plan"
                .formatted(
                    step,
                    Numbers.show(Math.abs(miss) * output.scale(), 2),
                    miss > 0 ? "above" : "below"),
            "Give the action more points");
  }

  /**
   * What one class adds to the mean output beyond its plan. The finer points still miss a part of
   * it, which is taken to be in proportion to their spacing.
   */
  private double miss(GaussianClass each, BoundOutput output, int step) {
    Population.Member member = problem.population().classes().get(each.index);
    double share = member.agents() / problem.population().agents();
    Quantity quantity = output.stated().quantity(member.plant(), member.outputs()).orElseThrow();
    double finer = mean(each.index, quantity, each.finer, step);
    double planned = mean(each.index, quantity, each.planned, step);
    return share * (finer - planned) * each.parts / (each.parts - 1);
  }

  private double mean(int agentClass, Quantity quantity, Law onGrid, int step) {
    FiniteLaw law = onGrid.finite().orElseThrow();
    List<double[]> points =
        IntStream.range(0, law.actions().size()).mapToObj(law.actions()::point).toList();
    double[][] values = PairTables.of(quantity, plan.move(step), law.states(), points);
    double[][] chances = law.table(step);
    double sum = 0;
    for (int u = 0; u < values.length; u++) {
      Vectors.multiply(chances[u], plan.at(agentClass, step).marginal(), chances[u]);
      sum += Vectors.expectation(chances[u], values[u]);
    }
    return sum;
  }
}
