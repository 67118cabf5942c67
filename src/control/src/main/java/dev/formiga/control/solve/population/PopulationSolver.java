package dev.formiga.control.solve.population;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.Solver;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Designs for a scenario's objective. Its figure {@code bound} is below the cost of every law that
 * meets the limits. Unless a class has features, it is within 0.1% of the cost of the law as
 * stored.
 */
public final class PopulationSolver implements Solver {
  private final FleetProblem problem;
  private final PriceSolver solver;
  private final Location location;

  /** Builds the model. */
  public PopulationSolver(FleetProblem problem) {
    this.problem = problem;
    location = problem.scenario().location().near("objective");
    solver =
        new PriceSolver(
            problem.classes(), problem.losses(), problem.population().schedule(), location);
  }

  @Override
  public Solution solve(Progress progress) {
    return solveClasses(List.of(), progress).get(0);
  }

  /** The law and the tilt of each class, each with the whole fleet's cost, figures and notes. */
  public List<Solution> solveClasses(List<double[][]> earlierPrices, Progress progress) {
    solver.forgetWeights();
    try {
      MarginSearch search = new MarginSearch(problem, solver, earlierPrices, progress);
      return new PlanSummary(problem, search.run()).solutions();
    } catch (UnmetLimitsException unmet) {
      throw refusal(unmet);
    }
  }

  private InputException refusal(UnmetLimitsException unmet) {
    List<BoundTerm> involved =
        unmet.relaxations().stream().map(side -> problem.terms().get(side.term())).toList();
    int move = unmet.move();
    int step = involved.stream().mapToInt(term -> term.step(move)).min().orElse(0);
    String when =
        !unmet.isInLongRun()
            ? "by step " + step
            : problem.population().schedule().repeats()
                ? "in every cycle, by its step " + step
                : "in the long run";
    String nearest =
        unmet.relaxations().stream()
            .map(side -> problem.terms().get(side.term()).loosening(side.change()))
            .collect(Collectors.joining(", and "));
    Location at = involved.isEmpty() ? location : involved.get(0).term().header().location();
    if (!unmet.isProved()) return UnmetLimitsException.ofWeights(at, when, nearest);
    return at.error(
        "no law meets the limits: they cannot all hold " + when,
        nearest.isEmpty() ? "Loosen them" : "For the nearest limit that can be met, " + nearest);
  }
}
