package dev.formiga.control.solve.population;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.population.MoveLoss;
import java.util.Optional;

/**
 * Climbs the dual over one span until the law meets its limits, at a cost close to the bound that
 * the dual proves. At a small effort the dual is nearly polyhedral, so it starts at a high effort
 * and follows the optimum as that falls.
 */
final class DualNewton {
  /** A gap in nats that is enough where the best cost is 0. */
  private static final double NEGLIGIBLE = 1e-9;

  private static final int MAX_STEPS = 3000;

  /**
   * A cycle that takes more steps at one effort is more likely to yield to {@link #runGradually}.
   */
  private static final int MAX_CYCLE_STEPS = 40;

  private static final int MAX_GRADUAL_STEPS = 400;

  private static final double GRADUAL_FALL = 1.25;

  /** By what factor a stored law may pass the gap and the limits' tolerances. */
  static final double STORED_ALLOWANCE = 1.24;

  /** The most steps from earlier prices, after which starting afresh is the better bet. */
  private static final int MAX_WARM_STEPS = 30;

  /** A lead-in starts from a shorter one's prices, which are hard to find again from 0. */
  private static final int MAX_LEAD_IN_STEPS = 400;

  /**
   * On a cycle, the share of agents in a region grows exponentially as its prices fall. So prices
   * on groups of states need smaller falls of the effort, and more exact Newton steps.
   */
  private static final MoveLoss.Continuation FOR_LONG_RUN_SHARES =
      new MoveLoss.Continuation(0.01, 1.5, true, 0, 0.1, 400);

  /**
   * Below this relative gap the optimum is easy to follow, and the effort falls at its full pace.
   */
  private static final double EASY_GAP = 1e-6;

  /** How often, at one effort, it tries whether the prices prove that the limits cannot be met. */
  private static final int STEPS_BETWEEN_PROOFS = 6;

  /** A limit that is broken by so few tolerances is met exactly. */
  private static final double NEGLIGIBLE_EXCESS = 3e-3;

  /** By how many tolerances limits may be broken when the effort falls. */
  private static final double CENTRED_EXCESS = 40;

  private final FleetResponse fleet;
  private final Losses losses;
  private final DualAscent ascent;
  private final LimitSearch limitSearch;
  private final MoveLoss.Continuation continuation;
  private final double relativeGap;
  private final double ownEffort;

  /** What the agents' own costs must come to at least. The rest of the cost is never negative. */
  private final double offset;

  private double bound;

  /**
   * The least cost so far of a law that meets the limits, and the prices and effort that give it.
   */
  private double cost = Double.POSITIVE_INFINITY;

  private final double[][][] bestPrices;
  private double bestEffort;
  private boolean holdsBest;
  private double excess;

  /** By how much the last Newton step raised the dual. */
  private double lastGain;

  /** The effort that the losses ask to start from. */
  private double lossEffort;

  private boolean isGradual;

  /** The least cost that was found before the gradual run. The bound cannot rise above it. */
  private double costToMatch = Double.POSITIVE_INFINITY;

  /** The least effort at which the gradual run has found the optimum. */
  private double solvedEffort = Double.NaN;

  private int steps;

  DualNewton(FleetResponse fleet, double relativeGap) {
    this.fleet = fleet;
    this.relativeGap = relativeGap;
    losses = new Losses(fleet.lossesWithinReach(), fleet.stagesForOneThread());
    ascent = new DualAscent(fleet, losses);
    limitSearch = new LimitSearch(ascent, losses);
    continuation =
        fleet.pricesLongRunShares()
            ? losses.continuation().with(FOR_LONG_RUN_SHARES)
            : losses.continuation();

    ownEffort = fleet.leastOwnEffort();
    offset = fleet.leastOwnCost();
    bound = offset;
    bestPrices = Prices.zeros(losses.table);
  }

  /** No law that meets the limits costs less than this. */
  double bound() {
    return bound - Math.min(fleet.restartBias(), tolerance() / 8);
  }

  /** The losses, within the fleet's reach. */
  Losses losses() {
    return losses;
  }

  /** The Newton steps taken. */
  int steps() {
    return steps;
  }

  /** The prices of the law that the fleet holds after {@link #run}. */
  double[][][] prices() {
    return bestPrices;
  }

  /**
   * Leaves in the fleet a law whose cost is within the gap of the bound. If some class has
   * features, any prices whose law meets the limits will do.
   *
   * @param place where the objective stands, for a refusal
   * @throws UnmetLimitsException if no law meets the limits
   */
  void run(Optional<double[][][]> earlier, String place, Progress progress) {
    int warmSteps = fleet.span.endValues().isEmpty() ? MAX_WARM_STEPS : MAX_LEAD_IN_STEPS;
    boolean solved =
        (earlier.isPresent() && runFrom(earlier.get(), ownEffort, warmSteps, progress))
            || runAfresh(progress);
    // Under a very large weight, no law of floats may come nearer to the bound.
    if (!solved && !(cost - bound <= tolerance() + losses.roundingLoss())) {
      if (excess > 1) limitSearch.refuseIfUnmet();
      if (!(fleet.span.isCycle() && runGradually(progress))) {
        // A search of the weights needs only first prices, and a bound that need not be close.
        if (fleet.hasFeatures() && Double.isFinite(cost)) return;
        throw notConverged(place);
      }
    }
    if (!holdsBest) ascent.restart(losses, bestPrices, bestEffort);
  }

  /**
   * Starts from prices of 0. Where it prices shares in the long run, it starts at an effort at
   * which agents still roam the whole plant. At a lower one they would all gather in the cheapest
   * region.
   */
  private boolean runAfresh(Progress progress) {
    double[][][] zero = Prices.zeros(losses.table);
    double least = leastFirstEffort();
    if (runFrom(zero, fleet.pricesLongRunShares() ? least : ownEffort, 0, progress)) return true;
    lossEffort = losses.startingEffort(ascent.measured);
    return runFrom(zero, Math.max(least, cycles() * lossEffort), MAX_STEPS, progress);
  }

  /** The effort at which the agents' own costs leave them spread out. */
  private double leastFirstEffort() {
    return Math.max(ownEffort, cycles() * fleet.ownCostRange());
  }

  /** The number of cycles over which a price adds up, where that decides the first effort. */
  private double cycles() {
    return fleet.pricesLongRunShares() ? fleet.cyclesToSettle() : 1;
  }

  /**
   * Looks again for a law within the gap of the bound so far, and takes the first that it finds as
   * the effort falls in small steps. On a cycle, a small effort can leave agents so still that
   * their spread depends on chances too small to compute or to store. A higher one keeps them
   * moving, often at almost no cost.
   */
  boolean runGradually(Progress progress) {
    isGradual = true;
    costToMatch = Math.min(costToMatch, cost);
    cost = Double.POSITIVE_INFINITY;
    double effort = Math.max(fleet.cyclesToSettle() * lossEffort, leastFirstEffort());
    if (!runFrom(Prices.zeros(losses.table), effort, MAX_GRADUAL_STEPS, progress)) return false;
    if (!holdsBest) ascent.restart(losses, bestPrices, bestEffort);
    return true;
  }

  /** Whether a law's cost and excess keep the promise, which is a little wider than the aim. */
  boolean accepts(double storedCost, double storedExcess) {
    return storedCost - bound <= STORED_ALLOWANCE * tolerance() && storedExcess <= STORED_ALLOWANCE;
  }

  private boolean runFrom(double[][][] start, double effort, int maxSteps, Progress progress) {
    ascent.restart(losses, start, effort);
    lastGain = Double.POSITIVE_INFINITY;
    int stalls = 0;
    int atThisEffort = 0;
    for (int taken = 0; !recordProgress(); taken++, steps++) {
      boolean falls = fleet.leastEffort() > ownEffort && (isCentred() || stalls > 0);
      if (taken == maxSteps || (!falls && stalls > 1) || Double.isNaN(ascent.dual())) return false;
      atThisEffort = falls ? 0 : atThisEffort + 1;
      if (fleet.span.isCycle() && !isGradual && atThisEffort > MAX_CYCLE_STEPS) return false;
      if (excess > NEGLIGIBLE_EXCESS
          && atThisEffort % STEPS_BETWEEN_PROOFS == STEPS_BETWEEN_PROOFS - 1
          && limitSearch.provesUnmet()) {
        limitSearch.refuseIfUnmet();
        return false;
      }
      if (falls && isGradual && stalls == 0) solvedEffort = fleet.leastEffort();
      if (falls && provesAtOwnEffort()) break;
      if (falls)
        ascent.lowerEffort(
            Math.max(ownEffort, fleet.leastEffort() / fall()), continuation.extrapolates());
      holdsBest = false;
      double before = ascent.dual();
      boolean gains =
          ascent.newtonStep(
              falls ? continuation.firstResidual() : continuation.residual(),
              continuation.products());
      lastGain = ascent.dual() - before;
      stalls = gains ? 0 : stalls + 1;
      progress.iterated(steps + 1L, Math.min(cost - bound, ascent.gap()), tolerance());
    }
    return true;
  }

  /**
   * Notes the present law if it is the best so far, and the bound that the present prices prove.
   * Returns whether the gap has closed. A law pays twice for what it saves by passing a limit.
   * Prices that are still rising understate that saving, so such a law must also wait for them to
   * settle. Raising every effort by a factor raises the cost above the offset by that factor at
   * most.
   */
  private boolean recordProgress() {
    excess = losses.excess(ascent.measured);
    double charged = ascent.cost() + 2 * ascent.saving();
    boolean settled = excess <= NEGLIGIBLE_EXCESS || (excess <= 1 && lastGain <= tolerance() / 4);
    holdsBest = settled && charged < cost;
    if (holdsBest) {
      cost = charged;
      bestEffort = fleet.leastEffort();
      Prices.copy(ascent.prices(), bestPrices);
    }
    return proves(offset + (ascent.dual() - offset) * ownEffort / fleet.leastEffort());
  }

  private boolean proves(double lowerBound) {
    if (lowerBound > bound) bound = lowerBound;
    return cost - bound <= tolerance();
  }

  /**
   * The gap that is allowed at some level of the cost. Rewards may bring the cost near 0, which
   * narrows the gap by up to a factor of 100.
   */
  double tolerance(double level) {
    double size = size(level);
    return relativeGap * Math.min(size, Math.max(Math.abs(level), size / 100)) + NEGLIGIBLE;
  }

  private double tolerance() {
    return tolerance(bound);
  }

  /** By how much a cost exceeds the least that the agents' own costs can come to. */
  double size(double level) {
    return level - offset;
  }

  /** The factor by which the effort falls next. */
  private double fall() {
    if (isGradual) return GRADUAL_FALL;
    boolean isEasy = ascent.gap() <= EASY_GAP * (ascent.dual() - offset);
    return (isEasy ? losses.continuation() : continuation).fall();
  }

  private boolean isCentred() {
    if (isGradual) return excess <= 1 && Math.max(lastGain, ascent.gap()) <= tolerance() / 4;
    return excess <= CENTRED_EXCESS
        && ascent.gap() <= continuation.centred() * (ascent.dual() - offset) + NEGLIGIBLE;
  }

  /**
   * Where the loss dwarfs the divergence, the law at a higher effort may already be good enough.
   */
  private boolean provesAtOwnEffort() {
    if (isGradual) return cost - costToMatch <= tolerance() && proves(ascent.dualAt(ownEffort));
    return cost < Double.POSITIVE_INFINITY
        && proves(fleet.lowerBoundAt(ascent.prices(), 1) - losses.conjugate(ascent.prices()));
  }

  private NotConvergedException notConverged(String place) {
    String state =
        Double.isInfinite(cost)
            ? "no law that meets the limits has been found"
            : "the objective's cost is "
                + Numbers.show(cost)
                + " and its bound "
                + Numbers.show(bound)
                + ", over 0.1% apart";
    return new NotConvergedException(
        place,
        "after " + steps + " steps " + state,
        Double.isNaN(solvedEffort)
            ? "Raise effort, lower the objective's weight, or loosen its limits"
            : "In the long run agents would hardly ever move between some states. Raise effort to about "
                + Numbers.show(solvedEffort, 2)
                + ", or give the run an end");
  }
}
