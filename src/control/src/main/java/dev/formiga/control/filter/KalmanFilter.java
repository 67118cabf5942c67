package dev.formiga.control.filter;

import dev.formiga.control.expr.Derivatives;
import dev.formiga.control.internal.numerics.Affine;
import dev.formiga.control.model.LinearGaussianStep;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.density.NormalDensity;
import dev.formiga.control.model.density.SensorCircle;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.ObjDoubleConsumer;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.MatrixFeatures_DDRM;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;

/**
 * The exact filter of a linear plant with normal sensors. It takes a reading's values one at a
 * time, made independent first, so any of them may be missing and no matrix is inverted.
 *
 * <p>A rare outcome of a plant's random variables may be many stds of the noise, and would look
 * like a wild reading. So a second filter runs beside this one with the {@linkplain
 * LinearGaussianStep#widened widened} step. This one takes its belief whenever only that one
 * explains a reading. A rare row of {@code initial} is treated likewise, with a widened start.
 */
final class KalmanFilter extends Filter {
  private final Scenario scenario;
  private final LinearGaussianStep plant;
  private final LinearGaussianStep.Matrices matrices;
  private final @Nullable KalmanFilter widened;
  private final Space states;
  private final List<Update> updates = new ArrayList<>();
  private final int n;
  private final int width;
  private final double[] slots;

  private final DMatrixRMaj priorMean;
  private final DMatrixRMaj priorCovariance;

  // The belief has the mean x and the covariance P.
  private final DMatrixRMaj x;
  private final DMatrixRMaj p;

  // These are scratch space for a sensor's slopes h, for P h, for the gain k and for A P.
  private final DMatrixRMaj h;
  private final DMatrixRMaj ph;
  private final DMatrixRMaj k;
  private final DMatrixRMaj ap;
  private double logEvidence;
  private double misfit;

  private interface Update {
    void take(double[] reading);
  }

  /**
   * Takes the first state's distribution, and a wider one if that says too little about rare
   * states.
   */
  static KalmanFilter of(
      Scenario scenario,
      MultivariateNormal start,
      Optional<MultivariateNormal> wideStart,
      OutlierGate gate) {
    LinearGaussianStep step = scenario.plant().linearGaussianStep().orElseThrow();
    Optional<LinearGaussianStep> wideStep = step.widened();
    KalmanFilter widened = null;
    if (wideStep.isPresent() || wideStart.isPresent())
      widened =
          new KalmanFilter(scenario, wideStep.orElse(step), wideStart.orElse(start), gate, null);
    return new KalmanFilter(scenario, step, start, gate, widened);
  }

  private KalmanFilter(
      Scenario scenario,
      LinearGaussianStep plant,
      MultivariateNormal start,
      OutlierGate gate,
      @Nullable KalmanFilter widened) {
    super(gate);
    this.scenario = scenario;
    this.plant = plant;
    this.widened = widened;
    n = scenario.plant().states().dimension();
    matrices = new LinearGaussianStep.Matrices(n, scenario.plant().actions().dimension());
    states = scenario.plant().states();
    slots = new double[n + 1];
    priorMean = start.mean().getDDRM().copy();
    priorCovariance = start.covariance().getDDRM().copy();
    x = priorMean.copy();
    p = priorCovariance.copy();
    h = new DMatrixRMaj(n, 1);
    ph = new DMatrixRMaj(n, 1);
    k = new DMatrixRMaj(n, 1);
    ap = new DMatrixRMaj(n, n);
    int first = 0;
    for (Sensors.Channel channel : Filters.sensors(scenario).channels()) {
      updates.add(
          channel instanceof Sensors.Scalar scalar
              ? scalar(scalar, first)
              : linear(new Whitener((Sensors.LinearChannel) channel, first)));
      first += channel.names().size();
    }
    width = first;
  }

  /**
   * Whether a sensor has normal errors and is linear in the state. A plant with no grid stays near
   * its path, so its sensors are linearized at the estimate, as its step is.
   */
  static boolean takes(Sensors.Channel channel, Plant plant) {
    Affine affine = new Affine(plant.states().dimension());
    return channel instanceof Sensors.LinearChannel
        || (channel instanceof Sensors.Scalar s
            && s.isNormal()
            && (plant.isGridless() || (affine.isAffine(s.mean()) && affine.isFree(s.std()))));
  }

  /** P' = A P Aᵀ + Q. An uncertain action adds to Q. */
  @Override
  void move(int t, Input action) {
    plant.linearize(t, x.data, action.mean, action.std, matrices);
    priorMean.setTo(matrices.mean());
    priorCovariance.setTo(matrices.q());
    if (!action.isKnown())
      CommonOps_DDRM.multAddTransB(
          matrices.actionEffect(), matrices.actionEffect(), priorCovariance);
    CommonOps_DDRM.mult(matrices.a(), p, ap);
    CommonOps_DDRM.multAddTransB(ap, matrices.a(), priorCovariance);
    CommonOps_DDRM.transpose(priorCovariance, ap);
    CommonOps_DDRM.add(0.5, priorCovariance, 0.5, ap, priorCovariance);
    if (widened != null) widened.move(t, action);
  }

  @Override
  double weigh(int t, double[] reading) {
    Likelihood.requireWidth(reading, width);
    x.setTo(priorMean);
    p.setTo(priorCovariance);
    slots[n] = t;
    logEvidence = 0;
    misfit = 0;
    for (Update update : updates) update.take(reading);
    if (widened != null) compareWith(widened, t, reading);
    return logEvidence;
  }

  /** Takes the widened filter's belief if only that explains the reading. */
  private void compareWith(KalmanFilter other, int t, double[] reading) {
    other.weigh(t, reading);
    double limit =
        OutlierGate.LIVE.misfit() + Arrays.stream(reading).filter(y -> !Double.isNaN(y)).count();
    if (misfit > limit && other.misfit <= limit) {
      takeBelief(other);
      misfit = other.misfit;
    } else if (!(other.misfit <= limit)) {
      // The other has been led astray, or its step is undefined where its estimate is.
      other.takeBelief(this);
    }
  }

  private void takeBelief(KalmanFilter other) {
    x.setTo(other.x);
    p.setTo(other.p);
  }

  private Update scalar(Sensors.Scalar sensor, int at) {
    Derivatives derivatives = new Derivatives();
    Expression[] slopes = new Expression[n];
    Arrays.setAll(slopes, v -> derivatives.of(sensor.mean(), v));
    Axis circle = SensorCircle.of(states, sensor.mean()::evaluate);
    return reading -> {
      if (Double.isNaN(reading[at])) return;
      System.arraycopy(x.data, 0, slots, 0, n);
      for (int v = 0; v < n; v++) h.data[v] = slopes[v].evaluate(slots);
      double std = sensor.std().evaluate(slots);
      double mean = sensor.mean().evaluate(slots);
      update(
          circle == null ? reading[at] - mean : circle.difference(reading[at], mean),
          std > 0 ? std * std : Double.NaN);
    };
  }

  private Update linear(Whitener whitener) {
    return reading -> {
      whitener.whiten(reading);
      logEvidence -= whitener.logScale;
      for (int j = 0; j < whitener.values.length; j++) {
        System.arraycopy(whitener.rows.data, j * n, h.data, 0, n);
        update(whitener.values[j] - CommonOps_DDRM.dot(h, x), 1);
      }
    };
  }

  /** s = hᵀP h + r, k = P h/s, x += k·error, and Joseph's P = (I − k hᵀ) P (I − k hᵀ)ᵀ + r k kᵀ. */
  private void update(double error, double r) {
    CommonOps_DDRM.mult(p, h, ph);
    double s = Math.max(0, CommonOps_DDRM.dot(h, ph)) + r;
    CommonOps_DDRM.scale(1 / s, ph, k);
    for (int v = 0; v < n; v++) x.data[v] = states.wrap(v, x.data[v] + error * k.data[v]);
    CommonOps_DDRM.multAddTransB(-1, k, ph, p);
    CommonOps_DDRM.mult(p, h, ph);
    CommonOps_DDRM.addEquals(ph, -r, k);
    CommonOps_DDRM.multAddTransB(-1, ph, k, p);
    misfit += error * error / (2 * s);
    logEvidence += NormalDensity.log(error, s);
  }

  @Override
  double misfit(int t, double[] reading) {
    return misfit;
  }

  /**
   * Gives each variable the mean and variance of a uniform over its range. A variable with no range
   * gets a very wide prior.
   */
  @Override
  void resetToUniform() {
    if (widened != null) widened.resetToUniform();
    double vague = Math.min(1e12, 1e6 * (1 + CommonOps_DDRM.trace(priorCovariance)));
    priorCovariance.zero();
    for (int v = 0; v < n; v++) {
      priorCovariance.set(v, v, vague);
      if (!(scenario.plant().states() instanceof ProductSpace grid)) continue;
      Axis axis = grid.axes().get(v);
      priorMean.set(v, (axis.min() + axis.max()) / 2);
      priorCovariance.set(v, v, Math.pow(axis.max() - axis.min(), 2) / 12);
    }
  }

  @Override
  void resetTo(Filter other) {
    if (widened != null) widened.resetTo(other);
    for (int v = 0; v < n; v++) priorMean.set(v, other.mean(v));
    priorCovariance.zero();
    DMatrixRMaj deviation = new DMatrixRMaj(n, 1);
    other.forEachPoint(
        (point, weight) -> {
          for (int v = 0; v < n; v++)
            deviation.set(v, states.difference(v, point[v], priorMean.get(v)));
          CommonOps_DDRM.multAddTransB(weight, deviation, deviation, priorCovariance);
        });
  }

  @Override
  void requireDefined(int t) {
    if (MatrixFeatures_DDRM.hasUncountable(x) || MatrixFeatures_DDRM.hasUncountable(p))
      throw Filters.undefined(scenario, t);
  }

  @Override
  public String method() {
    return scenario.plant().isGridless() ? "extended" : "kalman";
  }

  @Override
  public double mean(int variable) {
    return x.get(variable);
  }

  @Override
  public double std(int variable) {
    return Math.sqrt(Math.max(0, p.get(variable, variable)));
  }

  @Override
  public double[] quantiles(int variable, double... levels) {
    NormalDistribution standard = NormalDistribution.of(0, 1);
    return Arrays.stream(levels)
        .map(level -> mean(variable) + std(variable) * standard.inverseCumulativeProbability(level))
        .toArray();
  }

  @Override
  public void forEachPoint(ObjDoubleConsumer<double[]> visitor) {
    SimpleMatrix root = MultivariateNormal.root(SimpleMatrix.wrap(p));
    double[] point = new double[n];
    for (int j = 0; j < 2 * n; j++) {
      double reach = j < n ? Math.sqrt(n) : -Math.sqrt(n);
      for (int v = 0; v < n; v++) point[v] = x.get(v) + reach * root.get(v, j % n);
      visitor.accept(point, 0.5 / n);
    }
  }
}
