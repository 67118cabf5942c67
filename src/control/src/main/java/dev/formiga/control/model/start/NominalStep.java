package dev.formiga.control.model.start;

import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.PointProgram;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.NormalLoss;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.step.DifferentiableStep;
import dev.formiga.control.step.SparseJacobian;
import dev.formiga.control.step.StepEquations;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;

/**
 * The step from t = 0 of a plant with no grid whose agents follow {@code ideal.action}. Each clamps
 * a normal draw to the action's range, or draws uniformly where the ideal has no normal. An
 * instance serves one thread.
 */
final class NominalStep {
  /** A value below this share of its range is shown as 0. */
  private static final double NEGLIGIBLE = 1e-7;

  private static final NormalDistribution STANDARD_NORMAL = NormalDistribution.of(0, 1);

  final Space states;
  final Space actions;

  private final DifferentiableStep step;
  private final int n;
  private final int m;
  private final double sharingAgents;
  private final Distribution ideal;
  private final List<String> slots;

  /** Each action's ideal mean, and then each one's std. */
  private final SparseJacobian normals;

  /** Each action's std at the last point, which is NaN if it has no normal. */
  private final double[] idealStds;

  /** For each action, the chance that a draw at the last point is not clamped. */
  private final double[] unclamped;

  /** For each action, the derivative of its mean at the last point by its std. */
  private final double[] byStd;

  private final double[] point;
  private int substeps = 1;

  NominalStep(StepEquations equations, Distribution ideal, long sharingAgents) {
    this.sharingAgents = sharingAgents;
    this.ideal = ideal;
    states = equations.states();
    actions = equations.actions();
    step = new DifferentiableStep(equations);
    n = states.dimension();
    m = actions.dimension();
    point = new double[n + m + 1];
    unclamped = new double[m];
    byStd = new double[m];
    idealStds = Vectors.unknown(m);
    slots = equations.slots(List.of());
    List<Expression> bound =
        new ArrayList<>(Collections.nCopies(2 * m, new Expression.Constant(0)));
    for (int i = 0; i < m; i++) {
      NormalFormula normal = normalOf(i);
      if (normal == null) continue;
      bound.set(i, normal.mean().bind(slots, ideal.scope()));
      bound.set(m + i, normal.std().bind(slots, ideal.scope()));
    }
    normals = new SparseJacobian(bound, slots, n);
  }

  /** The axis of a state variable. */
  Axis axis(int variable) {
    return Objects.requireNonNull(states.axis(variable));
  }

  /** The length of that axis. */
  double range(int variable) {
    return axis(variable).max() - axis(variable).min();
  }

  /**
   * Puts the plant at a state, and returns whether its step can be integrated there.
   *
   * @param draws a standard normal number for each action, or none for the mean action
   */
  boolean placeAt(double[] state, double... draws) {
    PointProgram means = normals.program();
    for (int v = 0; v < n; v++) means.slots()[v] = point[v] = states.wrap(v, state[v]);
    means.evaluate();
    for (int i = 0; i < m; i++) {
      if (!readStd(i)) return false;
      double mean = meanAction(i, means.result(i));
      // The mean of N draws varies √N times less than one draw does.
      double spread = draws.length == 0 ? 0 : drawn(i, means.result(i), draws[i]) - mean;
      point[n + i] = actions.wrap(i, mean + spread / Math.sqrt(sharingAgents));
    }
    substeps = step.substepsAround(point, Math.max(1, substeps / 2), DifferentiableStep.ACCURACY);
    return substeps > 0;
  }

  private @Nullable NormalFormula normalOf(int action) {
    return ideal.normals().get(actions.variables().get(action));
  }

  /**
   * Notes an action's std at the point, and returns whether it is valid. An invalid one is refused
   * within the ranges. Beyond them, the fault is rather that the plant has run away.
   */
  private boolean readStd(int action) {
    NormalFormula normal = normalOf(action);
    if (normal == null) return true;
    double std = normals.program().result(m + action);
    idealStds[action] = std;
    if (NormalFormula.isIdealStd(std)) return true;
    if (IntStream.range(0, n).allMatch(v -> point[v] >= axis(v).min() && point[v] <= axis(v).max()))
      normal.checkIdealStd(
          std, slots, point, ideal.scope(), "from where initial: nominal follows the plant");
    return false;
  }

  /** E[clamp(μ + σe)] = μ + σ·(ψ((μ − low)/σ) − ψ((high − μ)/σ)), with the normal loss ψ. */
  private double meanAction(int action, double idealMean) {
    Axis axis = Objects.requireNonNull(actions.axis(action));
    double std = idealStds[action];
    unclamped[action] = 1;
    if (Double.isNaN(std)) return (axis.min() + axis.max()) / 2;
    if (axis.isPeriodic()) return idealMean;
    double aboveLow = (idealMean - axis.min()) / std;
    double belowHigh = (axis.max() - idealMean) / std;
    unclamped[action] = 1 - tail(aboveLow) - tail(belowHigh);
    byStd[action] = STANDARD_NORMAL.density(aboveLow) - STANDARD_NORMAL.density(belowHigh);
    // As ψ(−z) = ψ(z) + z, only the distances from the limits enter the losses.
    return Vectors.clamp(idealMean, axis.min(), axis.max())
        + std * (NormalLoss.at(Math.abs(aboveLow)) - NormalLoss.at(Math.abs(belowHigh)));
  }

  private double drawn(int action, double idealMean, double draw) {
    Axis axis = Objects.requireNonNull(actions.axis(action));
    if (Double.isNaN(idealStds[action]))
      return axis.min() + (axis.max() - axis.min()) * tail(-draw);
    double value = idealMean + idealStds[action] * draw;
    return axis.isPeriodic() ? value : Vectors.clamp(value, axis.min(), axis.max());
  }

  /** The chance that a standard normal number is above z. */
  private static double tail(double z) {
    return z < 0 ? 1 - NormalLoss.tail(-z) : NormalLoss.tail(z);
  }

  /** The mean of the next state. */
  double[] next() {
    double[] next = new double[n];
    step.mean(point, substeps, next);
    return next;
  }

  /** The derivatives of that mean by the state, which the mean action follows. */
  SimpleMatrix slopes() {
    SimpleMatrix jacobian = new SimpleMatrix(n, n + m);
    step.linearize(point, substeps, new double[n], jacobian.getDDRM().data);
    SimpleMatrix follows = new SimpleMatrix(n + m, n);
    double[] rows = follows.getDDRM().data;
    for (int v = 0; v < n; v++) follows.set(v, v, 1);
    for (int i = 0; i < m; i++) {
      normals.writeRow(i, rows, (n + i) * n);
      for (int v = 0; v < n; v++) rows[(n + i) * n + v] *= unclamped[i];
      for (int entry = normals.start(m + i); entry < normals.start(m + i + 1); entry++)
        rows[(n + i) * n + normals.column(entry)] += byStd[i] * normals.value(entry);
    }
    return jacobian.mult(follows);
  }

  /** The covariance of the next state about that mean. */
  SimpleMatrix noise() {
    return SimpleMatrix.wrap(step.noise(point, substeps).covariance());
  }

  /** One state less another, the short way round, as a column. */
  SimpleMatrix difference(double[] state, double[] other) {
    double[] difference = new double[n];
    Arrays.setAll(difference, v -> states.difference(v, state[v], other[v]));
    return new SimpleMatrix(difference);
  }

  /** A state plus a column. */
  double[] moved(double[] state, SimpleMatrix change) {
    double[] moved = new double[n];
    Arrays.setAll(moved, v -> states.wrap(v, state[v] + change.get(v)));
    return moved;
  }

  /** A state for a message, as in "angle=3.142 spin=0". */
  String show(double[] state) {
    StringJoiner text = new StringJoiner(" ");
    for (int v = 0; v < n; v++) {
      double shown = Math.abs(state[v]) < NEGLIGIBLE * range(v) ? 0 : state[v];
      text.add(axis(v).name() + "=" + Numbers.show(shown, 4));
    }
    return text.toString();
  }
}
