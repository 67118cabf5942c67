package dev.formiga.control.solve.traffic;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.dynamics.Noise;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleFunction;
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
 * <p>It also tries some {@link Blends}. The result is the best of all the laws that passed a {@link
 * LimitCheck}.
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
  private static final double LEAST_SHARE = 0.01;

  private static final int BISECTIONS = 6;

  private final TrafficTerms terms;
  private final TrafficModel model;
  private final Progress progress;
  private final List<LimitSide> sides;
  private final LaneSearch ownLanes;
  private final StageSizes work;
  private final Blends blends;

  /** The best law so far that keeps the limits. */
  private @Nullable LimitCheck best;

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
    ownLanes = new LaneSearch(model, terms.family);
    work = ownLanes.work;
    blends = new Blends(model);
  }

  /** Finds the law, or refuses limits that no law was found to keep. */
  LimitCheck run() {
    double[][] first = model.hasWork ? ownLanes.law(this::countRound) : blends.ideal;
    LimitCheck ofFirst = check(first);
    ofFirst.adjustAims();
    if (best != null && !terms.haveLosses()) return best;
    double[][] firstShares = sharesOf(first);
    TermPrices firstPrices = new TermPrices(terms, sides, firstShares);
    if (best == null && hasOutputs()) checkBlends(pace -> blends.slowed(first, pace));

    PolicyGradient winner = competeWithNewLanes(findPrices(first, firstPrices), firstPrices);
    settle(winner);
    PolicyGradient waiting = winner.allowingWaits(nextNoise());
    waiting.improve(work.roundsBetweenChecks(), 1, this::countRound);
    settle(waiting);

    if (best != null && best.isSlack() && ofFirst.measured.score() > bestScore) {
      // New lanes may shun a place altogether, although some robots could still go through it.
      double[][] kept = best.measured.law.table();
      double[][] keptShares = sharesOf(kept);
      checkBlends(share -> blends.ofFlows(first, firstShares, share, kept, keptShares))
          .ifPresent(law -> settle(candidate(law, ownLanes, winner.prices())));
    }
    if (best == null) {
      double[][] near = Objects.requireNonNull(nearest).measured.law.table();
      checkBlends(share -> blends.of(near, share, blends.ideal));
    }
    if (best == null) throw Objects.requireNonNull(nearest).refusal();
    return best;
  }

  private double[][] sharesOf(double[][] law) {
    return new RehearsedFleet(model, law, work.measuringSteps(), nextNoise()).shares;
  }

  private PolicyGradient findPrices(double[][] first, TermPrices prices) {
    // With no cost of their own, it is the prices that send robots on different errands.
    LaneSearch lanes =
        model.hasWork
            ? ownLanes
            : new LaneSearch(terms.modelPaying(prices.meanPrices(1)), terms.family);
    PolicyGradient candidate = candidate(paced(first, selection(prices, true)), lanes, prices);
    for (int k = 0; k < PRICING_CHECKS; k++) {
      candidate.improve(work.roundsBetweenChecks(), 1, this::countRound);
      if (!check(candidate.copyOfLaw()).adjustAims()) break;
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
    TrafficModel paying = terms.modelPaying(found.meanPrices(1));
    LaneSearch lanes = new LaneSearch(paying, terms.family);
    List<PolicyGradient> candidates = new ArrayList<>(List.of(priced));
    if (paying.hasWork) {
      for (double[][] law : lanes.starts(NEW_LANES, selection, null))
        candidates.add(candidate(paced(law, selection), lanes, found));
      // A few robots on a large floor may need no lanes. At the prices that were found a lone robot
      // hardly minds which way it takes, so it pays more.
      LaneSearch dearer = new LaneSearch(terms.modelPaying(found.meanPrices(2)), terms.family);
      candidates.add(candidate(dearer.loneLaw, lanes, found));
    }
    if (model.hasWork) {
      for (double[][] law : ownLanes.starts(NEW_LANES, selection, firstPrices))
        candidates.add(candidate(paced(law, selection), lanes, firstPrices));
    }
    // Policy gradient can also spoil a start, so the best one is checked as it is.
    check(selection.best(candidates, PolicyGradient::law, 1).get(0).copyOfLaw());
    return ownLanes.improve(candidates, selection, this::countRound, unused -> {});
  }

  /** Improves and checks a law in turn, until no more is to be had or the checks run out. */
  private void settle(PolicyGradient candidate) {
    for (int k = 1; k <= FINAL_CHECKS; k++) {
      candidate.improve(work.roundsBetweenChecks(), FINAL_RATE, this::countRound);
      double before = bestScore;
      LimitCheck check = check(candidate.copyOfLaw());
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
    return blends.slowed(
        law,
        selection
            .best(paces, pace -> terms.family.nearest(blends.slowed(law, pace)).table(), 1)
            .get(0));
  }

  /**
   * Bisects for the greatest share at which a blend keeps the limits, if it does at the least.
   * Returns the blend there.
   */
  private Optional<double[][]> checkBlends(DoubleFunction<double[][]> blend) {
    double low = LEAST_SHARE;
    double high = 1;
    if (!check(blend.apply(low)).holds()) return Optional.empty();
    for (int k = 0; k < BISECTIONS; k++) {
      double share = (low + high) / 2;
      if (check(blend.apply(share)).holds()) low = share;
      else high = share;
    }
    return Optional.of(blend.apply(low));
  }

  private PolicyGradient candidate(double[][] law, LaneSearch lanes, TermPrices prices) {
    return new PolicyGradient(
        terms.family,
        lanes.errands,
        law,
        work.valueInterval(),
        nextNoise(),
        new TermPrices(prices),
        true);
  }

  private boolean hasOutputs() {
    return terms.fleet.objective().orElseThrow().hasOutputs();
  }

  private Noise nextNoise() {
    return new Noise(Seeds.PRICING, streams++);
  }

  /** Checks the nearest law in the family, and keeps it if it is the best. */
  private LimitCheck check(double[][] law) {
    LimitCheck check = new LimitCheck(terms, sides, terms.family.nearest(law), work, checks++);
    if (!check.holds()) {
      if (nearest == null || check.worstExcess() <= nearest.worstExcess()) nearest = check;
    } else if (best == null || check.measured.score() > bestScore) {
      best = check;
      bestScore = check.measured.score();
    }
    return check;
  }

  private void countRound() {
    int most =
        (model.hasWork ? 2 : 1) * work.gradientRounds()
            + (PRICING_CHECKS + 1 + 3 * FINAL_CHECKS) * work.roundsBetweenChecks();
    progress.report(++roundsDone, most);
  }
}
