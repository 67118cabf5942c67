package dev.formiga.control.solve.traffic;

import dev.formiga.control.dynamics.Noise;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds one-way lanes by fictitious play. In each round, the mean flow of the earlier rounds sets
 * tolls, and a lone robot improves its law under them. A toll is a cost in nats. The tolls also
 * have a random part, which fades from round to round but decides where each lane runs. Threads may
 * share one.
 */
final class Lanes {
  /**
   * What a robot pays for the others.
   *
   * @param crowding the toll for each robot that is expected in its cell
   * @param capacity the toll in a cell that is taken half of the time, which is when a lane carries
   *     most. It grows with the cube of the occupancy
   * @param oncoming the toll for each robot a step that comes the other way
   * @param oneWay the toll on a link all of whose flow comes the other way, however little it is
   * @param crossing the toll for each robot in its cell that is on another errand
   * @param nearby the same for the cells near it, which joins lanes into broad bands
   * @param workMargin by how much a step of work beats a step of parking, which would avoid tolls
   * @param keepsToOneSide whether the {@link FirstTolls} are those for aisles
   */
  record Tolls(
      double crowding,
      double capacity,
      double oncoming,
      double oneWay,
      double crossing,
      double nearby,
      double workMargin,
      boolean keepsToOneSide) {}

  /** The effort of the first round. It falls to 1 by the middle round. */
  private static final double FIRST_EFFORT = 3.3;

  /** The robots a step on a link below which it has no direction yet. */
  private static final double FAINT_FLOW = 1e-3;

  // For robots that keep strictly to one side: the factor on the first tolls, the rounds of policy
  // iteration, and the margin of work over parking.
  private static final double STRICT_FACTOR = 3;
  private static final int STRICT_ROUNDS = 15;
  private static final double STRICT_WORK_MARGIN = 0.7;

  /** In all the rounds together, multipliers move as far as in so many of policy gradient. */
  private static final double PRICE_SPEED = 100;

  private final TrafficModel model;
  private final Errands errands;
  private final double[][] loneLaw;

  /** By state: the least mean gain by which a gain's worth is set. It keeps that worth finite. */
  private final double[] leastGains;

  /**
   * The link between cells that an action takes from a pose, as [u][pose], or −1 if it keeps the
   * cell. The two directions of a link differ in the lowest bit.
   */
  private final int[][] links;

  private final int linkCount;

  /** Takes the best law of a lone robot, and its {@link LoneRobot.Evaluation#meanGains}. */
  Lanes(TrafficModel model, Errands errands, double[][] loneLaw, double[] loneGains) {
    this.model = model;
    this.errands = errands;
    this.loneLaw = loneLaw;
    leastGains = new double[model.states];
    Arrays.setAll(
        leastGains, x -> Math.max(loneGains[x] / 8, 0.01 * model.gainScale(x) / model.diameter));
    links = new int[model.actions][model.poses];
    Map<Long, Integer> numbers = new HashMap<>();
    for (int x = 0; x < model.states; x++) {
      for (int u = 0; model.isFirstOfPose(x) && u < model.actions; u++) {
        long from = model.cellOf(x);
        long to = model.targetCell(x, u);
        long ends = Math.min(from, to) * model.poses + Math.max(from, to);
        links[u][model.poseOf(x)] =
            from == to
                ? -1
                : 2 * numbers.computeIfAbsent(ends, unused -> numbers.size()) + (from < to ? 0 : 1);
      }
    }
    linkCount = 2 * numbers.size();
  }

  /**
   * Plays some rounds, and returns the mean q(x,u) of the last few.
   *
   * @param prices any that robots pay beside the tolls. They follow the mean flow
   */
  double[][] play(int rounds, Tolls rates, Noise noise, @Nullable TermPrices prices) {
    LoneRobot robot = new LoneRobot(model);
    double[][] random =
        rates.keepsToOneSide()
            ? FirstTolls.keepingToOneSide(model, noise)
            : FirstTolls.inWaves(model, errands, noise);
    double[][] tolls = random;
    double[][] flow = model.table();
    double[][] meanQ = model.table();
    LoneRobot.Evaluation now = robot.evaluate(loneLaw);
    for (int round = 0; round < rounds; round++) {
      double progress = (double) round / rounds;
      double effort = Math.max(1, FIRST_EFFORT - 2 * (FIRST_EFFORT - 1) * progress);
      double[][] q = actionValues(robot, now, tolls, effort, rates.workMargin(), prices);
      now = robot.evaluate(robot.tilt(q, effort));
      double[] spread = now.spread();
      double weight = Math.max(2.0 / (round + 2), 2.5 / rounds);
      for (int u = 0; u < model.actions; u++) {
        for (int x = 0; x < model.states; x++) {
          meanQ[u][x] += Math.max(weight, 0.1) * (q[u][x] - meanQ[u][x]);
          flow[u][x] += weight * (model.robots * spread[x] * now.law[u][x] - flow[u][x]);
        }
      }
      if (prices != null) prices.follow(shares(flow), PRICE_SPEED / rounds);
      tolls = tolls(flow, rates, random, Math.exp(-8 * progress));
    }
    return meanQ;
  }

  /**
   * The q(x,u) of robots that keep to one side everywhere, whatever the flow. That wastes an open
   * floor, but in corridors that are two cells wide it leaves no place at which lanes meet.
   */
  double[][] strictlyToOneSide(Noise noise) {
    LoneRobot robot = new LoneRobot(model);
    double[][] tolls = FirstTolls.keepingToOneSide(model, noise);
    for (double[] ofAction : tolls) Arrays.setAll(ofAction, x -> STRICT_FACTOR * ofAction[x]);
    double[][] law = loneLaw;
    double[][] q = tolls;
    for (int round = 0; round < STRICT_ROUNDS; round++) {
      LoneRobot.Evaluation now = robot.evaluate(law);
      q = actionValues(robot, now, tolls, 1, STRICT_WORK_MARGIN, null);
      law = robot.tilt(q, 1);
    }
    return q;
  }

  /**
   * The q(x,u) under some tolls, where a gain is worth enough that work beats parking by a margin.
   */
  private double[][] actionValues(
      LoneRobot robot,
      LoneRobot.Evaluation now,
      double[][] tolls,
      double effort,
      double workMargin,
      @Nullable TermPrices prices) {
    double[] paid = robot.paid(now.law, tolls, effort);
    double[] meanPaid = model.classMeans(now.spread(), paid);
    double[] gains = now.meanGains();
    double[] worth = new double[model.states];
    Arrays.setAll(worth, x -> (workMargin + meanPaid[x]) / Math.max(leastGains[x], gains[x]));
    if (prices == null) return robot.actionValues(now, paid, tolls, worth);
    double[][] withCharge = model.table();
    for (int u = 0; u < model.actions; u++) {
      for (int x = 0; x < model.states; x++)
        withCharge[u][x] = tolls[u][x] + worth[x] * prices.charge()[u][x] / model.unit;
    }
    return robot.actionValues(now, robot.paid(now.law, withCharge, effort), withCharge, worth);
  }

  private double[][] shares(double[][] flow) {
    return Arrays.stream(flow)
        .map(ofAction -> Arrays.stream(ofAction).map(robots -> robots / model.robots).toArray())
        .toArray(double[][]::new);
  }

  private double[][] tolls(double[][] flow, Tolls rates, double[][] random, double randomWeight) {
    double[] onLink = new double[linkCount];
    for (int u = 0; u < model.actions; u++) {
      for (int x = 0; x < model.states; x++) {
        int link = links[u][model.poseOf(x)];
        if (link >= 0) onLink[link] += flow[u][x];
      }
    }
    CellLoads loads = new CellLoads(model, errands, flow);
    double[] nearby = loads.crossingNearby();
    double[][] tolls = model.table();
    for (int x = 0; x < model.states; x++) {
      double load = 2 * Math.min(1, loads.robots(x));
      double ofCell =
          rates.crowding() * loads.robots(x)
              + rates.capacity() * load * load * load
              + rates.crossing() * loads.crossing(x)
              + rates.nearby() * nearby[x];
      for (int u = 0; u < model.actions; u++) {
        int link = links[u][model.poseOf(x)];
        tolls[u][x] = ofCell + randomWeight * random[u][x];
        if (link < 0) continue;
        double oncoming = onLink[link ^ 1];
        double share = oncoming / (oncoming + onLink[link] + FAINT_FLOW);
        tolls[u][x] += rates.oncoming() * oncoming + rates.oneWay() * share;
      }
    }
    return tolls;
  }
}
