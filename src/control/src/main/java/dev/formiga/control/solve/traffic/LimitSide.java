package dev.formiga.control.solve.traffic;

import dev.formiga.control.model.population.IntervalLoss;
import java.util.ArrayList;
import java.util.List;

/**
 * The min or the max of one number of a limit, and the mean at which prices aim so that rehearsals
 * show it to hold. Levels count up from the least statistic for a max, and down from the greatest
 * for a min, so that either side is an upper limit.
 */
final class LimitSide {
  /** Each failure lowers later aims by this share of the level's size. */
  private static final double CUSHION = 0.004;

  /** The most, as a share of that size, that an aim allows for prices that overshoot it. */
  private static final double MAX_OVERSHOOT = 0.05;

  /** A law that holds is tried again if its aim could rise by this share of that size. */
  private static final double WASTE = 0.04;

  /** A side binds if a law comes within this share of that size. */
  private static final double NEAR = 0.1;

  /** The share of the range by which a peak may pass a level through rounding, as in a trial. */
  private static final double ROUNDING = 1e-12;

  final int term;
  final int number;

  /** 1 for a max, and −1 for a min. */
  final int sign;

  final boolean hasRisk;

  private final double range;
  private final double level;
  private final double tolerance;
  private double aim;
  private int failures;

  /** The means at which the last laws held and failed, or NaN. */
  private double heldAt = Double.NaN;

  private double failedAt = Double.NaN;

  private LimitSide(TrafficTerms terms, int term, int number, int sign) {
    this.term = term;
    this.number = number;
    this.sign = sign;
    IntervalLoss limit = terms.limit(term).orElseThrow();
    hasRisk = terms.term(term).term().risk().isPresent();
    range = limit.range();
    level = flip(sign > 0 ? limit.max(number) : limit.min(number));
    tolerance = hasRisk ? ROUNDING * range : limit.tolerance(number);
    aim = level;
  }

  /** The sides of all limits that a fleet could pass. */
  static List<LimitSide> allOf(TrafficTerms terms) {
    List<LimitSide> sides = new ArrayList<>();
    for (int k = 0; k < terms.count(); k++) {
      for (int i = 0; terms.limit(k).isPresent() && i < terms.lossOf(k).size(); i++) {
        sides.add(new LimitSide(terms, k, i, -1));
        sides.add(new LimitSide(terms, k, i, 1));
      }
    }
    return sides.stream().filter(side -> side.level < side.range).toList();
  }

  /** Turns a statistic into this side's level, and back. */
  private double flip(double value) {
    return sign > 0 ? value : range - value;
  }

  /** The statistic that prices keep the mean to. */
  double aim() {
    return flip(aim);
  }

  /** By how much a statistic lies beyond this side, which is 0 within its tolerance. */
  double excess(double statistic) {
    double excess = Math.min(range, flip(statistic)) - level;
    return excess > tolerance ? excess : 0;
  }

  /** Whether a statistic lies near this side, or beyond it. */
  boolean isNear(double statistic) {
    return flip(statistic) >= level - NEAR * TermPrices.sizeOf(level, range);
  }

  /** The {@link #excess} as a share of the level's size. */
  double relativeExcess(double statistic) {
    return excess(statistic) / TermPrices.sizeOf(level, range);
  }

  /**
   * Moves the aim after a law has been checked, and returns whether another law is worth trying.
   *
   * @param statistic the law's mean
   * @param shown the tightest limit that its rehearsals show it to keep
   */
  boolean adjust(double statistic, double shown) {
    double mean = flip(statistic);
    double wanted = highestMean(mean, flip(shown) - mean);
    double size = TermPrices.sizeOf(wanted, range);
    // A peak of whole robots moves in jumps, so under a risk the means that were tried guide too.
    if (excess(shown) > 0) {
      double overshoot = Math.min(Math.max(0, mean - aim), MAX_OVERSHOOT * size);
      if (hasRisk && heldAt < mean) wanted = Math.max(wanted, (heldAt + mean) / 2);
      aim = Math.max(0, Math.min(aim, wanted - overshoot) - CUSHION * ++failures * size);
      heldAt = Double.NaN;
      failedAt = mean;
      return true;
    }
    heldAt = mean;
    if (hasRisk && failedAt > mean)
      wanted = Math.min(Math.max(wanted, 0.75 * mean + 0.25 * failedAt), (mean + failedAt) / 2);
    double raised = Math.min(level, wanted - CUSHION * failures * size);
    if (raised <= aim + WASTE * size) return false;
    boolean wasHeldBack = mean > aim - 2 * MAX_OVERSHOOT * size;
    aim = raised;
    return wasHeldBack;
  }

  /**
   * The highest mean that leaves room for a margin under the level. The margin is taken to change
   * with the mean as the deviation does of robots that are either on or off.
   */
  private double highestMean(double mean, double margin) {
    double variance = mean * (range - mean);
    if (!(variance > 0 && margin > 0) || level <= 0) return level;
    double low = 0;
    double high = level;
    for (int i = 0; i < 40; i++) {
      double middle = (low + high) / 2;
      if (middle + margin * Math.sqrt(middle * (range - middle) / variance) > level) high = middle;
      else low = middle;
    }
    return low;
  }
}
