package dev.formiga.control.solve.moments;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.density.MultivariateNormal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.simple.SimpleMatrix;

/**
 * Weighted points that stand for a standard normal vector.
 *
 * @param points as [dimension][node]
 * @param weights they sum to 1
 */
@SuppressWarnings("ArrayRecordComponent") // Nodes are never compared.
record NormalNodes(double[][] points, double[] weights) {
  /** A line of nodes reaches so many stds to each side, with at least so many nodes in each. */
  private static final double LINE_REACH = 7;

  private static final double NODES_PER_STD = 16;

  /** A lattice reaches so many stds from the origin. */
  private static final double LATTICE_REACH = 5.5;

  /** The spacing of a lattice in two, three and four dimensions. */
  private static final double[] SPACINGS = {0.35, 0.8, 1.25};

  /** An angle that puts no two nodes of a lattice on a line along an axis. */
  private static final double TURN = 0.5536;

  private static final int RANDOM_PAIRS = 512;

  /**
   * Nodes for one variable. They stand at fixed values of that variable, and only their weights
   * follow its mean and std. So even the chance of a condition is a smooth function of those two.
   */
  static NormalNodes onLine(double mean, double std) {
    double spacing = Math.scalb(1.0, Math.getExponent(std / NODES_PER_STD));
    double step = spacing / std;
    // A threshold at a round number then lies halfway between two nodes.
    double first = ((Math.floor((mean - LINE_REACH * std) / spacing) + 0.5) * spacing - mean) / std;
    double[] points = new double[(int) (2 * LINE_REACH / step) + 2];
    double[] weights = new double[points.length];
    double weight = 1;
    double ratio = Math.exp(-first * step - step * step / 2);
    double fall = Math.exp(-step * step);
    for (int i = 0; i < points.length; i++, weight *= ratio, ratio *= fall) {
      points[i] = first + i * step;
      weights[i] = weight;
    }
    Vectors.normalize(weights);
    return new NormalNodes(new double[][] {points}, weights);
  }

  /** Nodes in two or more dimensions, whose mean and covariance are exact. */
  static NormalNodes of(int dimension) {
    boolean isLattice = dimension - 2 < SPACINGS.length;
    List<double[]> nodes = isLattice ? lattice(dimension) : random(dimension);
    double[] weights =
        nodes.stream().mapToDouble(z -> isLattice ? Math.exp(-Vectors.dot(z, z) / 2) : 1).toArray();
    Vectors.normalize(weights);

    SimpleMatrix points = new SimpleMatrix(nodes.toArray(double[][]::new)).transpose();
    SimpleMatrix weighted = points.copy();
    CommonOps_DDRM.multCols(weighted.getDDRM(), weights);
    SimpleMatrix root = MultivariateNormal.root(weighted.mult(points.transpose()));
    return new NormalNodes(root.solve(points).toArray2(), weights);
  }

  private static List<double[]> lattice(int dimension) {
    double spacing = SPACINGS[dimension - 2];
    int half = (int) (LATTICE_REACH / spacing);
    int side = 2 * half + 1;
    List<double[]> nodes = new ArrayList<>();
    for (int index = 0; index < Math.pow(side, dimension); index++) {
      double[] z = new double[dimension];
      for (int j = 0, rest = index; j < dimension; j++, rest /= side)
        z[j] = (rest % side - half) * spacing;
      if (Vectors.norm(z) > LATTICE_REACH) continue;
      for (int j = 1; j < dimension; j++) {
        double turned = Math.cos(TURN) * z[0] - Math.sin(TURN) * z[j];
        z[j] = Math.sin(TURN) * z[0] + Math.cos(TURN) * z[j];
        z[0] = turned;
      }
      nodes.add(z);
    }
    return nodes;
  }

  private static List<double[]> random(int dimension) {
    Noise noise = new Noise(0, dimension);
    List<double[]> nodes = new ArrayList<>();
    for (int pair = 0; pair < Math.max(RANDOM_PAIRS, 8 * dimension); pair++) {
      double[] z = new double[dimension];
      noise.normals(z, dimension);
      nodes.add(z);
      nodes.add(Arrays.stream(z).map(value -> -value).toArray());
    }
    return nodes;
  }
}
