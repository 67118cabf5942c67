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
  private Pending pending = Pending.DRAW;
  private int from;
  private Input action = Input.NONE;

  private enum Pending {
    DRAW,
    SCATTER,
    INHERIT,
    MOVE,
    RESAMPLE_AND_MOVE,
    NONE
  }

  /** A filter for any model. */
  public ParticleFilter(ParticleModel model, FilterOptions options) {
    super(model.dimension(), model::circle, requireMemory(model, options.count()), options.gate());
    this.options = options;
    models = new ParticleModel[particleSet.workers];
    Arrays.setAll(models, worker -> model.copy());
    streams = new Noise[particleSet.blocks.length];
    Arrays.setAll(streams, block -> new Noise(options.seed(), block));
    resampling = new Noise(options.seed(), -1);
    ancestors = new int[particleSet.count];
    parents = new double[model.dimension()][particleSet.count];
    regularization = new Regularization(model, particleSet.count);
  }

  private static int requireMemory(ParticleModel model, int count) {
    Memory.require(
        "`particles`",
        (16.0 * model.dimension() + (model.noiseFree().isEmpty() ? 90 : 110)) * count,
        "this filter");
    return count;
  }

  @Override
  void move(int t, Input input) {
    from = t;
    action = input;
    pending = resamples() ? Pending.RESAMPLE_AND_MOVE : Pending.MOVE;
    if (pending == Pending.MOVE) return;
    options.resampling().choose(weights(), ancestors, resampling);
    particleSet.forEach(
        (block, worker) -> {
          for (int v = 0; v < parents.length; v++)
            System.arraycopy(block.points.state[v], 0, parents[v], block.first, block.count());
        });
    regularization.afterResampling(t, parents, ancestors, resampling);
  }

  @Override
  double weigh(int t, double[] reading) {
    double logEvidence = super.weigh(t, reading);
    if (pending == Pending.DRAW || pending == Pending.SCATTER || pending == Pending.INHERIT)
      regularization.restart(particleSet);
    pending = Pending.NONE;
    return logEvidence;
  }

  @Override
  void weigh(ParticleBlock block, int worker, int t, double[] reading) {
    ParticleModel model = models[worker];
    Noise noise = streams[block.first / Points.BLOCK];
    if (pending == Pending.MOVE) block.carry(particleSet.logMass);
    else if (pending != Pending.NONE) block.resetToUniformPrior(particleSet.count);
    if (pending == Pending.DRAW) model.first(block.points, noise);
    if (pending == Pending.SCATTER) model.scatter(block.points, noise);
    if (pending == Pending.RESAMPLE_AND_MOVE || pending == Pending.INHERIT) copyAncestors(block);
    if (pending == Pending.MOVE || pending == Pending.RESAMPLE_AND_MOVE)
      model.move(from, block.points, action, noise);
    block.reset();
    model.weigh(t, block.points, reading, block.logWeights);
  }

  private void copyAncestors(ParticleBlock block) {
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
    pending = Pending.SCATTER;
  }

  /** Resamples the other's points systematically, as they are visited. */
  @Override
  void resetTo(Filter other) {
    int count = particleSet.count;
    double[] mass = {0};
    int[] filled = {0};
    other.forEachPoint(
        (point, weight) -> {
          mass[0] += weight;
          for (; filled[0] < count && filled[0] + 0.5 < mass[0] * count; filled[0]++) {
            for (int v = 0; v < parents.length; v++) parents[v][filled[0]] = point[v];
          }
        });
    Arrays.setAll(ancestors, i -> i);
    pending = Pending.INHERIT;
  }

  @Override
  void requireDefined(int t) {
    if (!Double.isFinite(particleSet.logMass)) throw models[0].undefined(t);
  }

  @Override
  public String method() {
    return "particle";
  }

  /** N. */
  public int particles() {
    return particleSet.count;
  }

  /** The effective sample size (Σw)²/Σw² after the last reading, before any resampling. */
  public double ess() {
    return particleSet.ess;
  }

  /** Whether this step's particles are resampled. That happens as the next step begins. */
  public boolean resamples() {
    return options.resamplesAt(particleSet.count / particleSet.ess);
  }

  /** How many particles so far got no weight because the model was undefined or infinite there. */
  public long dropped() {
    return particleSet.dropped();
  }

  /**
   * The variables with no noise whose particles have run out of distinct values, each with the
   * first step at which that happened. Neither their estimates nor their spreads can be trusted.
   */
  public Map<String, Integer> exhausted() {
    return regularization.exhausted();
  }
}
