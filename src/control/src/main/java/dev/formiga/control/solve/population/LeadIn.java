package dev.formiga.control.solve.population;

import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.model.population.MoveLoss;
import dev.formiga.runtime.Schedule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Plans the steps that take a fleet from {@code initial} into a cycle that then runs for ever. They
 * have the same objective, and end on the cycle's values. Their number doubles until the cycle's
 * own law, from where they leave the fleet, meets the objective as it does in the long run.
 */
final class LeadIn {
  /** A lead-in may have this many cycles of a schedule that repeats, or this many steps of any. */
  private static final int MAX_CYCLES = 32;

  private static final int MAX_STEPS = 4096;

  /**
   * After so many doublings that make no progress, the lead-in is aimed at the cycle's spread.
   * Doing so sooner would spoil its own objective, where more time is all that the fleet needs.
   */
  private static final int STALLS_BEFORE_AIMING = 2;

  /** What missing the cycle's spread by its own size costs, in cycles. */
  private static final double ARRIVAL_WEIGHT = 1e5;

  /** It gives up after so many doublings that each leave over this share of the transient. */
  private static final int MAX_STALLS = 4;

  private static final double PROGRESS = 0.9;

  /**
   * A lead-in of fewer steps may be too short to show progress in a transient that fades slowly.
   */
  private static final int MIN_JUDGED_STEPS = 256;

  /** The cycle's law is followed for this many steps, and for at least a few cycles. */
  private static final int CHECKED_STEPS = 2000;

  private static final int CHECKED_CYCLES = 8;

  /** How much of a cycle's cost the transient may add to its loss. */
  private static final double LOSS_SHARE = 2e-3;

  private final SpanPlan cycle;
  private final Schedule schedule;
  private final Location location;
  private final double allowedLoss;

  /**
   * How the worst of the first cycles differs from the long run.
   *
   * @param loss what its terms lose beyond their tangents at the long run's prices
   * @param excess by how many tolerances it breaks a limit
   * @param fades whether both have halved by the last of those cycles
   * @param halving the steps after which they stay halved
   */
  private record Transient(double loss, double excess, boolean fades, int halving) {}

  LeadIn(SpanPlan cycle, Schedule schedule, Location location) {
    this.cycle = cycle;
    this.schedule = schedule;
    this.location = location;
    allowedLoss =
        LOSS_SHARE * (cycle.bound + cycle.priceOfFeatures() - cycle.fleet.leastOwnCost()) + 1e-8;
  }

  /**
   * Plans with a solver that takes a span and the prices to start from.
   *
   * @param earlier the lead-in of a similar plan, whose length and prices it tries first
   */
  PricedPlan plan(BiFunction<Span, List<double[][]>, SpanPlan> solver, Optional<SpanPlan> earlier) {
    List<SpanPlan> spans = List.of(cycle);
    int done = 0;
    int stalls = 0;
    if (earlier.isPresent()) {
      done =
          (earlier.get().stages() - (schedule.holds() ? schedule.horizon() : 0)) / cycle.stages();
      if (earlier.get().fleet.span.endLoss().isPresent()) stalls = STALLS_BEFORE_AIMING;
      spans = List.of(solver.apply(span(done, stalls), List.of(earlier.get().prices)), cycle);
    } else if (schedule.holds()) {
      spans = List.of(solver.apply(span(0, 0), List.of()), cycle);
    }
    Transient latest = transientAfter(spans);
    for (int cycles = Math.max(2 * done, schedule.holds() ? 4 : 1);
        !isSmall(latest) && fits(cycles) && stalls < MAX_STALLS;
        cycles *= 2) {
      Span span = span(cycles, stalls);
      spans = List.of(solver.apply(span, startingPrices(span, spans)), cycle);
      Transient before = latest;
      latest = transientAfter(spans);
      if (stalls < STALLS_BEFORE_AIMING && strays(cycles, before, latest)) {
        stalls = STALLS_BEFORE_AIMING;
        continue;
      }
      if (latest.fades && span.stages() < MIN_JUDGED_STEPS) continue;
      if (latest.loss > Math.max(allowedLoss, PROGRESS * before.loss)
          || latest.excess > Math.max(DualNewton.STORED_ALLOWANCE, PROGRESS * before.excess))
        stalls++;
    }
    if (latest.excess > DualNewton.STORED_ALLOWANCE) {
      throw location.error(
          "the fleet settles too slowly: after the longest lead-in it would still break a limit",
          "Start it nearer to its long run with initial, or raise effort");
    }
    if (isSmall(latest)) return new PricedPlan(spans, List.of());
    return new PricedPlan(
        spans,
        List.of(
            "The fleet settles slowly. After the longest lead-in, a cycle may still cost "
                + Numbers.show(latest.loss, 2)
                + " more than in the long run. Start it nearer to its long run with initial, or raise effort."));
  }

  /**
   * Whether a lead-in with features has failed to halve the transient in added steps in which the
   * cycle's own law would have. Weights that change at every step may beat those of the cycle for
   * ever, so such a lead-in need never settle by itself.
   */
  private boolean strays(int cycles, Transient before, Transient latest) {
    return cycle.weights.isPresent()
        && cycles * cycle.stages() / 2 >= before.halving
        && (latest.loss > Math.max(allowedLoss, before.loss / 2)
            || latest.excess > Math.max(DualNewton.STORED_ALLOWANCE, before.excess / 2));
  }

  private boolean isSmall(Transient latest) {
    return latest.loss <= allowedLoss && latest.excess <= DualNewton.STORED_ALLOWANCE;
  }

  private boolean fits(int cycles) {
    double steps = (double) cycles * cycle.stages();
    double bytes =
        cycle.fleet.classes.stream().mapToDouble(each -> each.flow.model.bytesForOneStep()).sum();
    return (steps <= MAX_STEPS || (schedule.repeats() && cycles <= MAX_CYCLES))
        && steps + schedule.horizon() <= Limits.HORIZON
        && Memory.fitsMore(2 * bytes * (steps + schedule.horizon()));
  }

  /** So many cycles, after the horizon's own steps if the schedule holds the last of them. */
  private Span span(int cycles, int stalls) {
    List<Integer> moves = new ArrayList<>();
    if (schedule.holds()) moves.addAll(Span.of(0, schedule.horizon(), false).moves());
    for (int i = 0; i < cycles; i++) moves.addAll(cycle.fleet.span.moves());
    return new Span(
        moves,
        false,
        cycle.fleet.classes.stream().map(each -> each.values[cycle.stages()]).toList(),
        stalls < STALLS_BEFORE_AIMING ? Optional.empty() : Optional.of(arrival()));
  }

  /**
   * A loss for ending elsewhere than the cycle starts. It is 0 and flat at the cycle's own spread,
   * so it changes nothing where the fleet would settle anyway.
   */
  private MoveLoss arrival() {
    double[] spread =
        cycle.fleet.classes.stream()
            .flatMapToDouble(
                each ->
                    Arrays.stream(each.flow.marginals[0]).map(mass -> mass * each.flow.model.share))
            .toArray();
    double cost = cycle.fleet.leastOwnEffort() + (cycle.bound - cycle.fleet.leastOwnCost());
    return IntervalLoss.quadratic(spread, ARRIVAL_WEIGHT * cost / Vectors.dot(spread, spread), 1);
  }

  /** The prices of the lead-in so far, and then the cycle's. */
  private List<double[][]> startingPrices(Span span, List<SpanPlan> soFar) {
    List<double[][]> prices = new ArrayList<>(List.of(soFar.get(0).prices));
    while (prices.size() < span.stages()) prices.addAll(List.of(cycle.prices));
    return prices;
  }

  private Transient transientAfter(List<SpanPlan> spans) {
    List<double[]> spreads = new ArrayList<>();
    for (BestResponse each : spans.get(0).fleet.classes) {
      double[][] marginals = each.flow.marginals;
      spreads.add(
          (spans.size() > 1 ? marginals[marginals.length - 1] : each.flow.model.initial).clone());
    }
    Losses losses = cycle.losses();
    double[][][] measured = Prices.zeros(losses.table);
    double settled = losses.loss(cycle.measured);
    double loss = 0;
    double excess = 0;
    boolean fades = false;
    int halving = 0;
    for (int i = 0; i < Math.max(CHECKED_CYCLES, CHECKED_STEPS / cycle.stages()); i++) {
      Prices.clear(measured);
      for (int c = 0; c < spreads.size(); c++)
        cycle.fleet.classes.get(c).flow.follow(spreads.get(c), measured);
      double tangent = settled + losses.paidChange(cycle.prices, cycle.measured, measured);
      double ownLoss = losses.loss(measured) - tangent;
      double ownExcess = losses.excess(measured);
      loss = Math.max(loss, ownLoss);
      excess = Math.max(excess, ownExcess);
      fades =
          ownLoss <= Math.max(allowedLoss, loss / 2)
              && ownExcess <= Math.max(DualNewton.STORED_ALLOWANCE, excess / 2);
      if (!fades) halving = (i + 1) * cycle.stages();
    }
    return new Transient(loss, excess, fades, halving);
  }
}
