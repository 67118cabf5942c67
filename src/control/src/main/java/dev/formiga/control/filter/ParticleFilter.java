package dev.formiga.control.filter;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.input.Memory;
import java.util.Arrays;
import java.util.Map;

/**
 * Sampling-importance-resampling with log weights. It resamples when N/ESS = N·Σw²/(Σw)² reaches
 * the threshold. Each block of particles has its own random stream, and is resampled, moved and
 * weighed in one pass while it is in cache.
 */
public final class ParticleFilter extends WeightedPointFilter {
  private final FilterOptions options;
  private final ParticleModel[] models;
  private final Noise[] streams;
  private final Noise resampling;
  private final int[] ancestors;
  private final double[][] parents;
  private final Regularization regularization;

  // What the next pass must do before it weighs.
  private Task task = Task.DRAW;
  private int from;
  private Input action = Input.NONE;

  private enum Task {
    DRAW,
    SCATTER,
    MOVE,
    RESAMPLE_AND_MOVE,
    NONE
  }

  /** A filter for any model. */
  public ParticleFilter(ParticleModel model, FilterOptions options) {
    super(model.dimension(), affordable(model, options.count()), options.gate());
    this.options = options;
    models = new ParticleModel[cloud.workers];
    Arrays.setAll(models, worker -> model.copy());
    streams = new Noise[cloud.blocks.length];
    Arrays.setAll(streams, block -> new Noise(options.seed(), block));
    resampling = new Noise(options.seed(), -1);
    ancestors = new int[cloud.count];
    parents = new double[model.dimension()][cloud.count];
    regularization = new Regularization(model.noiseFree(), cloud.count);
  }

  private static int affordable(ParticleModel model, int count) {
    Memory.require(
        "--particles",
        (16.0 * model.dimension() + (model.noiseFree().isEmpty() ? 70 : 90)) * count,
        "this filter");
    return count;
  }

  @Override
  void move(int t, Input input) {
    from = t;
    action = input;
    task = resamples() ? Task.RESAMPLE_AND_MOVE : Task.MOVE;
    if (task == Task.MOVE) return;
    options.resampling().choose(weights(), ancestors, resampling);
    cloud.forEach(
        (block, worker) -> {
          for (int v = 0; v < parents.length; v++)
            System.arraycopy(block.points.state[v], 0, parents[v], block.first, block.count());
        });
    regularization.afterResampling(t, parents, ancestors, resampling);
  }

  @Override
  double weigh(int t, double[] reading) {
    double gain = super.weigh(t, reading);
    if (task == Task.DRAW || task == Task.SCATTER) regularization.restart(cloud);
    task = Task.NONE;
    return gain;
  }

  @Override
  void weigh(ParticleBlock block, int worker, int t, double[] reading) {
    ParticleModel model = models[worker];
    Noise noise = streams[block.first / Points.BLOCK];
    if (task == Task.MOVE) block.carry(cloud.logMass);
    else if (task != Task.NONE) block.flatten(cloud.count);
    if (task == Task.DRAW) model.first(block.points, noise);
    if (task == Task.SCATTER) model.scatter(block.points, noise);
    if (task == Task.RESAMPLE_AND_MOVE) inherit(block);
    if (task == Task.MOVE || task == Task.RESAMPLE_AND_MOVE)
      model.move(from, block.points, action, noise);
    block.reset();
    model.weigh(t, block.points, reading, block.logWeights);
  }

  private void inherit(ParticleBlock block) {
    for (int v = 0; v < parents.length; v++) {
      double[] old = parents[v];
      double[] column = block.points.state[v];
      for (int i = 0; i < column.length; i++) column[i] = old[ancestors[block.first + i]];
    }
  }

  @Override
  double misfit(int t, Points point, double[] reading) {
    return models[0].misfit(t, point, reading);
  }

  @Override
  void resetToUniform() {
    task = Task.SCATTER;
  }

  @Override
  void check(int t) {
    if (!Double.isFinite(cloud.logMass)) throw models[0].undefined(t);
  }

  @Override
  public String method() {
    return "particle";
  }

  /** N. */
  public int particles() {
    return cloud.count;
  }

  /** The effective sample size (Σw)²/Σw² after the last reading, before any resampling. */
  public double ess() {
    return cloud.ess;
  }

  /** Whether this step's particles are resampled. That happens as the next step begins. */
  public boolean resamples() {
    return options.resamplesAt(cloud.count / cloud.ess);
  }

  /** How many particles so far got no weight because the model was undefined or infinite there. */
  public long dropped() {
    return cloud.dropped();
  }

  /**
   * The variables with no noise whose particles have run out of distinct values, each with the
   * first step at which that happened. Neither their estimates nor their spreads can be trusted.
   */
  public Map<String, Integer> exhausted() {
    return regularization.exhausted();
  }
}
