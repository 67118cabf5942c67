package dev.formiga.control.fit;

import dev.formiga.control.step.CovarianceSlopes;
import dev.formiga.control.step.DifferentiableStep;
import dev.formiga.runtime.space.Axis;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Kalman's recursion with {@link Secants} for slopes. It runs in {@linkplain Duals dual numbers},
 * so one pass over a log gives the exact derivatives of each innovation by the unknown constants.
 * An instance serves one thread.
 */
final class GaussianFilter {
  /** Receives the prediction of each sensor at each step. */
  interface Listener {
    /**
     * Takes a prediction and its variance, both as dual numbers.
     *
     * @param error the reading less the prediction, or NaN if there is no reading
     */
    void predicted(int t, int sensor, double[] mean, double[] variance, double error);

    /** Whether it also wants the predictions for which there is no reading. */
    boolean wantsGaps();
  }

  private record SensorParts(StateFunction mean, StateFunction std, Secants secants) {}

  private final FitModel model;
  private final int n;
  private final double[] point;
  private final DifferentiableStep step;
  private final StateFunction move;
  private final Secants moveSecants;

  /** Each variable's std, or with random variables the entries of Q. */
  private final StateFunction noises;

  private final StateFunction start;
  private final List<SensorParts> sensors = new ArrayList<>();
  private int substeps;

  // The state's mean and covariance.
  private final double[][] x;
  private final double[][][] p;

  // The next state's mean, the values of the noises, and the products F·P and P·h.
  private final double[][] next;
  private final double[][] noise;
  private final double[][][] fp;
  private final double[][] ph;

  // One sensor's predicted reading, its own std, the prediction's variance S, its error, and k.
  private final double[][] expected;
  private final double[][] sensorStd;
  private final double[] variance;
  private final double[] innovation;
  private final double[] gain;

  GaussianFilter(FitModel model) {
    this.model = model;
    List<Axis> axes = model.equations.axes;
    n = axes.size();
    int size = 1 + model.equations.unknowns.size();
    point = new double[model.slots.size()];
    step = model.step.copy();
    move =
        new StateFunction(
            (at, values, jacobian) -> step.linearize(at, substeps, values, jacobian),
            n,
            point,
            model.width);
    @Nullable Axis[] circles = new Axis[n];
    for (int v = 0; v < n; v++) circles[v] = model.equations.step.states().circle(v);
    moveSecants = new Secants(move, model.stepDependence, axes, circles, size);
    noise = new double[step.isRandom() ? CovarianceSlopes.entry(n, 0) : n][size];
    noises = step.isRandom() ? covariance() : StateFunction.of(model.noises, n, point, model.width);
    start = StateFunction.of(model.start, 2 * n, point, model.width);
    for (FitModel.SensorProgram sensor : model.sensors) {
      StateFunction mean = StateFunction.of(sensor.mean(), 1, point, model.width);
      @Nullable Axis[] circle = {model.equations.sensorCircles[sensors.size()]};
      sensors.add(
          new SensorParts(
              mean,
              StateFunction.of(sensor.std(), 1, point, model.width),
              new Secants(mean, sensor.dependence(), axes, circle, size)));
    }
    x = new double[n][size];
    p = new double[n][n][size];
    next = new double[n][size];
    fp = new double[n][n][size];
    ph = new double[n][size];
    expected = new double[1][size];
    sensorStd = new double[1][size];
    variance = new double[size];
    innovation = new double[size];
    gain = new double[size];
  }

  private StateFunction covariance() {
    CovarianceSlopes slopes = new CovarianceSlopes(model.equations.step, step, model.noises);
    return new StateFunction(
        (at, values, jacobian) -> slopes.linearize(at, substeps, values, jacobian),
        noise.length,
        point,
        model.width);
  }

  /**
   * Filters a log from the scenario's {@code initial}.
   *
   * @param corrected the number of steps whose readings correct the state; later readings are only
   *     predicted
   * @return null, or else what was undefined and where, as the end of a sentence
   */
  @Nullable String run(
      FitLog log, double[] constants, int corrected, Substeps counts, Listener listener) {
    System.arraycopy(constants, 0, point, model.width - constants.length, constants.length);
    substeps = 0;
    sensors.forEach(sensor -> sensor.secants.forget());
    load(log, 0);
    if (!begin()) return "initial is undefined";
    for (int t = 0; t < log.steps(); t++) {
      load(log, t);
      for (int s = 0; s < sensors.size(); s++) {
        double reading = log.readings[s][t];
        if (Double.isNaN(reading) && !listener.wantsGaps()) continue;
        if (!predict(sensors.get(s)))
          return "the sensor "
              + model.equations.sensorNames.get(s)
              + " is undefined, or has no error, at step "
              + t;
        Axis circle = model.equations.sensorCircles[s];
        double error =
            circle == null ? reading - expected[0][0] : circle.difference(reading, expected[0][0]);
        listener.predicted(t, s, expected[0], variance, error);
        if (t < corrected && !Double.isNaN(reading)) update(error);
      }
      if (t + 1 < log.steps() && !advance(t, counts))
        return "the plant's move from step " + t + " is undefined, or too fast to integrate";
    }
    return null;
  }

  private void load(FitLog log, int t) {
    for (int v = 0; v < log.actions.length; v++) point[n + v] = log.actions[v][t];
    for (int i = 0; i < log.signals.size(); i++) point[model.width + i] = log.signals.get(i)[t];
    point[point.length - 1] = t;
  }

  private boolean begin() {
    double[][] moments = new double[2 * n][variance.length];
    start.evaluate(x, moments);
    for (int i = 0; i < n; i++) {
      if (!Duals.isFinite(moments[i]) || !Duals.isFinite(moments[n + i])) return false;
      Duals.copy(moments[i], x[i]);
      x[i][0] = model.equations.step.states().wrap(i, x[i][0]);
      for (double[] entry : p[i]) Duals.clear(entry);
      Duals.addProduct(1, moments[n + i], moments[n + i], p[i][i]);
    }
    return true;
  }

  /** S = hᵀP h + std². */
  private boolean predict(SensorParts sensor) {
    if (!sensor.secants.update(x, p)) return false;
    sensor.mean.evaluate(x, expected);
    sensor.std.evaluate(x, sensorStd);
    double[][] h = sensor.secants.slopes[0];
    for (int i = 0; i < n; i++) Duals.dot(p[i], h, ph[i]);
    Duals.dot(h, ph, variance);
    Duals.addProduct(1, sensorStd[0], sensorStd[0], variance);
    return sensorStd[0][0] > 0
        && variance[0] > 0
        && Duals.isFinite(variance)
        && Duals.isFinite(expected[0]);
  }

  /** k = P h/S, x += k·error, and P −= k (P h)ᵀ. */
  private void update(double error) {
    for (int k = 1; k < innovation.length; k++) innovation[k] = -expected[0][k];
    innovation[0] = error;
    for (int i = 0; i < n; i++) {
      Duals.divide(ph[i], variance, gain);
      Duals.addProduct(1, gain, innovation, x[i]);
      x[i][0] = model.equations.step.states().wrap(i, x[i][0]);
      for (int j = 0; j <= i; j++) {
        Duals.addProduct(-1, gain, ph[j], p[i][j]);
        Duals.copy(p[i][j], p[j][i]);
      }
    }
  }

  /** x = f(x), and P = F P Fᵀ + Q. */
  private boolean advance(int t, Substeps counts) {
    for (int v = 0; v < n; v++) point[v] = x[v][0];
    int count = counts.at(t, step, point, model.stepDependence.hasFixedSlopes());
    if (count == 0) return false;
    if (count != substeps) moveSecants.forget();
    substeps = count;
    if (!moveSecants.update(x, p)) return false;
    noises.evaluate(x, noise);
    move.evaluate(x, next);
    double[][][] f = moveSecants.slopes;
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < n; j++) Duals.dot(f[i], p[j], fp[i][j]);
    }
    for (int i = 0; i < n; i++) {
      for (int j = 0; j <= i; j++) {
        Duals.dot(fp[i], f[j], p[i][j]);
        if (step.isRandom()) Duals.add(1, noise[CovarianceSlopes.entry(i, j)], p[i][j]);
        Duals.copy(p[i][j], p[j][i]);
      }
      if (!step.isRandom()) {
        if (noise[i][0] < 0) return false;
        Duals.addProduct(1, noise[i], noise[i], p[i][i]);
      }
      Duals.copy(next[i], x[i]);
      if (!Duals.isFinite(x[i]) || !Duals.isFinite(p[i][i])) return false;
    }
    return true;
  }
}
