package dev.formiga.control.solve.traffic;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.model.BlockedMoves;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * Searches for a law under {@code traffic} and other terms. It serves one design.
 *
 * <ol>
 *   <li>The first law is the best for the robots' own cost, or else {@code ideal.action}.
 *   <li>Policy gradient improves it while it pays {@link TermPrices}, which finds those prices.
 *   <li>New lanes are laid for robots that pay prices, and compete with that law.
 *   <li>The winner is improved and checked in turn, until it keeps the limits with little waste.
 *   <li>So is a copy of it whose robots may wait for longer.
 * </ol>
 *
 * <p>It also tries the first law at a slower pace and, if all else fails, the nearest law blended
 * with {@code ideal.action}. The result is the best of all the laws that passed a {@link LimitCheck}.
 */
final class PricedSearch {
  /** The most checks while the prices are found. */
  private static final int PRICING_CHECKS = 3;

  /** The fewest and the most checks of the winner. */
  private static final int LEAST_FINAL_CHECKS = 2;

  private static final int FINAL_CHECKS = 10;

  /** A winner that keeps the limits is improved further while a check raises its score so much. */
  private static final double LEAST_GAIN = 0.01;

  /** The share of the learning rate between the winner's checks. */
  private static final double FINAL_RATE = 0.3;

  /** The sets of new lanes of each kind that compete. */
  private static final int NEW_LANES = 2;

  /** The paces that are tried for a start are 1, and then each this share of the one before. */
  private static final double PACE_RATIO = 0.8;

  private static final int PACES = 12;

  /** The least share that a law has in a blend, and the bisections that look for the most. */
  private static final double LEAST_BLEND = 0.01;

  private static final int BISECTIONS = 6;

  private final TrafficTerms terms;
  private final TrafficModel model;
  private final Progress progress;
  private final List<LimitSide> sides;
  private final LaneSearch ownLanes;
  private final StageSizes work;

  /** The best law so far that keeps the limits. */
  private @Nullable TrafficSummary best;

  private double bestScore = Double.NEGATIVE_INFINITY;

  /** The law that has come nearest to keeping them, among those that do not. */
  private @Nullable LimitCheck nearest;

  private int checks;
  private int streams;
  private int roundsDone;

  PricedSearch(TrafficTerms terms, Progress progress) {
    this.terms = terms;
    this.progress = progress;
    model = terms.model;
    sides = LimitSide.allOf(terms);
    ownLanes = new LaneSearch(model);
    work = ownLanes.work;
  }

  /** Finds the law, or refuses limits that no law was found to keep. */
  TrafficSummary run() {
    double[][] ideal = new LoneRobot(model).tilt(model.table(), 1);
    double[][] first = model.hasWork ? ownLanes.law(this::countRound) : ideal;
    check(first, terms.zeros()).adjustAims();
    if (best != null && !terms.haveLosses()) return best;
    RehearsedFleet fleet = new RehearsedFleet(model, first, work.measuringSteps(), nextNoise());
    TermPrices firstPrices = new TermPrices(terms, sides, fleet.shares);
    if (best == null && hasOutputs()) checkBlends(first, staying(), firstPrices);
    PolicyGradient priced = findPrices(first, firstPrices);
    PolicyGradient winner = competeWithNewLanes(priced, firstPrices);
    settle(winner);
    PolicyGradient waiting = winner.allowingWaits(nextNoise());
    waiting.improve(work.roundsBetweenChecks(), 1, this::countRound);
    settle(waiting);
    if (best == null) checkBlends(Objects.requireNonNull(nearest).measured.law, ideal, winner.prices());
    if (best == null) throw Objects.requireNonNull(nearest).refusal();
    return best;
  }

  private PolicyGradient findPrices(double[][] first, TermPrices prices) {
    // With no cost of their own, it is the prices that send robots on different errands.
    LaneSearch lanes = model.hasWork ? ownLanes : new LaneSearch(terms.modelPaying(prices.prices()));
    PolicyGradient candidate = candidate(paced(first, selection(prices, true)), lanes, prices);
    for (int k = 0; k < PRICING_CHECKS; k++) {
      candidate.improve(work.roundsBetweenChecks(), 1, this::countRound);
      if (!check(candidate).adjustAims()) break;
    }
    return candidate;
  }

  /**
   * Policy gradient seldom moves a whole lane. So some new lanes are laid for the prices that it
   * has found, and others for prices that follow their own flow.
   */
  private PolicyGradient competeWithNewLanes(PolicyGradient priced, TermPrices firstPrices) {
    TermPrices found = new TermPrices(priced.prices());
    LawSelection selection = selection(found, false);
    TrafficModel paying = terms.modelPaying(found.prices());
    LaneSearch lanes = new LaneSearch(paying);
    List<PolicyGradient> candidates = new ArrayList<>(List.of(priced));
    if (paying.hasWork) {
      for (double[][] law : lanes.starts(NEW_LANES, selection, null))
        candidates.add(candidate(paced(law, selection), lanes, found));
    }
    if (model.hasWork) {
      for (double[][] law : ownLanes.starts(NEW_LANES, selection, firstPrices))
        candidates.add(candidate(paced(law, selection), lanes, firstPrices));
    }
    return ownLanes.improve(candidates, selection, this::countRound);
  }

  /** Improves and checks a law in turn, until no more is to be had or the checks run out. */
  private void settle(PolicyGradient candidate) {
    for (int k = 1; k <= FINAL_CHECKS; k++) {
      candidate.improve(work.roundsBetweenChecks(), FINAL_RATE, this::countRound);
      double before = bestScore;
      LimitCheck check = check(candidate);
      boolean aimsMoved = check.adjustAims();
      boolean gains = bestScore - before > LEAST_GAIN * Math.abs(bestScore);
      boolean isBeaten = check.measured.score() < bestScore;
      if (k >= LEAST_FINAL_CHECKS && !gains && (!aimsMoved || (isBeaten && !check.holds()))) return;
    }
  }

  private LawSelection selection(TermPrices prices, boolean isStrict) {
    return new LawSelection(
        model,
        work,
        Seeds.COMPARING,
        fleet -> fleet.mean(model.gain) - prices.penalty(fleet.shares, isStrict));
  }

  /**
   * A law at the pace that suits the terms best. Policy gradient would slow a fleet by parking some
   * robots, which holds up the others. A pace has little effect on where robots are.
   */
  private double[][] paced(double[][] law, LawSelection selection) {
    if (!hasOutputs()) return law;
    List<Double> paces =
        DoubleStream.iterate(1, pace -> pace * PACE_RATIO).limit(PACES).boxed().toList();
    double[][] staying = staying();
    return blend(law, selection.best(paces, pace -> blend(law, pace, staying), 1).get(0), staying);
  }

  /** The law of robots that follow one law with some probability, and otherwise another. */
  private double[][] blend(double[][] law, double share, double[][] other) {
    double[][] blend = model.table();
    for (int u = 0; u < model.actions; u++) {
      for (int x = 0; x < model.states; x++)
        blend[u][x] = share * law[u][x] + (1 - share) * other[u][x];
    }
    return blend;
  }

  /** The law of robots that stay as much as they may and still part when they face each other. */
  private double[][] staying() {
    double[][] costs = model.table();
    for (int u = 0; u < model.actions; u++) {
      for (int x = 0; x < model.states; x++) {
        double gap = u == BlockedMoves.STAY ? 0 : PolicyGradient.gapOf(model.classOf(x));
        costs[u][x] = model.allows(x, u) ? model.logIdeal[u][x] + gap : 0;
      }
    }
    return new LoneRobot(model).tilt(costs, 1);
  }

  /** If a blend that is nearly all of another law keeps the limits, bisects for more of this one. */
  private void checkBlends(double[][] law, double[][] other, TermPrices prices) {
    double low = LEAST_BLEND;
    double high = 1;
    if (!check(blend(law, low, other), prices.prices()).holds()) return;
    for (int k = 0; k < BISECTIONS; k++) {
      double share = (low + high) / 2;
      if (check(blend(law, share, other), prices.prices()).holds()) low = share;
      else high = share;
    }
  }

  private PolicyGradient candidate(double[][] law, LaneSearch lanes, TermPrices prices) {
    return new PolicyGradient(
        model, lanes.errands, law, work.valueInterval(), nextNoise(), new TermPrices(prices), true);
  }

  private boolean hasOutputs() {
    return terms.fleet.objective().orElseThrow().hasOutputs();
  }

  private Noise nextNoise() {
    return new Noise(Seeds.PRICING, streams++);
  }

  private LimitCheck check(PolicyGradient candidate) {
    return check(candidate.copyOfLaw(), candidate.prices().prices());
  }

  /** Checks a law and keeps it if it is the best. */
  private LimitCheck check(double[][] law, double[][] prices) {
    LimitCheck check = new LimitCheck(terms, sides, law, work, checks++);
    if (!check.holds()) {
      if (nearest == null || check.worstExcess() <= nearest.worstExcess()) nearest = check;
    } else if (best == null || check.measured.score() > bestScore) {
      best = new TrafficSummary(terms, check.measured, prices);
      bestScore = check.measured.score();
    }
    return check;
  }

  private void countRound() {
    int most =
        (model.hasWork ? 2 : 1) * work.gradientRounds()
            + (PRICING_CHECKS + 1 + 2 * FINAL_CHECKS) * work.roundsBetweenChecks();
    progress.report(++roundsDone, most);
  }
}
