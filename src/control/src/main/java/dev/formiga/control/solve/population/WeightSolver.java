package dev.formiga.control.solve.population;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.solve.population.MultiplierSearch.Candidate;
import dev.formiga.control.solve.population.UnmetLimitsException.Relaxation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Plans a span for a fleet in which some classes have features. The cost is not convex in their
 * weights, so prices alone do not find them. It searches the weights themselves, after a design in
 * which those classes were free has given the first prices and a bound.
 */
final class WeightSolver {
  /** The first stiffness, as a multiple of the effort. */
  private static final double FIRST_STIFFNESS = 30;

  /** The accuracies to which every start is improved, and to which the best is finished. */
  private static final double ROUGH = 5;

  private static final double FINE = 0.1;

  /** Where the last search of a span with these moves ended. Only the margins differ next time. */
  private final Map<Key, Candidate> earlier = new HashMap<>();

  private record Key(List<Integer> moves, boolean isCycle, boolean hasEndLoss) {}

  /**
   * Replaces the laws that a free design has left in the fleet.
   *
   * @throws UnmetLimitsException if it finds no weights that keep the limits
   */
  SpanPlan solve(FleetResponse fleet, DualNewton free, Progress progress) {
    List<FeaturedResponse> featured = new ArrayList<>();
    for (BestResponse each : fleet.classes)
      each.flow.model.features.ifPresent(
          steps -> featured.add(new FeaturedResponse(each, steps, fleet.span)));
    Optional<TableClasses> tables =
        fleet.withoutFeatures().map(rest -> new TableClasses(rest, free.losses()));
    AugmentedLagrangian function = new AugmentedLagrangian(featured, tables, free.losses());
    MultiplierSearch search = new MultiplierSearch(function, free, progress);

    double[][][] prices = free.prices();
    double stiffness = FIRST_STIFFNESS * fleet.leastOwnEffort();
    Key key = new Key(fleet.span.moves(), fleet.span.isCycle(), fleet.span.endLoss().isPresent());
    Candidate best = earlier.get(key);
    if (best != null) best = search.run(best, FINE);
    if (best == null || !best.keepsLimits()) {
      List<double[][]> fitted = featured.stream().map(each -> each.fitToFreeLaw(prices)).toList();
      Candidate first =
          search.run(Candidate.start(function.point(fitted, prices), prices, stiffness), ROUGH);
      if (!search.isNearBound(first)) {
        List<double[][]> spread = featured.stream().map(FeaturedResponse::spreadOut).toList();
        Candidate second =
            search.run(Candidate.start(function.point(spread, prices), prices, stiffness), ROUGH);
        if (second.isBetterThan(first)) first = second;
        if (first.keepsLimits()) first = search.run(first, FINE);
      }
      if (best == null || first.isBetterThan(best)) best = first;
    }
    search.moveTo(best);
    if (!best.keepsLimits()) throw unmet(function, fleet.span);

    earlier.put(key, best);
    Map<ClassModel, double[][]> weights = new HashMap<>();
    for (int c = 0; c < featured.size(); c++)
      weights.put(featured.get(c).response.flow.model, best.point()[c]);
    return new SpanPlan(
        fleet,
        free,
        function.prices,
        new SpanPlan.Weights(
            weights, function.ofTables(best.point()), search.steps(), best.isSettled()));
  }

  /** Says by how much the last point evaluated passes each side of each limit. */
  private static UnmetLimitsException unmet(AugmentedLagrangian function, Span span) {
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
