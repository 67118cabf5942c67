package dev.formiga.runtime.law;

import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import dev.formiga.runtime.space.Space;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * c_t(u|x) ∝ C_t(u|x)·exp(θ_t·φ(x,u)). Like a table, it rounds a state to the nearest point of its
 * space, which is where synthesis checked it.
 */
public final class ExponentialLaw implements FiniteLaw {
  static final int KIND = 3;

  private final Space states;
  private final Space actions;
  private final Features features;
  private final double[][] thetas;
  private final BaseMeasure base;

  /**
   * Takes over each step's θ. The features name the state's variables, the action's and the
   * signals.
   */
  public ExponentialLaw(
      Space states,
      Space actions,
      List<String> features,
      FeatureSignals signals,
      List<double[]> thetas,
      BaseMeasure base) {
    Decoder.require(
        states.size() > 0 && actions.size() > 0, "an exponential law needs finite spaces");
    Decoder.require(!thetas.isEmpty(), "a law has no steps");
    for (double[] theta : thetas) {
      Decoder.require(theta.length == features.size(), "the parameters do not fit the features");
      for (double value : theta)
        Decoder.require(Double.isFinite(value), "a parameter is not finite");
    }
    signals.check(thetas.size());
    base.check(thetas.size(), states.size(), actions.size());
    List<String> variables = new ArrayList<>(states.variables());
    variables.addAll(actions.variables());
    this.states = states;
    this.actions = actions;
    this.features = new Features(features, variables, signals);
    this.thetas = thetas.toArray(new double[0][]);
    this.base = base;
  }

  @Override
  public Space states() {
    return states;
  }

  @Override
  public Space actions() {
    return actions;
  }

  @Override
  public int steps() {
    return thetas.length;
  }

  @Override
  public String kind() {
    return "exponential";
  }

  @Override
  public List<Parameter> parameters() {
    return List.of(
        new Parameter("theta", List.of(features.texts()), (t, k, unused) -> theta(t, k)));
  }

  /** An entry of θ_t. */
  public double theta(int step, int feature) {
    return thetas[step][feature];
  }

  @Override
  public FiniteSampler sampler() {
    return new ExponentialSampler();
  }

  private final class ExponentialSampler implements FiniteSampler {
    private final double[] slots = new double[features.slots().size()];
    private final double[] values = new double[features.size()];
    private final double[] weights = new double[actions.size()];

    @Override
    public boolean probabilities(int step, double[] state, double[] probabilities) {
      int index = states.locate(state);
      if (index < 0) return false;
      states.point(index, slots, 0);
      double[] row = base.row(step, index);
      for (int u = 0; u < weights.length; u++) {
        weights[u] = row[u] == Double.NEGATIVE_INFINITY ? row[u] : row[u] + exponent(step, u);
      }
      return Double.isFinite(LogWeights.normalize(weights, probabilities));
    }

    /** θ·φ(x, u), at the state that is in the slots. */
    private double exponent(int step, int action) {
      actions.point(action, slots, states.dimension());
      features.evaluate(step, slots, values);
      double sum = 0;
      for (int k = 0; k < values.length; k++) sum += thetas[step][k] * values[k];
      return sum;
    }

    @Override
    public boolean sample(int step, double[] state, RandomGenerator random, double[] action) {
      if (!probabilities(step, state, weights)) return false;
      actions.point(FixedPointCdf.pick(weights, FixedPointCdf.draw(random)), action, 0);
      return true;
    }
  }

  @Override
  public void write(Encoder out) throws IOException {
    features.signals().write(out);
    out.i32(KIND);
    out.texts(features.texts());
    out.i32(thetas.length);
    for (double[] theta : thetas) out.f64s(theta);
    base.write(out);
  }

  static ExponentialLaw read(Decoder in, Space states, Space actions, FeatureSignals signals) {
    List<String> features = in.texts();
    List<double[]> thetas = new ArrayList<>();
    for (int left = in.count(Integer.BYTES); left > 0; left--) thetas.add(in.f64s());
    return new ExponentialLaw(states, actions, features, signals, thetas, BaseMeasure.read(in));
  }
}
