package dev.formiga.control.solve.moments;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.objective.BoundOutput;
import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.model.population.FeedbackBand;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.model.population.MoveLoss;
import dev.formiga.control.solve.population.ActionSpacingCheck;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import org.apache.commons.statistics.distribution.NormalDistribution;

/**
 * The levels at which a plan aims for one term about an output. They are the term's own, less the
 * error of the moments, and for a limit less the margin that its risk calls for. Levels are means
 * over all agents. Side 0 is the min and side 1 the max.
 */
final class TermLevels {
  /** A plan aims at this share of the risk, so that its margins need not settle exactly. */
  private static final double PLANNED_RISK = 0.7;

  /** The share of its margin by which a plan may miss the level that it was given. */
  private static final double TOLERANCE = 0.01;

  /** For an output that does not scatter, the tolerance is this share of its range. */
  private static final double LEAST_TOLERANCE = 1e-7;

  /** A plan is made again if a binding margin could be smaller by this share. */
  private static final double WASTE = 0.1;

  /** It is also made again if a correction changes by this share of its standard error. */
  private static final double CORRECTION = 0.3;

  /** After this many plans corrections are damped and margins only grow, so that they settle. */
  private static final int FREE_ROUNDS = 5;

  /** After this many, any plan that keeps its limits will do. */
  private static final int FUSSY_ROUNDS = 10;

  /** Feedback keeps this multiple of a margin, since learning from its errors adds to them. */
  private static final double FEEDBACK_MARGIN = 1.1;

  /** Feedback's running mean of its errors takes about this share of their variance for a trend. */
  private static final double MISTAKEN_SHARE = 0.1;

  /** For a limit that has no risk, the dead band is that of a limit with this one. */
  private static final double USUAL_RISK = 0.05;

  /** A limit that cannot be met is loosened by this share more than the nearest plan needs. */
  private static final double ROOM = 0.02;

  final Penalty penalty;

  /** By side: what has been added to the limit so that a plan exists. */
  final double[] loosened = new double[2];

  private final BoundTerm term;
  private final Stretch stretch;
  private final double range;

  /** The chance that one step may have of passing one side, if the term has a risk. */
  private final OptionalDouble stepRisk;

  /** By side and move: the stated level, which is infinite where there is none. */
  private final double[][] stated;

  /** By bin: the real mean less the moments' own, and the tolerance of a limit with a risk. */
  private final double[] bias;

  private final double[] tolerances;

  /** By side and bin. */
  private final double[][] margins;

  TermLevels(BoundTerm term, Fleet fleet, Stretch stretch) {
    this.term = term;
    this.stretch = stretch;
    BoundOutput output = term.output().orElseThrow();
    range = output.positiveRange();
    stepRisk =
        term.term().risk().stream()
            .map(risk -> risk / term.exposure(fleet.scenario.schedule(), runSteps(fleet)))
            .findAny();
    List<MoveLoss> losses = term.loss().moves();
    stated = new double[2][losses.size()];
    for (int move = 0; move < losses.size(); move++) {
      IntervalLoss loss = (IntervalLoss) losses.get(move);
      stated[0][move] = loss.size() == 0 ? Double.NEGATIVE_INFINITY : loss.min(0);
      stated[1][move] = loss.size() == 0 ? Double.POSITIVE_INFINITY : loss.max(0);
    }
    double weight = ((IntervalLoss) losses.get(losses.size() - 1)).weight();
    penalty = new Penalty(stretch.steps(), weight, range, fleet.effort);
    bias = new double[stretch.bins()];
    // Until a plan gives the margins, they are taken to be those of a normal that spans the range.
    tolerances = Vectors.filled(bias.length, TOLERANCE * range / (2 * Math.sqrt(fleet.size())));
    margins = new double[2][bias.length];
  }

  private static int runSteps(Fleet fleet) {
    return fleet.scenario.simulation().stepsOf(fleet.scenario.schedule());
  }

  double range() {
    return range;
  }

  private static int sign(int side) {
    return 2 * side - 1;
  }

  /** The term's level at a step of a run, once it is loosened. */
  private double level(int side, int t) {
    if (penalty.isLimit() && !stretch.hasLimits(t)) return sign(side) * Double.POSITIVE_INFINITY;
    return stated[side][stretch.move(t)] + loosened[side];
  }

  /** By how much a plan may pass the stated limit at a step. */
  private double statedTolerance(int t) {
    return term.loss()
        .moves()
        .get(stretch.move(t))
        .limit()
        .map(IntervalLoss::tolerance)
        .orElse(Double.POSITIVE_INFINITY);
  }

  /**
   * Gives the penalty its levels. If the margins of the two sides overlap, it loosens the max, and
   * returns the first step at which they do.
   */
  OptionalInt aim() {
    OptionalInt first = OptionalInt.empty();
    double overlap = 0;
    for (int t = 0; t < stretch.steps(); t++) {
      int bin = stretch.bin(t);
      penalty.low[t] = level(0, t) - bias[bin] + margins[0][bin];
      penalty.high[t] = level(1, t) - bias[bin] - margins[1][bin];
      penalty.tolerance[t] = stepRisk.isPresent() ? tolerances[bin] : statedTolerance(t) / 2;
      overlap = Math.max(overlap, penalty.low[t] - penalty.high[t]);
      if (overlap > 0 && first.isEmpty()) first = OptionalInt.of(t);
    }
    if (first.isEmpty()) return first;
    double more = (1 + ROOM) * overlap;
    loosened[1] += more;
    Arrays.setAll(penalty.high, t -> penalty.high[t] + more);
    return first;
  }

  /**
   * Loosens a limit until a plan keeps it, and returns the first step at which that plan failed.
   */
  OptionalInt loosenFor(double[] means) {
    OptionalInt first = OptionalInt.empty();
    double[] needed = new double[2];
    for (int t = 0; penalty.isLimit() && t < means.length; t++) {
      double miss = penalty.miss(t, means[t]);
      if (Math.abs(miss) <= penalty.tolerance[t]) continue;
      if (first.isEmpty()) first = OptionalInt.of(t);
      int side = miss > 0 ? 1 : 0;
      needed[side] = Math.max(needed[side], (1 + ROOM) * Math.abs(miss) + 5 * penalty.tolerance[t]);
    }
    for (int side = 0; side < 2; side++) loosened[side] += sign(side) * needed[side];
    return first;
  }

  /**
   * Takes over the corrections and the margins that a plan calls for. It returns whether that plan
   * keeps the limit, and was made with nearly the same ones.
   *
   * @param planned the output's mean at each step of the plan
   * @param round the number of earlier plans
   */
  boolean adopt(OutputForecast forecast, double[] planned, double[] prices, int round) {
    boolean[] isPriced = new boolean[bias.length];
    for (int t = 0; t < stretch.lawSteps(); t++) isPriced[stretch.bin(t)] |= prices[t] != 0;

    boolean isSame = true;
    for (int bin = 0; bin < bias.length; bin++) {
      double change = forecast.bias[bin] - bias[bin];
      isSame &=
          !isPriced[bin] || Math.abs(change) <= CORRECTION * forecast.errors[bin] + 1e-6 * range;
      bias[bin] += round < FREE_ROUNDS ? change : change / 2;
    }
    if (!penalty.isLimit()) return isSame || round >= FUSSY_ROUNDS;

    double[] needed = riskMargins(forecast, 1);
    double[] wanted = riskMargins(forecast, PLANNED_RISK);
    for (int bin = 0; stepRisk.isPresent() && bin < bias.length; bin++) {

      tolerances[bin] = Math.max(TOLERANCE * wanted[bin], LEAST_TOLERANCE * range);
      wanted[bin] += tolerances[bin];
    }
    boolean isKept = true;
    for (int side = 0; side < 2; side++) {
      double[] drift = new double[bias.length];
      double[] excess = new double[bias.length];
      for (int t = 0; t < forecast.steps(); t++) {
        int bin = stretch.bin(t);
        double allowed = stepRisk.isPresent() ? -needed[bin] : statedTolerance(t);
        double passed = sign(side) * (forecast.mean(t) - level(side, t)) - allowed;
        excess[bin] = Math.max(excess[bin], passed);
        double ahead =
            forecast.modelMean(t)
                - planned[stretch.lawStep(t)]
                - penalty.others(stretch.lawStep(t));
        drift[bin] = Math.max(drift[bin], sign(side) * ahead);
      }
      for (int bin = 0; bin < bias.length; bin++) {
        double margin = wanted[bin] + drift[bin];
        double used = margins[side][bin];
        isKept &= excess[bin] == 0;
        isSame &= !isPriced[bin] || margin >= (1 - WASTE) * used - statedTolerance(bin);
        margins[side][bin] = round < FREE_ROUNDS ? margin : Math.max(margin, used + excess[bin]);
      }
    }
    return isKept && (isSame || round >= FREE_ROUNDS);
  }

  /** Refuses Gaussian laws on a grid whose actions would break this term's limit, if it is one. */
  void requireKept(ActionSpacingCheck check, OutputForecast forecast) {
    for (int t = stretch.firstStoredStep(); t < stretch.lawSteps(); t++) {
      int move = stretch.move(t);
      IntervalLoss limit = term.loss().moves().get(move).limit().orElse(null);
      if (limit == null) continue;
      double shift = bias[stretch.bin(t)];
      IntervalLoss planned =
          IntervalLoss.limit(
              new double[] {penalty.low[t] + shift},
              new double[] {penalty.high[t] + shift},
              new double[] {limit.tolerance()},
              range);
      check.require(term, t - stretch.firstStoredStep(), move, planned, forecast.mean(t));
    }
  }

  /**
   * Narrows a band to this term's limits, if it has any, less the margins that feedback needs, and
   * widens its dead band.
   */
  void narrow(FeedbackBand band, OutputForecast forecast, DrawShifts shifts) {
    double[] room = riskMargins(forecast, PLANNED_RISK);
    for (int step = 0; penalty.isLimit() && step < band.floor().length; step++) {
      int t = stretch.firstStoredStep() + step;
      int bin = stretch.bin(t);
      for (int side = 0; side < 2; side++)
        band.narrow(step, side == 1, level(side, t) - sign(side) * FEEDBACK_MARGIN * room[bin]);
      band.deviation()[step] = Math.max(band.deviation()[step], forecast.deviation(bin));
      double scatter = foreseenScatter(forecast.deviation(bin), shifts.unforeseenVariance(t));
      band.widenDeadBand(step, (FEEDBACK_MARGIN - 1) * room[bin] + scatter);
    }
  }

  /**
   * The dead band that this limit needs at a step, beyond its plan. Feedback can only postpone
   * load. If it held back a fleet that had merely scattered about its plan, that load would build
   * up and break the limit at the agents' deadline. So the dead band covers the scatter that
   * feedback can foresee, in all but half of the limit's risk.
   */
  private double foreseenScatter(double deviation, double unforeseenVariance) {
    double score =
        NormalDistribution.of(0, 1)
            .inverseSurvivalProbability(term.term().risk().orElse(USUAL_RISK) / 2);
    double variance = Math.pow(deviation, 2);
    return score
        * Math.sqrt(variance - (1 - MISTAKEN_SHARE) * Math.min(variance, unforeseenVariance));
  }

  /** Marks a band's steps up to the last at which this term binds, if it is a limit with a risk. */
  void openLoopWhileBinding(FeedbackBand band, double[] prices) {
    int last = stretch.lawSteps() - 1;
    while (last >= 0 && prices[last] == 0) last--;
    if (stepRisk.isEmpty() || last < stretch.firstStoredStep()) return;
    boolean bindsForEver = last >= stretch.cycleStart();
    Arrays.fill(band.openLoop(), 0, bindsForEver ? band.openLoop().length : last + 1, 1);
  }

  /** The margin of each bin for a share of a step's risk. */
  private double[] riskMargins(OutputForecast forecast, double share) {
    double[] all = new double[bias.length];
    stepRisk.ifPresent(risk -> Arrays.setAll(all, bin -> forecast.margin(bin, share * risk)));
    return all;
  }
}
