package dev.formiga.control.solve.traffic;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.population.ClassProblem;
import dev.formiga.control.solve.population.FleetProblem;
import java.util.List;

/**
 * Designs a law for each class of robots that block each other: by a {@link LaneSearch} if {@code
 * traffic} stands alone, and by a {@link PricedSearch} if the objective has other terms. Every
 * random stream is fixed.
 */
public final class TrafficSolver {
  /** The rehearsals that measure the finished law, if there are no other terms. */
  private static final int FINAL_REHEARSALS = 4;

  private final TrafficTerms terms;

  /** Takes a scenario with no end. It refuses one that gives the robots nothing to do. */
  public TrafficSolver(Scenario fleet) {
    FleetProblem problem = FleetProblem.of(fleet);
    List<FiniteMdp> classes = problem.classes().stream().map(ClassProblem::mdp).toList();
    terms = new TrafficTerms(fleet, new TrafficModel(fleet.location(), classes), problem.terms());
    if (!terms.model.hasWork && !terms.havePrices()) {
      throw terms.model.location.error(
          "traffic has nothing to carry, because no state costs less than another",
          "State what a delivery is worth, as in cost: -loaded*drop");
    }
    Peaks.requireAffordable(terms);
  }

  /** The law of each class, each with the whole fleet's cost, figures and notes. */
  public List<Solution> solveClasses(Progress progress) {
    if (terms.havePrices()) {
      LimitCheck best = new PricedSearch(terms, progress).run();
      return new TrafficSummary(terms, best.measured, best.binding()).solutions();
    }
    LaneSearch search = new LaneSearch(terms.model, terms.family);
    int[] done = {0};
    double[][] law = search.law(() -> progress.report(++done[0], search.work.gradientRounds()));
    MeasuredLaw measured =
        new MeasuredLaw(
            terms,
            terms.family.nearest(law),
            terms.model.start,
            FINAL_REHEARSALS,
            search.work.measuringSteps(),
            0);
    return new TrafficSummary(terms, measured, terms.zeros()).solutions();
  }
}
