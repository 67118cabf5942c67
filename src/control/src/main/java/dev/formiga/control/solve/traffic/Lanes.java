package dev.formiga.control.solve.traffic;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.MapMoves;
import java.util.HashMap;
import java.util.Map;

/**
 * Finds one-way lanes by fictitious play. In each round a lone robot answers the tolls that the
 * earlier rounds' mean flow sets. Tolls are in steps, and a random part that fades decides which
 * way each lane runs. Threads may share one.
 */
final class Lanes {
  /** The toll for each robot a step that comes the other way. */
  private static final double ONCOMING = 30;

  /** The toll for each robot that is expected in a cell on another errand. */
  private static final double CROSSING = 120;

  /**
   * The steps by which a step of work beats a step of parking. Robots would park to avoid tolls.
   */
  private static final double WORK_MARGIN = 4;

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

  /** Plays some rounds, and returns the mean q(x,u) of the last few.
   *
   * @param crowding the toll for each robot that is expected in a cell
   */
  double[][] play(int rounds, double crowding, Noise noise) {
    LoneRobot robot = new LoneRobot(model);
    double[][] random = randomTolls(noise);
    double[][] tolls = random;
    double[][] flow = model.table();
    double[][] meanQ = model.table();
    LoneRobot.Evaluation now = robot.evaluate(loneLaw);
    double[] spread = now.spread();
    for (int round = 0; round < rounds; round++) {
      double progress = (double) round / rounds;
      double effort = Math.max(0.6, 2 - 2.8 * progress);
      double[] paid = robot.paid(now.law, tolls, effort);
      double worth =
          (WORK_MARGIN + Vectors.dot(spread, paid))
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
      tolls = tolls(flow, crowding, random, Math.exp(-8 * progress));
    }
    return meanQ;
  }

  private double[][] randomTolls(Noise noise) {
    double[][] tolls = model.table();
    int perPose = model.map.statesPerPose();
    for (int u = 0; u < model.actions; u++) {
      for (int x = 0; x < model.states; x++) {
        if (x % perPose > 0) tolls[u][x] = tolls[u][x - 1];
        else tolls[u][x] = u == BlockedMoves.STAY ? 0.5 : noise.nextDouble() / 2;
      }
    }
    return tolls;
  }

  private double[][] tolls(double[][] flow, double crowding, double[][] random, double randomWeight) {
    int perPose = model.map.statesPerPose();
    double[] onLink = new double[linkCount];
    double[] inCell = new double[model.cells.cellCount()];
    double[][] onErrand = new double[errands.count()][inCell.length];
    for (int x = 0; x < model.states; x++) {
      double present = 0;
      for (int u = 0; u < model.actions; u++) {
        present += flow[u][x];
        int link = links[u][x / perPose];
        if (link >= 0) onLink[link] += flow[u][x];
      }
      inCell[model.cellOf(x)] += present;
      onErrand[errands.of(x)][model.cellOf(x)] += present;
    }
    double[][] tolls = model.table();
    for (int x = 0; x < model.states; x++) {
      int cell = model.cellOf(x);
      double ofCell =
          crowding * inCell[cell] + CROSSING * (inCell[cell] - onErrand[errands.of(x)][cell]);
      for (int u = 0; u < model.actions; u++) {
        int link = links[u][x / perPose];
        double oncoming = link < 0 ? 0 : onLink[link ^ 1];
        tolls[u][x] = ofCell + ONCOMING * oncoming + randomWeight * random[u][x];
      }
    }
    return tolls;
  }
}
