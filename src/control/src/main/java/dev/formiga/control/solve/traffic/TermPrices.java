package dev.formiga.control.solve.traffic;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.population.DivergenceLoss;
import dev.formiga.control.model.population.IntervalLoss;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/**
 * The prices that one law pays while it is improved. They follow a running mean z of the rehearsed
 * statistics. A density's are the gradient of its loss. Any other loss is weight/2 times the
 * squared distance from an interval, and gets the method of multipliers:
 *
 * <pre>
 * v = z + λ/ρ,   price = (v − the nearest point of the interval) / (1/ρ + 1/weight)
 * </pre>
 *
 * The multiplier λ moves slowly towards the price. At rest, the price is the loss's gradient, and
 * that of a limit is 0 unless z is at the limit. The penalty ρ grows with λ, so that neither the
 * size of a weight nor that of a cost needs tuning.
 */
final class TermPrices {
  /** The weight of the newest round in the running mean. */
  private static final double SMOOTHING = 0.6;

  /** The same for the running mean of the prices. */
  private static final double PRICE_SMOOTHING = 0.05;

  /** The share of the way to its price that a multiplier goes in a round. */
  private static final double MULTIPLIER_RATE = 0.015;

  /** A statistic that is off by 1% of its size changes its price by this many per cent. */
  private static final double STIFFNESS = 10;

  /** The least price from which a penalty is set, as a share of the one that takes all gain. */
  private static final double LEAST_PRICE = 0.2;

  /** A limit that cannot be met stops raising its multiplier at this many least prices. */
  private static final double MAX_GROWTH = 2000;

  /** A statistic nearer to an end of its range than this share has the size of one there. */
  private static final double LEAST_SIZE = 1e-4;

  /** A group that robots have hardly visited is priced as if it had this share of its target. */
  private static final double LEAST_SHARE = 0.05;

  /** The factor by which the size of earlier charges is forgotten in a round. */
  private static final double SIZE_DECAY = 0.95;

  private final TrafficTerms terms;
  private final List<LimitSide> sides;

  /** What a robot's step is worth under the first law, in the units of a cost. */
  private final double worth;

  private final double[][] leastPrices;
  private final double[][] running;
  private final double[][] multipliers;
  private final double[][] prices;
  private final double[][] meanPrices;
  private final double[][] charge;

  /** The most by which the charges of two pairs have differed of late. */
  private double chargeSize;

  /** Starts from the shares of the pairs in a rehearsal of the first law. */
  TermPrices(TrafficTerms terms, List<LimitSide> sides, double[][] shares) {
    this.terms = terms;
    this.sides = sides;
    TrafficModel model = terms.model;
    running = terms.measure(shares);
    double own = 0;
    for (int u = 0; model.hasWork && u < model.actions; u++) {
      for (int x = 0; x < model.states; x++) own += shares[u][x] * Math.abs(model.gain[u][x]);
    }
    double loss = terms.loss(running);
    worth = model.hasWork ? model.unit * Math.max(own, 0.01 / model.diameter) : loss > 0 ? loss : 1;
    leastPrices = terms.zeros();
    for (int k = 0; k < terms.count(); k++) {
      if (!(terms.lossOf(k) instanceof IntervalLoss interval)) continue;
      // The groups that are too full share one price, or together they would take all the gain.
      double tooFull = 0;
      for (int i = 0; interval.size() > 1 && i < interval.size(); i++)
        tooFull += running[k][i] > interval.max(i) ? running[k][i] : 0;
      for (int i = 0; i < interval.size(); i++) {
        double size =
            Math.max(tooFull, size(interval, running[k][i], interval.min(i), interval.max(i)));
        leastPrices[k][i] = LEAST_PRICE * worth / size;
      }
    }
    multipliers = terms.zeros();
    prices = terms.zeros();
    meanPrices = terms.zeros();
    charge = model.table();
    follow(shares, 0);
    Vectors.copy(prices, meanPrices);
  }

  /** A copy, which then goes its own way. */
  TermPrices(TermPrices other) {
    terms = other.terms;
    sides = other.sides;
    worth = other.worth;
    leastPrices = other.leastPrices;
    running = Vectors.copyOf(other.running);
    multipliers = Vectors.copyOf(other.multipliers);
    prices = Vectors.copyOf(other.prices);
    meanPrices = Vectors.copyOf(other.meanPrices);
    charge = Vectors.copyOf(other.charge);
    chargeSize = other.chargeSize;
  }

  /** The size by which changes of a statistic are judged: its distance from its range's ends. */
  static double sizeOf(double statistic, double range) {
    return Math.max(Math.min(statistic, range - statistic), LEAST_SIZE * range);
  }

  /** The size of a statistic, or that of its way to an interval if that is more. */
  private static double size(IntervalLoss loss, double statistic, double min, double max) {
    double nearest = Math.abs(statistic - min) < Math.abs(statistic - max) ? min : max;
    nearest = Vectors.clamp(nearest, 0, loss.range());
    return Math.max(
        Math.abs(statistic - nearest),
        Math.max(sizeOf(statistic, loss.range()), sizeOf(nearest, loss.range())));
  }

  /** A running mean of the prices, which is free of most of their noise, times a factor. */
  double[][] meanPrices(double factor) {
    return Arrays.stream(meanPrices)
        .map(ofTerm -> Arrays.stream(ofTerm).map(price -> factor * price).toArray())
        .toArray(double[][]::new);
  }

  /**
   * What the prices charge for each pair, in the units of a cost. Only {@link #follow} may change
   * it.
   */
  double[][] charge() {
    return charge;
  }

  /** How large the gains are with the charges, which is 1 if there are only the robots' own. */
  double gainSize() {
    double size = (terms.model.hasWork ? 1 : 0) + chargeSize / terms.model.unit;
    return size > 0 ? size : 1;
  }

  /** Takes in a round's shares of the pairs, and moves the multipliers at some times their rate. */
  void follow(double[][] shares, double speed) {
    double[][] measured = terms.measure(shares);
    double[][] mins = terms.zeros();
    double[][] maxes = terms.zeros();
    fillIntervals(mins, maxes);
    for (int k = 0; k < terms.count(); k++) {
      for (int i = 0; i < measured[k].length; i++)
        running[k][i] += SMOOTHING * (measured[k][i] - running[k][i]);
      if (terms.lossOf(k) instanceof DivergenceLoss density) {
        prices[k] = density.pricesAt(running[k], LEAST_SHARE);
      } else {
        for (int i = 0; i < measured[k].length; i++) follow(k, i, mins[k][i], maxes[k][i], speed);
      }
      for (int i = 0; i < prices[k].length; i++)
        meanPrices[k][i] += PRICE_SMOOTHING * (prices[k][i] - meanPrices[k][i]);
    }
    terms.charge(prices, TrafficModel.cleared(charge));
    DoubleSummaryStatistics all =
        Arrays.stream(charge).flatMapToDouble(Arrays::stream).summaryStatistics();
    chargeSize = Math.max(SIZE_DECAY * chargeSize, all.getMax() - all.getMin());
  }

  /** Writes each number's interval, which for a limit lies between its sides' aims. */
  private void fillIntervals(double[][] mins, double[][] maxes) {
    for (int k = 0; k < terms.count(); k++) {
      if (!(terms.lossOf(k) instanceof IntervalLoss interval)) continue;
      Arrays.setAll(mins[k], interval::min);
      Arrays.setAll(maxes[k], interval::max);
    }
    for (LimitSide side : sides)
      (side.sign > 0 ? maxes : mins)[side.term][side.number] = side.aim();
  }

  private void follow(int k, int i, double min, double max, double speed) {
    IntervalLoss loss = (IntervalLoss) terms.lossOf(k);
    double multiplier = multipliers[k][i];
    double penalty =
        STIFFNESS
            * (Math.abs(multiplier) + leastPrices[k][i])
            / size(loss, running[k][i], min, max);
    double shifted = running[k][i] + multiplier / penalty;
    double nearest = min <= max ? Vectors.clamp(shifted, min, max) : (min + max) / 2;
    prices[k][i] = (shifted - nearest) / (1 / penalty + 1 / loss.weight());
    multiplier += speed * MULTIPLIER_RATE * (prices[k][i] - multiplier);
    double most = MAX_GROWTH * leastPrices[k][i];
    multipliers[k][i] = Vectors.clamp(multiplier, -most, most);
  }

  /**
   * What the terms take from a rehearsed fleet's gain: their losses, and twice what it would cost
   * at these prices to bring each limit's mean to its aim.
   *
   * @param isStrict whether every limit is priced as if all the gain depended on passing it
   */
  double penalty(double[][] shares, boolean isStrict) {
    double[][] measured = terms.measure(shares);
    double sum = terms.loss(measured);
    for (LimitSide side : sides) {
      double excess = side.sign * (measured[side.term][side.number] - side.aim());
      double price = Math.abs(multipliers[side.term][side.number]);
      double least = leastPrices[side.term][side.number] / (isStrict ? LEAST_PRICE : 1);
      sum += 2 * Math.max(0, excess) * Math.max(price, least);
    }
    return sum / terms.model.unit;
  }

  /**
   * The nats by which each move may be rarer than its floor, under some law: one for each errand's
   * worth that the limits charge for it above {@code stay}. Floors keep waiting robots from
   * jamming, so they give way only to a limit that is otherwise out of reach.
   */
  double[][] floorRelief(double[][] law) {
    TrafficModel model = terms.model;
    double[][] ofLimits = terms.zeros();
    for (LimitSide side : sides) {
      // Robots that wait before a full group would only fill another.
      if (terms.term(side.term).output().isPresent() || side.aim() == 0)
        ofLimits[side.term][side.number] = multipliers[side.term][side.number];
    }
    double[][] now = terms.charge(ofLimits);
    double[][] both = model.kernel.expect(model.expect(law, now));
    for (int u = 0; u < model.actions; u++) Vectors.combine(both[u], 1, now[u], both[u]);
    double[] staying = both[BlockedMoves.STAY].clone();
    for (double[] row : both)
      Arrays.setAll(row, x -> Math.max(0, row[x] - staying[x]) / (worth * model.diameter));
    return both;
  }
}
