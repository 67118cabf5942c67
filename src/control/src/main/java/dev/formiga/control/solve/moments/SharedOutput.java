package dev.formiga.control.solve.moments;

import dev.formiga.control.internal.numerics.Vectors;
import java.util.Arrays;
import java.util.List;

/**
 * All the terms about one output, as the classes with continuous states see them in a {@link
 * SharingSearch}. With F as the sum of the terms' losses, those classes pay for their own part z:
 *
 * <pre>
 * charge = min over y of F(y) + (z + x + h·λ − y)²/(2h) − h·λ²/2;   q = (z + x + h·λ − y)/h
 * </pre>
 */
final class SharedOutput implements Penalty.Shared {
  /** A slope stays above this share of its first value. */
  private static final double LEAST_SLOPE = 1e-12;

  /** A price of this many times the usual one halves h at its step. */
  private static final double HIGH_PRICE = 30;

  /** The position of the first of the terms. */
  final int first;

  final double range;

  /** By step: x, λ and h. */
  final double[] means;

  final double[] multipliers;
  final double[] slopes;

  private final List<Penalty> references;
  private final List<Penalty> limits;
  private final List<Penalty> terms;

  /** A price at which the output's range costs what one step of the plan does. */
  private final double usualPrice;

  /** h at a step whose price is 0. */
  private double slope;

  /** Takes some terms, and about what one step of the plan costs. */
  SharedOutput(int first, List<Penalty> terms, double range, double stepCost) {
    this.first = first;
    this.terms = terms;
    this.range = range;
    references = terms.stream().filter(term -> !term.isLimit()).toList();
    limits = terms.stream().filter(Penalty::isLimit).toList();
    usualPrice = stepCost / range;
    means = new double[terms.get(0).low.length];
    multipliers = new double[means.length];
    slopes = new double[means.length];
  }

  /** Takes over the terms' charges, and forgets what a search has found. */
  void reset() {
    terms.forEach(term -> term.shareWith(this));
    Arrays.fill(multipliers, 0);
    setSlope(range / usualPrice);
  }

  /** Starts from a search on a shorter stretch, whose cycle repeats. */
  void startFrom(SharedOutput earlier, Stretch shorter) {
    Arrays.setAll(multipliers, t -> earlier.multipliers[shorter.lawStep(t)]);
    setSlope(earlier.slope);
  }

  /** Few agents are left to respond to a high price, so h is smaller at a step that has one. */
  private void setSlope(double wanted) {
    slope = Math.max(wanted, LEAST_SLOPE * range / usualPrice);
    Arrays.setAll(slopes, t -> slope / (1 + Math.abs(multipliers[t]) / (HIGH_PRICE * usualPrice)));
  }

  /** Moves h, by at most a factor, towards the ratio of a change in x to the prices' change. */
  void adaptSlope(double[] meanChange, double[] priceChange, double most) {
    double shown = 0;
    double guessed = 0;
    for (int t = 0; t < slopes.length; t++) {
      shown += meanChange[t] * meanChange[t] / slopes[t];
      guessed += priceChange[t] * priceChange[t] * slopes[t];
    }
    double factor = guessed > 0 ? Math.pow(shown / guessed, 0.25) : 1;
    setSlope(slope * Vectors.clamp(factor, 1 / most, most));
  }

  private static boolean counts(Penalty reference, int t) {
    return reference.low[t] == reference.high[t];
  }

  /** The sum of the weights of the references that count at a step. */
  private double weight(int t) {
    double sum = 0;
    for (Penalty reference : references) sum += counts(reference, t) ? reference.weight : 0;
    return sum;
  }

  /** What the references lose at a step. */
  private double loss(int t, double level) {
    double sum = 0;
    for (Penalty reference : references)
      sum += reference.weight * Math.pow(reference.beyond(t, level), 2) / 2;
    return sum;
  }

  /** The sum of the references' prices at a step. */
  private double lossSlope(int t, double level) {
    double sum = 0;
    for (Penalty reference : references) sum += reference.weight * reference.beyond(t, level);
    return sum;
  }

  /** The y that would be best with no limits. */
  private double unlimited(int t, double own) {
    double level = own + means[t] + slopes[t] * multipliers[t];
    return level - lossSlope(t, level) / (1 / slopes[t] + weight(t));
  }

  /** The nearest level within all limits. If they contradict each other, the last one wins. */
  private double limited(int t, double level) {
    double nearest = level;
    for (Penalty limit : limits) nearest = Vectors.clamp(nearest, limit.low[t], limit.high[t]);
    return nearest;
  }

  @Override
  public double others(int t) {
    return means[t];
  }

  /** q at a step. */
  double price(int t, double own) {
    double free = unlimited(t, own);
    return lossSlope(t, free) + (free - limited(t, free)) / slopes[t];
  }

  /** One term's part of q. That of the limits goes to the first whose level is y. */
  @Override
  public double price(Penalty term, int t, double own) {
    double free = unlimited(t, own);
    double level = limited(t, free);
    if (!term.isLimit()) return term.weight * term.beyond(t, level);
    for (Penalty limit : limits) {
      if (level != free && level == (free > level ? limit.high[t] : limit.low[t]))
        return limit.equals(term) ? (free - level) * (1 / slopes[t] + weight(t)) : 0;
    }
    return 0;
  }

  /** The derivative of q by z, all of which goes to the first term. */
  @Override
  public double curvature(Penalty term, int t, double own) {
    if (!term.equals(terms.get(0))) return 0;
    double free = unlimited(t, own);
    return 1 / (slopes[t] + (limited(t, free) == free ? 1 / weight(t) : 0));
  }

  /** The charge over all steps, all of which goes to the first term. */
  @Override
  public double charge(Penalty term, double[] own) {
    double sum = 0;
    for (int t = 0; term.equals(terms.get(0)) && t < own.length; t++) {
      double price = price(t, own[t]);
      sum += loss(t, limited(t, unlimited(t, own[t])));
      sum += slopes[t] * (price - multipliers[t]) * (price + multipliers[t]) / 2;
    }
    return sum;
  }

  /**
   * How far the output is from what the continuous classes have planned for.
   *
   * @param residual how far the limits are from settled, in tolerances
   * @param waste what the references lose by it, beyond what the prices allow for
   * @param loss what they lose in all
   */
  record Mismatch(double residual, double waste, double loss) {}

  /** Judges a new x, which the continuous classes had not seen when they chose their part. */
  Mismatch mismatch(double[] own, double[] newMeans) {
    double residual = 0;
    double waste = 0;
    double loss = 0;
    for (int t = 0; t < own.length; t++) {
      double free = unlimited(t, own[t]);
      double level = limited(t, free);
      double total = own[t] + newMeans[t];
      double miss = Math.abs(total - (level == free ? limited(t, total) : level));
      for (Penalty limit : limits) residual = Math.max(residual, miss / limit.tolerance[t]);
      waste += weight(t) * (total - level) * (total - level) / 2;
      loss += loss(t, level);
    }
    return new Mismatch(residual, waste, loss);
  }

  /** Whether every limit holds within its tolerance. */
  boolean keepsLimits(double[] own) {
    for (Penalty limit : limits) {
      for (int t = 0; t < own.length; t++) {
        if (Math.abs(limit.miss(t, own[t])) > limit.tolerance[t]) return false;
      }
    }
    return true;
  }
}
