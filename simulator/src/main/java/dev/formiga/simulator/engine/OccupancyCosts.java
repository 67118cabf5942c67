package dev.formiga.simulator.engine;

import dev.formiga.simulator.metrics.Occupancy;
import java.util.Arrays;

/**
 * How many identical agents are in each state, with the mean and variance of their paths' costs.
 * Agents in one state are alike from then on, so it is enough to carry their mean cost so far,
 * m(x), measured from the fleet's. A flow of n agents from x, at a cost c each, adds
 *
 * <pre>
 * n·(2·m(x)·c + c²) to Σ cost², and n·(m(x) + c) to the sum at x'
 * </pre>
 */
final class OccupancyCosts {
  Occupancy occupancy;
  private Occupancy next;
  private final double agents;
  private double[] carried = new double[0];
  private double[] arriving = new double[0];
  private double mean;
  private double squares;
  private double stepSum;

  OccupancyCosts(int states, int[] counts, int agents) {
    this.agents = agents;
    occupancy = new Occupancy(states);
    next = new Occupancy(states);
    for (int x = 0; x < states; x++) {
      if (counts[x] > 0) occupancy.add(x, counts[x]);
    }
    carried = new double[occupancy.size];
  }

  /** Sums the costs of some of a step's flows. Threads may weigh different flows at once. */
  void weigh(Flows flows) {
    double sum = 0;
    double more = 0;
    for (int i = 0; i < flows.size; i++) {
      double count = flows.counts[i];
      double before = carried[flows.from[i]];
      double cost = flows.means[i];
      flows.arriving[i] = count * (before + cost);
      sum += count * cost;
      more += count * (2 * before * cost + flows.squares[i]);
    }
    flows.costSum = sum;
    flows.squareSum = more;
  }

  /** Adds some of a step's flows, once they have been weighed. */
  void add(Flows flows) {
    if (arriving.length < next.size + flows.size)
      arriving = Arrays.copyOf(arriving, next.size + 2 * flows.size);
    for (int i = 0; i < flows.size; i++)
      arriving[next.add(flows.to[i], flows.counts[i])] += flows.arriving[i];
    stepSum += flows.costSum;
    squares += flows.squareSum;
  }

  /** Ends the step whose flows have all been entered. */
  void endStep() {
    double rise = stepSum / agents;
    mean += rise;
    squares -= agents * rise * rise;
    stepSum = 0;
    Occupancy emptied = occupancy;
    occupancy = next;
    next = emptied;
    next.clear();
    if (carried.length < occupancy.size) carried = new double[2 * occupancy.size];
    for (int i = 0; i < occupancy.size; i++) carried[i] = arriving[i] / occupancy.counts[i] - rise;
    Arrays.fill(arriving, 0, occupancy.size, 0);
  }

  /**
   * Leaves so many agents at each position. The others' paths end here, with the costs that they
   * have.
   */
  void keep(int[] counts) {
    int[] states = Arrays.copyOf(occupancy.states, occupancy.size);
    occupancy.clear();
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] > 0) carried[occupancy.add(states[i], counts[i])] = carried[i];
    }
  }

  /** The mean cost of a path, which is +∞ once any path has done what the ideals forbid. */
  double meanCost() {
    return Double.isFinite(mean) ? mean : Double.POSITIVE_INFINITY;
  }

  double costVariance() {
    return agents < 2 ? Double.NaN : Math.max(0, squares) / (agents - 1);
  }
}
