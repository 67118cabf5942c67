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
public final class ActionSpacingCheck {
  /** By how many of its stated tolerances a limit may be passed, which is the 0.1% promised. */
  private static final double TOLERANCES = 2.5;

  /** The share of a margin that the miss may use. A plan aims below its risk by about that much. */
  private static final double SPARE_MARGIN = 0.03;

  private final Population population;
  private final Marginals marginals;

  /** The classes whose law is Gaussian. */
  private final List<GaussianClass> classes = new ArrayList<>();

  /** A class's law on the design's points, and on points that divide their spacing into parts. */
  private record GaussianClass(int index, Law planned, Law finer, int parts) {}

  /** Gives a class's spread over its states at the start of a step. */
  interface Marginals {
    double[] at(int agentClass, int step);
  }

  /** Takes each class's law as it is stored, and the positions of the classes on a grid. */
  ActionSpacingCheck(
      Population population, List<Law> laws, List<Integer> onGrid, Marginals marginals) {
    this.population = population;
    this.marginals = marginals;
    for (int c : onGrid) {
      Law law = laws.get(c);
      int parts = law.actions().dimension() == 1 ? 4 : 2;
      if (law.finite().isEmpty())
        classes.add(new GaussianClass(c, Families.onGrid(law), Families.onGrid(law, parts), parts));
    }
  }

  /** Checks every limit of a fleet whose classes all have a finite set of states. */
  static void require(FleetProblem problem, PricedPlan plan, List<Law> laws) {
    ActionSpacingCheck check =
        new ActionSpacingCheck(
            problem.population(),
            laws,
            IntStream.range(0, laws.size()).boxed().toList(),
            (c, step) -> plan.at(c, step).marginal());
    for (int k = 0; k < problem.terms().size(); k++) {
      BoundTerm term = problem.terms().get(k);
      for (int s = 0; term.output().isPresent() && s < plan.steps(); s++) {
        IntervalLoss limit = plan.loss(s, k).limit().orElse(null);
        if (limit != null) check.require(term, s, plan.move(s), limit, plan.measured(s, k)[0]);
      }
    }
  }

  /**
   * Checks a term that limits an output, at one step of the laws.
   *
   * @param move the scenario's t at that step
   * @param lessMargins the limit for which the plan was made
   * @param planned the output's mean in that plan
   */
  public void require(
      BoundTerm term, int step, int move, IntervalLoss lessMargins, double planned) {
    BoundOutput output = term.output().orElseThrow();
    if (classes.isEmpty() || !output.namesAction()) return;
    IntervalLoss stated = term.loss().moves().get(move).limit().orElseThrow();
    double miss = classes.stream().mapToDouble(each -> miss(each, output, step, move)).sum();
    double beyond = lessMargins.beyond(0, planned + miss);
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
  private double miss(GaussianClass each, BoundOutput output, int step, int move) {
    Population.Member member = population.classes().get(each.index);
    double share = member.agents() / population.agents();
    Quantity quantity = output.stated().quantity(member.plant(), member.outputs()).orElseThrow();
    double finer = mean(each.index, quantity, each.finer, step, move);
    double planned = mean(each.index, quantity, each.planned, step, move);
    return share * (finer - planned) * each.parts / (each.parts - 1);
  }

  private double mean(int agentClass, Quantity quantity, Law onGrid, int step, int move) {
    FiniteLaw law = onGrid.finite().orElseThrow();
    List<double[]> points =
        IntStream.range(0, law.actions().size()).mapToObj(law.actions()::point).toList();
    double[][] values = PairTables.of(quantity, move, law.states(), points);
    double[][] chances = law.table(step);
    double sum = 0;
    for (int u = 0; u < values.length; u++) {
      Vectors.multiply(chances[u], marginals.at(agentClass, step), chances[u]);
      sum += Vectors.expectation(chances[u], values[u]);
    }
    return sum;
  }
}
