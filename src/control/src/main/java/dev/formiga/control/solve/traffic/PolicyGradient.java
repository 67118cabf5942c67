package dev.formiga.control.solve.traffic;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.runtime.law.LogWeights;
import java.util.Arrays;

/**
 * Improves a law for robots that block each other, by Adam's steps on ln c along gradients from
 * rehearsals. States with the same pose and errand take the same step, and so pool their evidence.
 */
final class PolicyGradient {
  /** The rehearsals that run side by side. It is fixed, so that threads do not change the law. */
  static final int FLEETS = 2;

  /** The least ln c of an allowed action, below the likeliest. A controller file still keeps it. */
  private static final double LEAST_LOG = -19;

  /** The most by which ln c of a move is below that of staying. */
  private static final double MOVING_GAP = 5.5;

  /** The same, below staying or turning, for a robot with a heading. It needs two such draws. */
  private static final double TURNING_GAP = 3.3;

  // Adam's learning rate, and the decay of its running means of the gradient and of its square.
  private static final double RATE = 0.1;
  private static final double MEAN_DECAY = 0.8;
  private static final double SQUARE_DECAY = 0.99;

  /**
   * The steps that a robot is charged for each robot on another errand that is expected in its
   * cell. Using another lane pays at once, and the jams that it causes come too late to be
   * credited.
   */
  private static final double CROSSING_TOLL = 1.5;

  /** A fleet starts again after this many rounds, or sooner on a small map. */
  private static final int RESTART = 20;

  private final TrafficModel model;
  private final Errands errands;
  private final LoneRobot robot;
  private final GradientEstimator[] fleets = new GradientEstimator[FLEETS];
  private final int valueInterval;

  /**
   * Where each state's entries begin in Adam's tables, which have a row for each pose and errand.
   */
  private final int[] sharedRow;

  private final double[] gradient;
  private final double[] mean;
  private final double[] square;
  private final double[][] logs;
  private final double[][] law;

  /** How often each action has been chosen of late, blocking included. */
  private final double[][] seen;

  /** Each state's toll, and its value with the tolls paid. */
  private final double[] tolls;

  private double[] values = {};
  private int round;

  /** The values of the states are computed again every {@code valueInterval} rounds. */
  PolicyGradient(
      TrafficModel model, Errands errands, double[][] start, int valueInterval, Noise noise) {
    this.model = model;
    this.errands = errands;
    this.valueInterval = valueInterval;
    robot = new LoneRobot(model);
    Arrays.setAll(fleets, k -> new GradientEstimator(model, new Noise(noise.nextLong(), k)));
    sharedRow = new int[model.states];

    Arrays.setAll(
        sharedRow, x -> (model.poseOf(x) * errands.count() + errands.of(x)) * model.actions);
    gradient = new double[model.poses * errands.count() * model.actions];
    mean = new double[gradient.length];
    square = new double[gradient.length];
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

  /** Rehearses, and then takes one step at this share of the learning rate. */
  void improve(double share) {
    int[] units = Rehearsal.units(law);
    if (round % valueInterval == 0) revalue();
    int restart = Math.min(RESTART, 1 + model.diameter / 3);
    Parallel.forEach(
        FLEETS,
        k -> {
          if ((round + 1 + k * restart / FLEETS) % restart == 0) fleets[k].restart();
          fleets[k].estimate(units, tolls, values);
        });
    Arrays.fill(gradient, 0);
    for (int x = 0; x < model.states; x++) {
      for (int u = 0; u < model.actions; u++) {
        seen[u][x] *= 0.9;
        for (GradientEstimator fleet : fleets) {
          gradient[sharedRow[x] + u] += fleet.gradient[x * model.actions + u];
          seen[u][x] += fleet.counts[x * model.actions + u];
        }
      }
    }
    round++;
    step(RATE * share);
    normalize();
  }

  /** Evaluates a lone robot that chooses as the rehearsed robots have, waits included. */
  private void revalue() {
    double[][] chosen = model.table();
    double[] visits = new double[model.states];
    for (int x = 0; x < model.states; x++) {
      double sum = 0;
      for (int u = 0; u < model.actions; u++) sum += seen[u][x] + law[u][x];
      for (int u = 0; sum > 0 && u < model.actions; u++)
        chosen[u][x] = (seen[u][x] + law[u][x]) / sum;
      for (double[] ofAction : seen) visits[x] += ofAction[x];
    }
    double[] gains = model.expect(chosen, model.gain);
    CellLoads loads = new CellLoads(model, errands, seen);
    Arrays.setAll(tolls, x -> CROSSING_TOLL * loads.crossing(x));
    // A step with its mean toll is worth the mean gain, so tolls never make parking pay.
    double[] meanGains = model.classMeans(visits, gains);
    double[] meanTolls = model.classMeans(visits, tolls);
    Arrays.setAll(tolls, x -> tolls[x] * Math.max(0, meanGains[x]) / (1 + meanTolls[x]));
    Vectors.combine(gains, -1, tolls, gains);
    values = robot.evaluate(chosen).value(gains);
  }

  private void step(double rate) {
    double biasCorrection = 1 - Math.pow(SQUARE_DECAY, round);
    for (int i = 0; i < gradient.length; i++) {
      mean[i] = MEAN_DECAY * mean[i] + (1 - MEAN_DECAY) * gradient[i];
      square[i] = SQUARE_DECAY * square[i] + (1 - SQUARE_DECAY) * gradient[i] * gradient[i];
      gradient[i] = rate * mean[i] / (Math.sqrt(square[i] / biasCorrection) + 1e-3);
    }
    for (int u = 0; u < model.actions; u++) {
      for (int x = 0; x < model.states; x++) logs[u][x] += gradient[sharedRow[x] + u];
    }
  }

  /**
   * Keeps every allowed action possible. Robots that face each other could otherwise wait, or turn
   * to and fro, for ever, unless a slip happened to part them.
   */
  private void raiseToFloors(int x, double[] row) {
    double inPlace = Double.NEGATIVE_INFINITY;
    for (int u = 0; u < row.length; u++) {
      if (model.targetCell(x, u) == model.cellOf(x)) inPlace = Math.max(inPlace, row[u]);
    }
    double gap = model.classOf(x).map.posesPerCell() == 1 ? MOVING_GAP : TURNING_GAP;
    double least = Math.max(LEAST_LOG, inPlace - gap);
    for (int u = 0; u < row.length; u++) {
      if (model.allows(x, u)) row[u] = Math.max(row[u], u == BlockedMoves.STAY ? LEAST_LOG : least);
    }
  }

  private void normalize() {
    double[] row = new double[model.actions];
    for (int x = 0; x < model.states; x++) {
      double top = Double.NEGATIVE_INFINITY;
      for (int u = 0; u < row.length; u++) top = Math.max(top, logs[u][x]);
      if (top == Double.NEGATIVE_INFINITY) continue;
      for (int u = 0; u < row.length; u++) row[u] = logs[u][x] - top;
      raiseToFloors(x, row);
      for (int u = 0; u < row.length; u++) logs[u][x] = row[u];
      LogWeights.normalize(row, row);
      for (int u = 0; u < row.length; u++) law[u][x] = row[u];
    }
  }
}
