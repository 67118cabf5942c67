package dev.formiga.control.solve.moments;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.MatrixFeatures_DDRM;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.EigenDecomposition_F64;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;

/**
 * Newton's step for the means of a plan's draws, with its gains and covariances left as they are. A
 * penalty ties the classes together only within one step, so a Riccati recursion finds the step.
 * Its state is the means of all classes, one after another, and its action is their mean draws.
 */
final class MeanStep {
  /** A curvature that has been made convex gains this share of the draw's own precision. */
  private static final double LEAST_DAMPING = 1e-3;

  private final MomentPlan plan;

  /** Where each class begins in the state and in the action. The last entry is the size. */
  private final int[] firstState;

  private final int[] firstAction;
  private final int n;
  private final int m;

  // By step: the change of the mean draws is d + K·(the change of the mean states).
  private final SimpleMatrix[] changes;
  private final SimpleMatrix[] gains;

  /** The fall in the cost that the whole step promises, or NaN if the cost has no minimum. */
  final double promised;

  /**
   * Finds the step.
   *
   * @param penalties whose curvature the step allows for
   * @param damping the multiple of each draw's own precision that is added to its curvature
   * @param convex whether a cost that curves downwards is taken to curve upwards as much
   */
  MeanStep(
      MomentPlan plan,
      List<LocalCosts> costs,
      List<Penalty> penalties,
      double damping,
      boolean convex) {
    this.plan = plan;
    int classes = plan.fleet.classes();
    firstState = new int[classes + 1];
    firstAction = new int[classes + 1];
    for (int c = 0; c < classes; c++) {
      Variables variables = plan.fleet.agents.get(c).variables;
      firstState[c + 1] = firstState[c] + variables.n();
      firstAction[c + 1] = firstAction[c] + variables.width() - variables.n();
    }
    n = firstState[classes];
    m = firstAction[classes];
    changes = new SimpleMatrix[plan.steps()];
    gains = new SimpleMatrix[plan.steps()];
    promised = recurse(costs, penalties, damping, convex);
  }

  private double recurse(
      List<LocalCosts> costs, List<Penalty> penalties, double damping, boolean convex) {
    double fall = 0;
    SimpleMatrix valueSlope = new SimpleMatrix(n, 1);
    SimpleMatrix value = new SimpleMatrix(n, n);
    for (int t = plan.steps() - 1; t >= 0; t--) {
      SimpleMatrix jacobian = new SimpleMatrix(n, n + m);
      SimpleMatrix slope = new SimpleMatrix(n + m, 1);
      SimpleMatrix curvature = new SimpleMatrix(n + m, n + m);
      for (int c = 0; c < costs.size(); c++) {
        ClassMotion motion = plan.motion(t, c);
        LocalCosts own = costs.get(c);
        double share = plan.fleet.shares[c];
        SimpleMatrix arrival = convex ? convex(own.arrivals[t]) : own.arrivals[t];
        SimpleMatrix departure = convex ? convex(own.departures[t]) : own.departures[t];
        double added = departure.isIdentical(own.departures[t], 0) ? 0 : LEAST_DAMPING;
        if (damping + added > 0) departure = departure.plus(damping + added, precision(c, motion));
        addSquare(c, share, arrival, value);
        addSquare(c, share, departure, curvature);
        addColumn(c, share, departureFromLaw(motion).transpose().mult(own.drawSlopes[t]), slope);
        SimpleMatrix moved = motion.pairs().withChances(motion.jacobian());
        for (int v = 0; v < moved.getNumRows(); v++) {
          for (int j = 0; j < moved.getNumCols(); j++)
            jacobian.set(entry(c, v), entry(c, j), moved.get(v, j));
        }
      }
      for (int k = 0; k < penalties.size(); k++)
        addPenalty(t, k, penalties.get(k), plan.outputs.get(k).namesAction ? curvature : value);

      for (TargetMiss miss : plan.misses(t)) value = value.plus(curvature(miss));

      slope = slope.plus(jacobian.transpose().mult(valueSlope));
      curvature = curvature.plus(Expansion.through(jacobian, value));
      SimpleMatrix inverse = inverse(curvature.extractMatrix(n, n + m, n, n + m));
      if (inverse == null) return Double.NaN;
      SimpleMatrix actionSlope = slope.rows(n, n + m);
      changes[t] = inverse.mult(actionSlope).negative();
      gains[t] = inverse.mult(curvature.extractMatrix(n, n + m, 0, n)).negative();
      fall -= changes[t].dot(actionSlope) / 2;
      SimpleMatrix lift = SimpleMatrix.identity(n).concatRows(gains[t]);
      valueSlope = lift.transpose().mult(slope);
      value = Expansion.through(lift, curvature);
    }
    return fall;
  }

  /** [−K, I], which takes a change of the pair to the part of it that the law does not make. */
  private static SimpleMatrix departureFromLaw(ClassMotion motion) {
    SimpleMatrix gain = motion.draw().gain();
    return gain.negative().concatColumns(SimpleMatrix.identity(gain.getNumRows()));
  }

  private SimpleMatrix precision(int c, ClassMotion motion) {
    return precision(motion, plan.fleet.agents.get(c).scenario.effort());
  }

  /** The curvature by the pair of effort times the divergence of another law from a motion's. */
  static SimpleMatrix precision(ClassMotion motion, double effort) {
    return Expansion.through(departureFromLaw(motion), motion.draw().covariance().invert())
        .scale(effort);
  }

  /** The inverse of a positive definite matrix, or else null. */
  static @Nullable SimpleMatrix inverse(SimpleMatrix matrix) {
    DMatrixRMaj inverse = matrix.getDDRM().copy();
    return !matrix.hasUncountable() && CommonOps_DDRM.invertSPD(inverse, inverse)
        ? SimpleMatrix.wrap(inverse)
        : null;
  }

  /** A curvature with each eigenvalue made positive, once its diagonal is scaled to 1. */
  private static SimpleMatrix convex(SimpleMatrix curvature) {
    int size = curvature.getNumRows();
    double[] scales = new double[size];
    double least = 1e-12 * curvature.elementMaxAbs();
    if (!(least > 0 && Double.isFinite(least))) return curvature;
    Arrays.setAll(scales, j -> Math.sqrt(Math.max(least, Math.abs(curvature.get(j, j)))));
    SimpleMatrix scaled = curvature.copy();
    CommonOps_DDRM.divideRows(scales, scaled.getDDRM());
    CommonOps_DDRM.divideCols(scaled.getDDRM(), scales);
    if (MatrixFeatures_DDRM.isPositiveDefinite(
        scaled.plus(1e-9, SimpleMatrix.identity(size)).getDDRM())) return curvature;

    EigenDecomposition_F64<DMatrixRMaj> eigen = DecompositionFactory_DDRM.eig(size, true, true);
    if (!eigen.decompose(scaled.getDDRM())) return curvature;
    SimpleMatrix sum = curvature;
    for (int j = 0; j < size; j++) {
      double eigenvalue = eigen.getEigenvalue(j).real;
      if (eigenvalue >= 0) continue;
      SimpleMatrix vector = SimpleMatrix.wrap(eigen.getEigenVector(j).copy());
      CommonOps_DDRM.multRows(scales, vector.getDDRM());
      sum = sum.plus(-2 * eigenvalue, vector.mult(vector.transpose()));
    }
    return sum;
  }

  private void addPenalty(int t, int k, Penalty penalty, SimpleMatrix curvature) {
    double stiffness = penalty.curvature(t, plan.means[k][t]);
    if (stiffness == 0) return;
    SimpleMatrix slope = new SimpleMatrix(curvature.getNumRows(), 1);
    for (int c = 0; c < plan.fleet.classes(); c++)
      addColumn(c, plan.fleet.shares[c], plan.step(t, c).outputs().get(k).slope(), slope);
    CommonOps_DDRM.multAddTransB(stiffness, slope.getDDRM(), slope.getDDRM(), curvature.getDDRM());
  }

  /** A density charges for the fleet's mean, and for how far each class's is from that. */
  private SimpleMatrix curvature(TargetMiss miss) {
    int d = miss.curvature.getNumRows();
    SimpleMatrix pooled = new SimpleMatrix(d, n);
    for (int c = 0; c < miss.slopes.size(); c++)
      pooled.insertIntoThis(0, firstState[c], miss.slopes.get(c).scale(plan.fleet.shares[c]));
    SimpleMatrix sum = pooled.transpose().mult(pooled).scale(miss.weight);
    SimpleMatrix spread = convex(miss.curvature);
    sum = sum.minus(Expansion.through(pooled, spread));
    for (int c = 0; c < miss.slopes.size(); c++)
      addSquare(c, plan.fleet.shares[c], Expansion.through(miss.slopes.get(c), spread), sum);
    return sum;
  }

  /** Where an entry of a class's pair stands among those of all classes. */
  private int entry(int c, int j) {
    int states = firstState[c + 1] - firstState[c];
    return j < states ? firstState[c] + j : n + firstAction[c] + j - states;
  }

  private void addColumn(int c, double share, SimpleMatrix own, SimpleMatrix sum) {
    for (int j = 0; j < own.getNumRows(); j++)
      sum.getDDRM().add(entry(c, j), 0, share * own.get(j));
  }

  private void addSquare(int c, double share, SimpleMatrix own, SimpleMatrix sum) {
    for (int i = 0; i < own.getNumRows(); i++) {
      for (int j = 0; j < own.getNumCols(); j++)
        sum.getDDRM().add(entry(c, i), entry(c, j), share * own.get(i, j));
    }
  }

  /** The plan after a share of the step. */
  MomentPlan taken(double share) {
    return plan.varied(
        (t, states) -> {
          SimpleMatrix gaps = new SimpleMatrix(n, 1);
          for (int c = 0; c < states.size(); c++)
            gaps.insertIntoThis(firstState[c], 0, plan.gap(t, c, states.get(c)));
          SimpleMatrix change = gains[t].mult(gaps).plus(share, changes[t]);
          List<Draw> draws = new ArrayList<>();
          for (int c = 0; c < states.size(); c++) {
            Draw draw = plan.motion(t, c).draw();
            draws.add(
                draw.withMean(draw.mean().plus(change.rows(firstAction[c], firstAction[c + 1]))));
          }
          return draws;
        });
  }
}
