package dev.formiga.control.solve.affine;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.ejml.data.DMatrixRMaj;

/**
 * How far from the path one outcome of the random variables can take each state variable. A std
 * says little about an outcome that is rare and large. So each step's extreme outcomes are followed
 * through the linearized plant, under the law and within the actions' limits:
 *
 * <pre>
 * δx' = A·δx + B·(clamp(ū + K·δx) − ū)
 * </pre>
 */
final class OutcomeReach {
  /**
   * Deviations count as one if they differ by less than this share of the largest so far, so that
   * their number does not grow with the horizon.
   */
  private static final double RESOLUTION = 1 / 256.0;

  /** The most steps for which deviations are followed under a law with no end. */
  private static final int MAX_STEPS = 1 << 20;

  private final PathProblem problem;
  private final int n;

  /** Each variable's largest deviation so far. */
  private final double[] largest;

  /** The δx to which the outcomes of earlier steps have led, from the oldest on. */
  private List<double[]> deviations = new ArrayList<>();

  OutcomeReach(PathProblem problem) {
    this.problem = problem;
    n = problem.states.dimension();
    largest = new double[n];
  }

  /** How far each variable can be from the path at the present step. */
  double[] present() {
    double[] reach = new double[n];
    for (double[] deviation : deviations) widen(reach, deviation);
    return reach;
  }

  /** Moves on by one step of a law. */
  void advance(LocalLaw law) {
    follow(law.model);
    deviations.addAll(law.noise.extremes());
    for (double[] deviation : deviations) widen(largest, deviation);
    Set<List<Long>> seen = new HashSet<>();
    List<double[]> distinct = new ArrayList<>();
    for (double[] deviation : deviations) {
      if (seen.add(rounded(deviation))) distinct.add(deviation);
    }
    deviations = distinct;
  }

  /** How far each variable can come from now on, if a law runs for ever. */
  double[] forEver(LocalLaw law) {
    double[] reach = present();
    advance(law);
    for (int t = 0; t < MAX_STEPS && !deviations.isEmpty(); t++) {
      for (double[] deviation : deviations) widen(reach, deviation);
      follow(law.model);
      deviations.removeIf(deviation -> hasDiedAway(deviation, reach));
    }
    return reach;
  }

  /** Drops a deviation of over a whole range, since no limit allows for one. */
  private void follow(LocalModel model) {
    deviations.removeIf(deviation -> !isWithinRanges(deviation));
    deviations.replaceAll(deviation -> next(model, deviation));
  }

  private double[] next(LocalModel model, double[] deviation) {
    DMatrixRMaj jacobian = model.jacobian();
    double[] change = Arrays.copyOf(deviation, jacobian.numCols);
    for (int i = 0; n + i < change.length; i++) {
      for (int v = 0; v < n; v++) change[n + i] += model.gain().get(i, v) * deviation[v];
      double planned = model.point()[n + i];
      change[n + i] =
          Math.max(problem.low[i] - planned, Math.min(problem.high[i] - planned, change[n + i]));
    }
    double[] next = new double[n];
    for (int v = 0; v < n; v++) {
      for (int j = 0; j < change.length; j++) next[v] += jacobian.unsafe_get(v, j) * change[j];
    }
    return next;
  }

  private void widen(double[] reach, double[] deviation) {
    for (int v = 0; v < n; v++) reach[v] = Math.max(reach[v], Math.abs(deviation[v]));
  }

  private boolean isWithinRanges(double[] deviation) {
    for (int v = 0; v < n; v++) {
      if (!(Math.abs(deviation[v]) <= problem.range(v))) return false;
    }
    return true;
  }

  private boolean hasDiedAway(double[] deviation, double[] reach) {
    for (int v = 0; v < n; v++) {
      if (Math.abs(deviation[v]) > RESOLUTION * reach[v]) return false;
    }
    return true;
  }

  private List<Long> rounded(double[] deviation) {
    List<Long> cell = new ArrayList<>(n);
    for (int v = 0; v < n; v++) {
      double unit = RESOLUTION * Math.min(largest[v], problem.range(v));
      cell.add(unit == 0 ? 0 : Math.round(deviation[v] / unit));
    }
    return cell;
  }
}
