package dev.formiga.runtime.law;

import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.RealSpace;
import dev.formiga.runtime.space.Space;
import java.io.IOException;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * u ~ Normal(K_t φ(x) + k_t, L_t L_tᵀ), clamped to the actions' axes where they have any, or
 * wrapped round a periodic one. The law of a linear plant has its state variables as φ. Features
 * see a periodic variable within its range. A law may hold only near a {@link PlannedPath}, and its
 * features are then the state variables. Another law may have {@link #scales}.
 */
public final class GaussianLaw implements Law {
  static final int KIND = 2;
  static final int KIND_WITH_PATH = 4;
  static final int KIND_WITH_SCALES = 6;

  private static final String NOT_CONTINUOUS = "a Gaussian law's actions are not continuous";

  private final Space states;
  private final Space actions;
  private final Features features;
  private final Features scales;
  private final int[] blockOfStep;
  private final double[][] blocks;
  private final double[] low;
  private final double[] high;
  private final @Nullable PlannedPath path;

  /**
   * Takes over the blocks, which steps may share. A block has a row for each action variable: that
   * row of K, its entry of k, then its row of the lower triangular L.
   */
  public GaussianLaw(
      Space states,
      Space actions,
      List<String> features,
      int[] blockOfStep,
      List<double[]> blocks) {
    this(states, actions, features, FeatureSignals.NONE, blockOfStep, blocks);
  }

  /** A law whose features may name signals as well as the state's variables. */
  public GaussianLaw(
      Space states,
      Space actions,
      List<String> features,
      FeatureSignals signals,
      int[] blockOfStep,
      List<double[]> blocks) {
    this(states, actions, features, List.of(), signals, blockOfStep, blocks, null);
  }

  /** A law about a path, with a block for each step. */
  public GaussianLaw(Space actions, List<double[]> blocks, PlannedPath path) {
    this(
        path.states(),
        actions,
        path.states().variables(),
        List.of(),
        FeatureSignals.NONE,
        IntStream.range(0, blocks.size()).toArray(),
        blocks,
        path);
    Decoder.require(path.steps() == blocks.size(), "the path does not fit the law");
  }

  private GaussianLaw(
      Space states,
      Space actions,
      List<String> features,
      List<String> scales,
      FeatureSignals signals,
      int[] blockOfStep,
      List<double[]> blocks,
      @Nullable PlannedPath path) {
    this.path = path;
    this.states = states;
    this.actions = actions;
    this.features = new Features(features, states.variables(), signals);
    this.scales = new Features(scales, states.variables(), signals);
    Decoder.require(
        scales.isEmpty() || (path == null && scales.size() == actions.dimension()),
        "the scales do not fit the law");
    signals.check(blockOfStep.length);
    this.blockOfStep = blockOfStep.clone();
    this.blocks = blocks.toArray(new double[0][]);
    Decoder.require(blockOfStep.length > 0, "a law has no steps");
    for (int block : blockOfStep)
      Decoder.require(block >= 0 && block < blocks.size(), "a step names no block");
    for (double[] block : blocks) {
      Decoder.require(
          block.length == (long) actions.dimension() * width(), "a block has the wrong size");
      for (double value : block)
        Decoder.require(Double.isFinite(value), "a parameter is not finite");
    }
    low = new double[actions.dimension()];
    high = new double[low.length];
    Arrays.fill(low, Double.NEGATIVE_INFINITY);
    Arrays.fill(high, Double.POSITIVE_INFINITY);
    if (actions instanceof ProductSpace product) {
      for (int i = 0; i < low.length; i++) {
        Axis axis = product.axes().get(i);
        Decoder.require(axis.isRange(), NOT_CONTINUOUS);
        low[i] = axis.min();
        high[i] = axis.max();
      }
    } else {
      Decoder.require(actions instanceof RealSpace, NOT_CONTINUOUS);
    }
  }

  /** This law with other {@link #scales}, which may name what its features may. */
  public GaussianLaw scaledBy(List<String> texts) {
    return new GaussianLaw(
        states,
        actions,
        features.texts(),
        texts,
        features.signals(),
        blockOfStep,
        List.of(blocks),
        path);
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
    return blockOfStep.length;
  }

  @Override
  public String kind() {
    return path == null ? "gaussian" : "affine";
  }

  @Override
  public Optional<PlannedPath> path() {
    return Optional.ofNullable(path);
  }

  @Override
  public boolean dependsOnState() {
    return features.size() + scales.size() > 0;
  }

  @Override
  public boolean isFarFromPath(int step, double[] state) {
    return path != null && !path.isNear(step, state);
  }

  @Override
  public List<Parameter> parameters() {
    List<String> variables = actions.variables();
    return List.of(
        new Parameter("gain", List.of(variables, features.texts()), this::gain),
        new Parameter("offset", List.of(variables), (t, i, unused) -> offset(t, i)),
        new Parameter("covariance", List.of(variables, variables), this::covariance));
  }

  @Override
  public double @Nullable [] meanAction(int step, double[] state) {
    double[] mean = new double[low.length];
    if (!sampler().mean(step, state, mean)) return null;
    for (int i = 0; i < mean.length; i++) mean[i] = clamp(i, mean[i]);
    return mean;
  }

  @Override
  public Optional<double[]> variances(int step) {
    if (scales.size() > 0) return Optional.empty();
    double[] variances = new double[low.length];
    for (int i = 0; i < variances.length; i++) variances[i] = covariance(step, i, i);
    return Optional.of(variances);
  }

  @Override
  public <R, E extends Exception> R accept(Visitor<R, E> visitor) throws E {
    return visitor.gaussian(this);
  }

  /** The number of distinct blocks. */
  public int storedSteps() {
    return blocks.length;
  }

  /** Which block a step uses. */
  public int blockOf(int step) {
    return blockOfStep[step];
  }

  /** A read-only view of a step's block, laid out as the constructor takes it. */
  public DoubleBuffer block(int step) {
    return DoubleBuffer.wrap(blocks[blockOfStep[step]]).asReadOnlyBuffer();
  }

  /** The nearest value that an action variable can take. */
  private double clamp(int action, double value) {
    return actions.circle(action) != null
        ? actions.wrap(action, value)
        : Math.max(low[action], Math.min(high[action], value));
  }

  /** The features φ. */
  public Features features() {
    return features;
  }

  /**
   * A function of the state for each action variable, by which its row of L is multiplied, or none.
   * A value that is not finite and above 0 counts as 0, so that the action is then its mean.
   */
  public Features scales() {
    return scales;
  }

  /** An entry of K_t. */
  public double gain(int step, int action, int feature) {
    return blocks[blockOfStep[step]][action * width() + feature];
  }

  /** An entry of k_t. */
  public double offset(int step, int action) {
    return gain(step, action, features.size());
  }

  /** An entry of L_t. */
  public double factor(int step, int row, int column) {
    return column > row ? 0 : gain(step, row, features.size() + 1 + column);
  }

  /** An entry of the covariance L_t L_tᵀ. */
  public double covariance(int step, int row, int column) {
    double sum = 0;
    for (int k = 0; k < low.length; k++) sum += factor(step, row, k) * factor(step, column, k);
    return sum;
  }

  private int width() {
    return features.size() + 1 + actions.dimension();
  }

  @Override
  public GaussianSampler sampler() {
    return new GaussianSampler();
  }

  /** A sampler that can also give the mean. */
  public final class GaussianSampler implements Sampler {
    private final double[] point = new double[features.slots().size()];
    private final double[] values = new double[features.size()];

    private final double[] scaleValues = new double[scales.size()];

    private GaussianSampler() {}

    /** What multiplies an action variable's row of L, at the state of the last {@link #mean}. */
    public double scale(int action) {
      if (scaleValues.length == 0) return 1;
      return scaleValues[action] > 0 && Double.isFinite(scaleValues[action])
          ? scaleValues[action]
          : 0;
    }

    /** Writes K_t φ(x) + k_t, before clamping. Returns false where {@link #sample} would. */
    public boolean mean(int step, double[] state, double[] mean) {
      if ((dependsOnState() && !states.contains(state)) || isFarFromPath(step, state)) return false;
      for (int v = 0; v < states.dimension(); v++)
        point[v] = path == null ? states.wrap(v, state[v]) : path.nearestTurn(step, v, state[v]);
      features.evaluate(step, point, values);
      scales.evaluate(step, point, scaleValues);
      for (int i = 0; i < low.length; i++) {
        double sum = offset(step, i);
        for (int k = 0; k < values.length; k++) sum += gain(step, i, k) * values[k];
        if (!Double.isFinite(sum)) return false;
        mean[i] = sum;
      }
      return true;
    }

    @Override
    public boolean sample(int step, double[] state, RandomGenerator random, double[] action) {
      return mean(step, state, action) && drawAbout(step, random, action);
    }

    /** Replaces the last mean by a draw about it. Returns false if that is not finite. */
    public boolean drawAbout(int step, RandomGenerator random, double[] action) {
      for (int k = 0; k < low.length; k++) {
        double noise = random.nextGaussian();
        for (int i = k; i < low.length; i++) action[i] += scale(i) * factor(step, i, k) * noise;
        action[k] = clamp(k, action[k]);
        if (!Double.isFinite(action[k])) return false;
      }
      return true;
    }
  }

  @Override
  public void write(Encoder out) throws IOException {
    features.signals().write(out);
    out.i32(path != null ? KIND_WITH_PATH : scales.size() > 0 ? KIND_WITH_SCALES : KIND);
    if (path == null) {
      out.texts(features.texts());
      out.i32s(blockOfStep);
    } else {
      path.write(out);
    }
    out.i32(blocks.length);
    for (double[] block : blocks) out.f64s(block);
    if (scales.size() > 0) out.texts(scales.texts());
  }

  static GaussianLaw read(Decoder in, Space states, Space actions, FeatureSignals signals) {
    List<String> features = in.texts();
    int[] blockOfStep = in.i32s();
    return new GaussianLaw(states, actions, features, signals, blockOfStep, readBlocks(in));
  }

  static GaussianLaw readWithPath(Decoder in, Space states, Space actions) {
    PlannedPath path = PlannedPath.read(in, states);
    return new GaussianLaw(actions, readBlocks(in), path);
  }

  private static List<double[]> readBlocks(Decoder in) {
    double[][] blocks = new double[in.count(Integer.BYTES)][];
    for (int i = 0; i < blocks.length; i++) blocks[i] = in.f64s();
    return List.of(blocks);
  }
}
