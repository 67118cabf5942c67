package dev.formiga.control.solve.moments;

import dev.formiga.control.internal.numerics.Vectors;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.simple.SimpleMatrix;

/**
 * One move of the classes with continuous states, taken as linear in a small change x of their mean
 * states and in the tilt ζ. The vector x lists the variables of each class in turn. Threads may
 * share it.
 *
 * <pre>
 * change of the next mean states = F·x + g·ζ
 * change of the mean output      = c·x + e·ζ
 * </pre>
 */
public final class MeanResponse {
  private final DMatrixRMaj f;
  private final double[] g;
  private final double[] c;
  private final double e;

  /** The change of the mean output under a tilt that shifts some class's draws by one std. */
  public final double outputPerStd;

  /** The std of the fleet's mean output about its expected value. */
  public final double scatter;

  /**
   * Takes each class's motion, and its output's slopes.
   *
   * @param shifts what a tilt of 1 adds to the mean of each class's draws
   */
  MeanResponse(
      Fleet fleet,
      List<ClassMotion> motions,
      List<OutputSlopes> slopes,
      List<SimpleMatrix> shifts) {
    int size = fleet.agents.stream().mapToInt(agent -> agent.variables.n()).sum();
    f = new DMatrixRMaj(size, size);
    g = new double[size];
    c = new double[size];
    double effect = 0;
    double variance = 0;
    for (int k = 0, first = 0; k < motions.size(); k++) {
      ClassMotion motion = motions.get(k);
      SimpleMatrix byPair = motion.pairs().withChances(motion.jacobian());
      int n = byPair.getNumRows();
      CommonOps_DDRM.insert(byPair.mult(motion.draw().lift()).getDDRM(), f, first, first);
      SimpleMatrix byTilt = byPair.cols(n, SimpleMatrix.END).mult(shifts.get(k));
      for (int v = 0; v < n; v++) {
        g[first + v] = byTilt.get(v);
        c[first + v] = fleet.shares[k] * slopes.get(k).byState.get(v);
      }
      effect += fleet.shares[k] * shifts.get(k).dot(slopes.get(k).byDraw);
      variance += fleet.shares[k] * slopes.get(k).variance;
      first += n;
    }
    e = effect;
    outputPerStd = e > 0 ? e / stdsPerTilt(motions, shifts) : 0;
    scatter = Math.sqrt(variance / fleet.size());
  }

  /** The most of their own stds by which a tilt of 1 shifts any class's draws. */
  static double stdsPerTilt(List<ClassMotion> motions, List<SimpleMatrix> shifts) {
    double most = 0;
    for (int k = 0; k < motions.size(); k++) {
      SimpleMatrix shift = shifts.get(k);
      most = Math.max(most, shift.dot(motions.get(k).draw().covariance().solve(shift)));
    }
    return Math.sqrt(most);
  }

  /** The length of x. */
  public int size() {
    return g.length;
  }

  /** The change of the mean output with no tilt. */
  public double output(double[] x) {
    return Vectors.dot(c, x);
  }

  /** The change of the next mean states. */
  public double[] next(double[] x, double zeta) {
    DMatrixRMaj next = new DMatrixRMaj(x.length, 1);
    CommonOps_DDRM.mult(f, DMatrixRMaj.wrap(x.length, 1, x), next);
    Vectors.combine(next.data, zeta, g, next.data);
    return next.data;
  }

  /** The same under the tilt that keeps x out of the output, if a tilt can. */
  public double[] nextHoldingOutput(double[] x) {
    return next(x, e > 0 ? -output(x) / e : 0);
  }
}
