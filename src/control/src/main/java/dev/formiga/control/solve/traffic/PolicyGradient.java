package dev.formiga.control.solve.traffic;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.runtime.law.LogWeights;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Improves a law for robots that block each other, by Adam's steps on ln c along gradients from
 * rehearsals. States with the same pose and errand take the same step, and so pool their evidence.
 * A {@link FeaturedClass} takes such steps on its weights. If the objective has other terms, the
 * robots also pay their prices, which follow the rehearsals.
 */
final class PolicyGradient {
  /** The rehearsals that run side by side. It is fixed, so that threads do not change the law. */
  static final int FLEETS = 2;

  /** Adam's learning rate. */
  private static final double RATE = 0.1;

  /**
   * The steps that a robot is charged for each robot on another errand that is expected in its
   * cell. Using another lane pays at once, and the jams that it causes come too late to be
   * credited.
   */
  private static final double CROSSING_TOLL = 1.5;

  /** A fleet starts again after this many rounds, or sooner on a small map. */
  private static final int RESTART = 20;

  private final TrafficModel model;
  private final FleetFamily family;
  private final Errands errands;
  private final LoneRobot robot;
  private final GradientEstimator[] fleets = new GradientEstimator[FLEETS];
  private final int valueInterval;

  /**
   * Where each state's entries begin in Adam's tables, which have a row for each pose and errand.
   */
  private final int[] sharedRow;

  private final double[] gradient;
  private final Adam adam;
  private final double[][] logs;
  private final double[][] law;

  /** For each class with features: its weights, and their steps. */
  private final List<double[]> thetas;

  private final List<Adam> weightSteps;

  /** How often each action has been chosen of late, blocking included. */
  private final double[][] seen;

  /** Each state's toll, and its value with the tolls paid. */
  private final double[] tolls;

  private final @Nullable TermPrices prices;

  private Floors floors;

  /** The gain of each pair, less what any prices charge for it. */
  private final double[][] gain;

  // Scratch space for a round: the law in units, and a table over the pairs.
  private final int[] units;
  private final double[][] scratch;

  /** The lone robot that chooses as the rehearsed ones did when it was last evaluated. */
  private LoneRobot.@Nullable Evaluation likeRehearsed;

  private double[] values = {};
  private int round;

  /** The values of the states are computed again every {@code valueInterval} rounds. */
  PolicyGradient(
      FleetFamily family, Errands errands, double[][] start, int valueInterval, Noise noise) {
    this(family, errands, start, valueInterval, noise, null, false);
  }

  /** The same for robots that may pay prices, which it then moves. */
  PolicyGradient(
      FleetFamily family,
      Errands errands,
      double[][] start,
      int valueInterval,
      Noise noise,
      @Nullable TermPrices prices,
      boolean keepsMoving) {
    this.family = family;
    model = family.model;
    floors = new Floors(model, keepsMoving, null);
    this.prices = prices;
    gain = prices == null ? model.gain : model.table();
    units = new int[model.states * model.actions];
    scratch = model.table();
    this.errands = errands;
    this.valueInterval = valueInterval;
    robot = new LoneRobot(model);
    Arrays.setAll(fleets, k -> new GradientEstimator(model, new Noise(noise.nextLong(), k)));
    sharedRow = new int[model.states];

    Arrays.setAll(
        sharedRow, x -> (model.poseOf(x) * errands.count() + errands.of(x)) * model.actions);
    gradient = new double[model.poses * errands.count() * model.actions];
    // Prices can turn a gradient that has long been nil, and Adam would then leap.
    adam = new Adam(gradient.length, prices != null);
    thetas = family.nearest(start).thetas();
    weightSteps = family.featured.stream().map(each -> new Adam(each.directions(), true)).toList();
    logs = model.table();
    law = model.table();
    seen = model.table();
    tolls = new double[model.states];
    for (int u = 0; u < model.actions; u++) {
      for (int x = 0; x < model.states; x++) {
        // An action that is never drawn has no gradient, so each starts with some weight.
        logs[u][x] = Math.log(start[u][x] + 0.001 * Math.exp(model.logIdeal[u][x]));
      }
    }
    normalize();
  }

  /** The law so far. The next round changes it. */
  double[][] law() {
    return law;
  }

  /** The law so far, which later rounds leave as it is. */
  double[][] copyOfLaw() {
    return Vectors.copyOf(law);
  }

  /** The prices that it pays, which it must have been given. */
  TermPrices prices() {
    return Objects.requireNonNull(prices);
  }

  /** A copy of the law and its prices, whose robots may wait as long as with no prices. */
  PolicyGradient allowingWaits(Noise noise) {
    return new PolicyGradient(
        family, errands, law, valueInterval, noise, new TermPrices(prices()), false);
  }

  /**
   * Runs some rounds, the first at a share of the learning rate. Steps shorten towards the end, so
   * that the law is judged without their noise.
   */
  void improve(int rounds, double share, Runnable afterRound) {
    for (int k = 0; k < rounds; k++) {
      improve(share * Math.min(1, 3 * (1 - (double) k / rounds)));
      afterRound.run();
    }
  }

  /** Rehearses, and then takes one step at this share of the learning rate. */
  private void improve(double share) {
    Rehearsal.units(law, units);
    if (round % valueInterval == 0) revalue();
    if (prices != null) payPrices(prices);
    Parallel.forEach(
        FLEETS,
        k -> {
          if (restarts(k)) fleets[k].restart();
          fleets[k].estimate(units, gain, tolls, values);
        });
    Arrays.fill(gradient, 0);
    for (int x = 0; x < model.states; x++) {
      for (int u = 0; u < model.actions; u++) {
        seen[u][x] *= 0.9;
        for (GradientEstimator fleet : fleets) {
          if (model.classOf(x).isFree)
            gradient[sharedRow[x] + u] += fleet.gradient[x * model.actions + u];
          seen[u][x] += fleet.counts[x * model.actions + u];
        }
      }
    }
    stepWeights(RATE * share);
    if (prices != null) {
      double size = prices.gainSize();
      Arrays.setAll(gradient, i -> gradient[i] / size);
      prices.follow(settledShares(), 1);
    }
    round++;
    step(RATE * share);
    normalize();
  }

  /** Whether a fleet starts again in this round. Prices need fleets that have settled. */
  private boolean restarts(int fleet) {
    int restart = prices != null ? RESTART : Math.min(RESTART, 1 + model.diameter / 3);
    return (round + 1 + fleet * restart / FLEETS) % restart == 0;
  }

  /** Each pair's share of this round's draws, in the fleets that did not just start again. */
  private double[][] settledShares() {
    int[] settled = IntStream.range(0, FLEETS).filter(k -> !restarts(k)).toArray();
    double draws = (double) settled.length * GradientEstimator.STEPS * model.robots;
    double[][] shares = TrafficModel.cleared(scratch);
    for (int k : settled) {
      for (int x = 0; x < model.states; x++) {
        for (int u = 0; u < model.actions; u++)
          shares[u][x] += fleets[k].counts[x * model.actions + u] / draws;
      }
    }
    return shares;
  }

  /**
   * Takes this round's prices into the gains and the values. Gains count from their class's mean,
   * so that a price which all robots pay alike has no effect.
   */
  private void payPrices(TermPrices paid) {
    LoneRobot.Evaluation lone = Objects.requireNonNull(likeRehearsed);
    double[][] charge = paid.charge();
    for (int u = 0; u < model.actions; u++)
      Vectors.combine(model.gain[u], -1 / model.unit, charge[u], gain[u]);
    double[] net = model.expect(lone.law, gain);
    Vectors.combine(net, -1, tolls, net);
    double[] means = model.classMeans(round == 0 ? lone.spread() : model.sumOverActions(seen), net);
    for (double[] ofAction : gain) Vectors.combine(ofAction, -1, means, ofAction);
    Vectors.combine(net, -1, means, net);
    values = lone.value(net);
    if (round % valueInterval == 0) floors = floors.withRelief(paid.floorRelief(lone.law));
  }

  /** Evaluates a lone robot that chooses as the rehearsed robots have, waits included. */
  private void revalue() {
    double[][] chosen = model.table();
    double[] visits = model.sumOverActions(seen);
    for (int x = 0; x < model.states; x++) {
      double sum = 0;
      for (int u = 0; u < model.actions; u++) sum += seen[u][x] + law[u][x];
      for (int u = 0; sum > 0 && u < model.actions; u++)
        chosen[u][x] = (seen[u][x] + law[u][x]) / sum;
    }
    double[] gains = model.expect(chosen, model.gain);
    CellLoads loads = new CellLoads(model, errands, seen);
    // The loads count the robot itself, which matters to the balance of prices if there are few.
    double others = prices == null ? 1 : 1 - 1.0 / model.robots;
    Arrays.setAll(tolls, x -> others * CROSSING_TOLL * loads.crossing(x));
    // A step with its mean toll is worth the mean gain, so tolls never make parking pay.
    double[] meanGains = model.classMeans(visits, gains);
    double[] meanTolls = model.classMeans(visits, tolls);
    Arrays.setAll(tolls, x -> tolls[x] * Math.max(0, meanGains[x]) / (1 + meanTolls[x]));
    Vectors.combine(gains, -1, tolls, gains);
    likeRehearsed = robot.evaluate(chosen);
    values = likeRehearsed.value(gains);
  }

  private void step(double rate) {
    adam.step(gradient, rate);
    for (int u = 0; u < model.actions; u++) {
      for (int x = 0; x < model.states; x++) logs[u][x] += gradient[sharedRow[x] + u];
    }
  }

  /** Moves the weights of the classes with features along this round's gradient. */
  private void stepWeights(double rate) {
    if (thetas.isEmpty()) return;
    double size = prices == null ? 1 : prices.gainSize();
    double[][] ofPairs = TrafficModel.cleared(scratch);
    for (GradientEstimator fleet : fleets) {
      for (int u = 0; u < model.actions; u++) {
        for (int x = 0; x < model.states; x++)
          ofPairs[u][x] += fleet.gradient[x * model.actions + u] / size;
      }
    }
    for (int c = 0; c < thetas.size(); c++) {
      double[] slopes = family.featured.get(c).slopes(ofPairs);
      weightSteps.get(c).step(slopes, rate);
      family.featured.get(c).move(thetas.get(c), 1, slopes);
    }
  }

  private void normalize() {
    for (int c = 0; c < thetas.size(); c++) {
      family.featured.get(c).raise(thetas.get(c), floors);
      family.featured.get(c).writeLaw(thetas.get(c), law);
    }
    double[] row = new double[model.actions];
    for (int x = 0; x < model.states; x++) {
      if (!model.classOf(x).isFree) continue;
      for (int u = 0; u < row.length; u++) row[u] = logs[u][x];
      if (!floors.raise(x, row)) continue;
      for (int u = 0; u < row.length; u++) logs[u][x] = row[u];
      LogWeights.normalize(row, row);
      for (int u = 0; u < row.length; u++) law[u][x] = row[u];
    }
  }
}
