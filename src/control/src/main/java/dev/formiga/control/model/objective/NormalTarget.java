package dev.formiga.control.model.objective;

import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.ejml.dense.row.MatrixFeatures_DDRM;
import org.ejml.simple.SimpleMatrix;

/**
 * A density's target for agents with continuous states: a normal over some of their variables. It
 * measures a state as z = L⁻¹(x − mean), where L·Lᵀ is the target's covariance, so that the target
 * itself is a standard normal. Threads may share it.
 *
 * <p>Its statistic is the mean of z, the mean of z·zᵀ, and then the share of agents in each of some
 * cells, which are equally likely under the target.
 */
public final class NormalTarget {
  /** The cells along each variable, for a target over one, two, three and four of them. */
  private static final int[] CELLS_ALONG = {16, 6, 4, 3};

  /** A target over more has two cells along each of its first so many variables. */
  private static final int MOST_HALVED = 8;

  private final List<Space> spaces;

  /** By class: the position of each of the target's variables in the state. */
  private final int[][] positions;

  private final PerStep<Whitening> byMove;
  private final int dimension;
  private final int divided;

  /** The values of an entry of z at which one cell ends and the next begins. */
  private final double[] edges;

  private record Whitening(SimpleMatrix mean, SimpleMatrix inverseRoot) {}

  /** Takes the names of the variables, and their normal at each step from 1 on. */
  NormalTarget(List<String> names, PerStep<MultivariateNormal> wanted, Population population) {
    dimension = names.size();
    spaces = population.classes().stream().map(each -> each.plant().states()).toList();
    positions =
        spaces.stream()
            .map(space -> names.stream().mapToInt(space.variables()::indexOf).toArray())
            .toArray(int[][]::new);
    byMove =
        new PerStep<>(
            wanted.varies(),
            move -> {
              MultivariateNormal normal = wanted.at(move + 1);
              return new Whitening(
                  normal.mean(), MultivariateNormal.root(normal.covariance()).invert());
            });
    int along = dimension <= CELLS_ALONG.length ? CELLS_ALONG[dimension - 1] : 2;
    divided = Math.min(dimension, MOST_HALVED);
    edges =
        IntStream.range(1, along)
            .mapToDouble(
                k -> NormalDistribution.of(0, 1).inverseCumulativeProbability((double) k / along))
            .toArray();
  }

  /** The number of numbers in its statistic. */
  public int size() {
    return firstCell() + cells();
  }

  private int firstCell() {
    return dimension * (1 + dimension);
  }

  private int cells() {
    return (int) Math.pow(edges.length + 1, divided);
  }

  /** The derivatives of z by a class's state, at the end of a move. */
  public SimpleMatrix slopes(int agentClass, int move) {
    SimpleMatrix slopes = new SimpleMatrix(dimension, spaces.get(agentClass).dimension());
    for (int j = 0; j < dimension; j++)
      slopes.insertIntoThis(0, positions[agentClass][j], byMove.at(move).inverseRoot.getColumn(j));
    return slopes;
  }

  /** Writes the z of a class's state at the end of a move. */
  public void whiten(int agentClass, int move, double[] state, double[] z) {
    Whitening target = byMove.at(move);
    Arrays.fill(z, 0);
    for (int j = 0; j < dimension; j++) {
      int v = positions[agentClass][j];
      double gap = spaces.get(agentClass).difference(v, state[v], target.mean.get(j));
      for (int i = j; i < dimension; i++) z[i] += target.inverseRoot.get(i, j) * gap;
    }
  }

  /** Adds some agents of a class to the statistic, each as a share of the fleet. */
  public void observe(int agentClass, int move, Points agents, double share, double[] sum) {
    double[] state = new double[agents.state.length];
    double[] z = new double[dimension];
    for (int item = 0; item < agents.count(); item++) {
      agents.get(item, state);
      whiten(agentClass, move, state, z);
      int cell = 0;
      for (int i = 0; i < dimension; i++) {
        sum[i] += share * z[i];
        for (int j = 0; j < dimension; j++) sum[dimension * (1 + i) + j] += share * z[i] * z[j];
        int found = Arrays.binarySearch(edges, z[i]);
        if (i < divided) cell = cell * (edges.length + 1) + (found < 0 ? -found - 1 : found);
      }
      sum[firstCell() + cell] += share;
    }
  }

  /** The share of agents that would have to move for every cell to have its part. */
  double totalVariation(double[] statistic) {
    double overlap = 0;
    for (int i = firstCell(); i < size(); i++) overlap += Math.min(statistic[i], 1.0 / cells());
    return Math.max(0, 1 - overlap);
  }

  /** The {@link #divergence(MultivariateNormal)} of the normal that has a statistic's moments. */
  double divergence(double[] statistic) {
    SimpleMatrix mean = new SimpleMatrix(Arrays.copyOf(statistic, dimension));
    SimpleMatrix products =
        new SimpleMatrix(
            dimension, dimension, true, Arrays.copyOfRange(statistic, dimension, firstCell()));
    return divergence(new MultivariateNormal(mean, products.minus(mean.mult(mean.transpose()))));
  }

  /**
   * The divergence of a normal z from the target. It is +∞ if z has no spread in some direction.
   */
  public static double divergence(MultivariateNormal z) {
    SimpleMatrix covariance = z.covariance();
    if (covariance.hasUncountable()
        || !MatrixFeatures_DDRM.isPositiveDefinite(covariance.getDDRM()))
      return Double.POSITIVE_INFINITY;
    double squares = covariance.trace() + z.mean().dot(z.mean());
    return (squares - covariance.getNumRows() - MultivariateNormal.logDet(covariance)) / 2;
  }
}
