package dev.formiga.control.solve.traffic;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.MapMoves;
import dev.formiga.runtime.space.CellSpace;
import java.util.HashMap;
import java.util.Map;

/**
 * Finds one-way lanes by fictitious play. In each round a lone robot answers the tolls that the
 * earlier rounds' mean flow sets. Tolls are in units of the last rounds' effort, and a random part
 * that fades decides where each lane runs. Threads may share one.
 */
final class Lanes {
  /**
   * What a robot pays for the others.
   *
   * @param crowding the toll for each robot that is expected in its cell
   * @param capacity the toll in a cell that is taken half of the time, which is when a lane carries
   *     most. It grows with the cube of the occupancy
   * @param oncoming the toll for each robot a step that comes the other way
   * @param crossing the toll for each robot in its cell that is on another errand
   * @param nearby the same for the cells near it, which joins lanes into broad bands
   * @param workMargin by how much a step of work beats a step of parking, which would avoid tolls
   */
  record Tolls(
      double crowding,
      double capacity,
      double oncoming,
      double crossing,
      double nearby,
      double workMargin) {}

  /** The effort of the first round. It falls to 1 by the middle round. */
  private static final double FIRST_EFFORT = 3.3;

  /** The random waves across the map that draw each errand to a side of it. */
  private static final int WAVES = 3;

  private final TrafficModel model;
  private final Errands errands;
  private final double[][] loneLaw;

  /** The least mean gain by which the gain's worth is set. It keeps that worth finite. */
  private final double leastGain;

  /**
   * The link between cells that an action takes from a pose, as [u][pose], or −1 if it keeps the
   * cell. The two directions of a link differ in the lowest bit.
   */
  private final int[][] links;

  private final int linkCount;

  /** Takes the best law of a lone robot, and its mean gain. */
  Lanes(TrafficModel model, Errands errands, double[][] loneLaw, double loneGain) {
    this.model = model;
    this.errands = errands;
    this.loneLaw = loneLaw;
    leastGain = Math.max(loneGain / 8, 0.01 / model.diameter);
    MapMoves map = model.map;
    links = new int[model.actions][map.poses()];
    Map<Long, Integer> numbers = new HashMap<>();
    for (int pose = 0; pose < map.poses(); pose++) {
      for (int u = 0; u < model.actions; u++) {
        long from = pose / map.posesPerCell();
        long to = map.target(pose, u) / map.posesPerCell();
        long ends = Math.min(from, to) * map.poses() + Math.max(from, to);
        links[u][pose] =
            from == to
                ? -1
                : 2 * numbers.computeIfAbsent(ends, unused -> numbers.size()) + (from < to ? 0 : 1);
      }
    }
    linkCount = 2 * numbers.size();
  }

  /** Plays some rounds, and returns the mean q(x,u) of the last few. */
  double[][] play(int rounds, Tolls rates, Noise noise) {
    LoneRobot robot = new LoneRobot(model);
    double[][] random = randomTolls(noise);
    double[][] tolls = random;
    double[][] flow = model.table();
    double[][] meanQ = model.table();
    LoneRobot.Evaluation now = robot.evaluate(loneLaw);
    double[] spread = now.spread();
    for (int round = 0; round < rounds; round++) {
      double progress = (double) round / rounds;
      double effort = Math.max(1, FIRST_EFFORT - 2 * (FIRST_EFFORT - 1) * progress);
      double[] paid = robot.paid(now.law, tolls, effort);
      double worth =
          (rates.workMargin() + Vectors.dot(spread, paid))
              / Math.max(leastGain, robot.meanGain(now.law, spread));
      double[][] q = robot.actionValues(now, paid, tolls, worth);
      now = robot.evaluate(robot.tilt(q, effort));
      spread = now.spread();
      double weight = Math.max(2.0 / (round + 2), 2.5 / rounds);
      for (int u = 0; u < model.actions; u++) {
        for (int x = 0; x < model.states; x++) {
          meanQ[u][x] += Math.max(weight, 0.1) * (q[u][x] - meanQ[u][x]);
          flow[u][x] += weight * (model.robots * spread[x] * now.law[u][x] - flow[u][x]);
        }
      }
      tolls = tolls(flow, rates, random, Math.exp(-8 * progress));
    }
    return meanQ;
  }

  private double[][] randomTolls(Noise noise) {
    double[] ofState = new double[model.states];
    for (int errand = 0; errand < errands.count(); errand++) {
      for (int wave = 0; wave < WAVES; wave++) addWave(errand, noise, ofState);
    }
    double[][] tolls = model.table();
    int perPose = model.map.statesPerPose();
    for (int u = 0; u < model.actions; u++) {
      double ofMove = 0;
      for (int x = 0; x < model.states; x++) {
        if (x % perPose == 0) ofMove = u == BlockedMoves.STAY ? 1 : noise.nextDouble();
        tolls[u][x] = ofState[x] + ofMove / 10;
      }
    }
    return tolls;
  }

  /** Adds a wave about as long as the map, in a random direction, to the states of an errand. */
  private void addWave(int errand, Noise noise, double[] tolls) {
    CellSpace cells = model.cells;
    double perRow = 2 * Math.PI * noise.nextGaussian() / cells.rows();
    double perColumn = 2 * Math.PI * noise.nextGaussian() / cells.columns();
    double phase = 2 * Math.PI * noise.nextDouble();
    for (int x = 0; x < tolls.length; x++) {
      if (errands.of(x) != errand) continue;
      int cell = cells.cell(model.cellOf(x));
      int row = cell / cells.columns();
      double angle = phase + perRow * row + perColumn * (cell % cells.columns());
      tolls[x] += (1 + Math.sin(angle)) / (2 * WAVES);
    }
  }

  private double[][] tolls(double[][] flow, Tolls rates, double[][] random, double randomWeight) {
    int perPose = model.map.statesPerPose();
    double[] onLink = new double[linkCount];
    for (int u = 0; u < model.actions; u++) {
      for (int x = 0; x < model.states; x++) {
        int link = links[u][x / perPose];
        if (link >= 0) onLink[link] += flow[u][x];
      }
    }
    Occupancy occupancy = new Occupancy(model, errands, flow);
    double[] nearby = occupancy.crossingNearby();
    double[][] tolls = model.table();
    for (int x = 0; x < model.states; x++) {
      double load = 2 * Math.min(1, occupancy.robots(x));
      double ofCell =
          rates.crowding() * occupancy.robots(x)
              + rates.capacity() * load * load * load
              + rates.crossing() * occupancy.crossing(x)
              + rates.nearby() * nearby[x];
      for (int u = 0; u < model.actions; u++) {
        int link = links[u][x / perPose];
        double oncoming = link < 0 ? 0 : onLink[link ^ 1];
        tolls[u][x] = ofCell + rates.oncoming() * oncoming + randomWeight * random[u][x];
      }
    }
    return tolls;
  }
}
