package dev.formiga.control.solve.population;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.solve.population.MultiplierSearch.Candidate;
import dev.formiga.control.solve.population.MultiplierSearch.StoppingRule;
import dev.formiga.control.solve.population.UnmetLimitsException.Relaxation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Plans one span for a fleet in which some classes have features. The cost is not convex in their
 * weights, so prices alone do not find them. It searches the weights themselves from several
 * starts, after a design in which those classes were free has given the first prices and a bound.
 */
final class WeightSolver {
  /** The first stiffness, as a multiple of the effort. */
  private static final double FIRST_STIFFNESS = 30;

  /**
   * The first effort of a start, as a multiple of the greatest cost or charge of a step. The second
   * is the last resort: it keeps the limits while costs hardly matter, and then never lets them go.
   */
  private static final double HIGH = 0.5;

  private static final double VERY_HIGH = 50;

  /** The least factor by which the effort falls from a high start, and the most times it does. */
  private static final double FALL = 3;

  private static final int MAX_FALLS = 10;

  /**
   * A start from an earlier plan is enough if its cost is at most so much further from the bound.
   */
  private static final double FURTHER = 1.1;

  final AugmentedLagrangian function;

  private final FleetResponse fleet;
  private final DualNewton free;
  private final List<FeaturedResponse> featured = new ArrayList<>();
  private final MultiplierSearch search;

  /** Takes the fleet, and the finished design of its free laws. */
  WeightSolver(FleetResponse fleet, DualNewton free, Progress progress) {
    this.fleet = fleet;
    this.free = free;
    for (BestResponse each : fleet.classes)
      each.flow.model.features.ifPresent(
          steps -> featured.add(new FeaturedResponse(each, steps, fleet.span)));
    Optional<TableClasses> tables =
        fleet.withoutFeatures().map(rest -> new TableClasses(rest, free.losses()));
    function = new AugmentedLagrangian(featured, tables, free.losses());
    search = new MultiplierSearch(function, free, progress);
  }

  /**
   * Replaces the laws that the free design has left in the fleet.
   *
   * @param earlier weights to start from, such as those for other margins
   * @param earlierPrices the prices that go with them
   * @throws UnmetLimitsException if it finds no weights that keep the limits
   */
  SpanPlan solve(Optional<FoundWeights> earlier, double[][][] earlierPrices) {
    Candidate best = null;
    double enough = 0;
    if (earlier.isPresent()) {
      List<double[][]> thetas =
          featured.stream()
              .map(each -> earlier.get().thetas().get(each.response.flow.model))
              .toList();
      best =
          search.run(
              Candidate.start(
                  function.point(thetas, earlierPrices), earlierPrices, earlier.get().stiffness()),
              StoppingRule.FINE);
      enough = FURTHER * earlier.get().aboveBound();
    }
    if (best == null || !search.isNearBound(best, enough)) {
      Candidate fresh = bestOfStarts();
      if (fresh.keepsLimits() && (best == null || fresh.isBetterThan(best)))
        fresh = search.run(fresh, StoppingRule.FINE);
      best = best == null ? fresh : best.orBetter(fresh);
    }
    search.moveTo(best);
    if (!best.keepsLimits()) throw unmet();

    Map<ClassModel, double[][]> thetas = new HashMap<>();
    for (int c = 0; c < featured.size(); c++)
      thetas.put(featured.get(c).response.flow.model, best.point()[c]);
    return new SpanPlan(
        fleet,
        free,
        function.prices,
        Optional.of(
            new FoundWeights(
                thetas,
                function.ofTables(best.point()),
                Math.max(0, best.cost() - free.bound()),
                best.stiffness(),
                search.steps(),
                best.isSettled())));
  }

  /** A rough search from each start that may be needed, and the best point that they reach. */
  Candidate bestOfStarts() {
    Candidate best = fromHighEffort(HIGH, StoppingRule.CENTRED);
    if (!search.isNearBound(best, 0)) best = best.orBetter(fromFreeLaw(best));
    return best.keepsLimits() ? best : best.orBetter(fromHighEffort(VERY_HIGH, StoppingRule.ROUGH));
  }

  private Candidate start(List<double[][]> thetas, double stiffness) {
    return Candidate.start(function.point(thetas, free.prices()), free.prices(), stiffness);
  }

  /**
   * Searches from a fit to the free laws, for as long as that may beat another start. If the other
   * has kept the limits, its stiffness spares this one the rounds that would find it again.
   */
  private Candidate fromFreeLaw(Candidate other) {
    List<double[][]> thetas =
        featured.stream().map(each -> each.fitToFreeLaw(free.prices())).toList();
    return other.keepsLimits()
        ? search.run(start(thetas, other.stiffness()), StoppingRule.ROUGH, other.cost())
        : search.run(start(thetas, FIRST_STIFFNESS * fleet.leastOwnEffort()), StoppingRule.ROUGH);
  }

  /**
   * Follows the optimum as the effort falls, from one at which agents try every action. An action
   * that a law has all but ruled out has no gradient, so at a low effort the search could not bring
   * it back when the prices change.
   */
  private Candidate fromHighEffort(double factor, StoppingRule onTheWay) {
    double own = fleet.leastOwnEffort();
    double first = factor * Math.max(own, Math.max(fleet.ownCostRange(), greatestCharge()));
    int falls =
        (int) Vectors.clamp(Math.ceil(Math.log(first / own) / Math.log(FALL)), 0, MAX_FALLS);
    Candidate latest =
        start(
            featured.stream().map(FeaturedResponse::spreadOut).toList(),
            FIRST_STIFFNESS * Math.max(own, first));
    for (int left = falls; left > 0; left--) {
      function.raiseEffortTo(own * Math.pow(first / own, (double) left / falls));
      latest = search.run(latest, onTheWay);
      function.raiseEffortTo(0);
      if (!latest.isWithin(onTheWay)) return latest;
    }
    return search.run(latest, StoppingRule.ROUGH);
  }

  /** The most by which one of the free design's prices can tell two agents apart. */
  private double greatestCharge() {
    double most = 0;
    for (int s = 0; s < fleet.span.stages(); s++) {
      for (int k = 0; k < free.prices()[s].length; k++) {
        for (double price : free.prices()[s][k])
          most = Math.max(most, Math.abs(price) * function.losses.table[s][k].range());
      }
    }
    return most;
  }

  /** Says by how much the last point evaluated passes each side of each limit. */
  private UnmetLimitsException unmet() {
    Span span = fleet.span;
    List<Relaxation> sides = new ArrayList<>();
    int first = span.stages() - 1;
    for (int k = 0; k < function.measured[0].length; k++) {
      double below = 0;
      double above = 0;
      for (int s = 0; s < span.stages(); s++) {
        IntervalLoss limit = function.losses.table[s][k].limit().orElse(null);
        double[] measured = function.measured[s][k];
        if (limit == null || limit.excess(measured) <= 1) continue;
        first = Math.min(first, s);
        for (int i = 0; i < measured.length; i++) {
          below = Math.min(below, limit.beyond(i, measured[i]));
          above = Math.max(above, limit.beyond(i, measured[i]));
        }
      }
      if (below < 0) sides.add(new Relaxation(k, below));
      if (above > 0) sides.add(new Relaxation(k, above));
    }
    int stage = first;
    return new UnmetLimitsException(() -> stage, span.isCycle(), false, sides);
  }
}
