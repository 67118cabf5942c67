package dev.formiga.simulator.metrics;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.plants.bool.BooleanKernel;
import dev.formiga.control.solve.finite.Coupling;
import dev.formiga.control.solve.finite.PolicyEvaluation;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the design model expects of a trial with no faults and no feedback. NaN is unknown. */
public final class ModelPrediction {
  /** Past this many products, a forecast would take longer than it is worth. */
  private static final double MOST_WORK = 2e9;

  double cost = Double.NaN;
  double trackingRms = Double.NaN;
  double lastDistance = Double.NaN;

  /** A finite plant's distribution at each snapshot. */
  double @Nullable [][] marginals;

  /** A linear plant's standard deviations, as [snapshot][variable]. */
  double @Nullable [][] deviations;

  private final TrialContext world;
  private final Map<Integer, double[]> means = new HashMap<>();

  /** Knows nothing. */
  public ModelPrediction(TrialContext world) {
    this.world = world;
  }

  public static ModelPrediction of(TrialContext world, SnapshotRecorder album) {
    ModelPrediction forecast = new ModelPrediction(world);
    if (world.feedbackDeviates() || world.controller.schedule().lawStep(world.steps - 1) < 0)
      return forecast;
    if (!world.isFinite()) {
      LinearPrediction.fill(world, album, forecast);
    } else if (world.gridded.law() instanceof FiniteLaw law) {
      Coupling coupling = affordable(world);
      if (coupling != null) forecast.fill(new PolicyEvaluation(coupling, law), album);
    }
    return forecast;
  }

  private static @Nullable Coupling affordable(TrialContext world) {
    try {
      Coupling coupling = Synthesizer.coupling(world.problem());
      Kernel kernel = coupling.kernel(0);
      double pair =
          10 + (kernel instanceof BooleanKernel ? world.states.dimension() : kernel.rowSize());
      return pair * kernel.states() * kernel.actions() * world.steps <= MOST_WORK ? coupling : null;
    } catch (InputException noDesignModel) {
      return null; // a swarm may be simulated that could not be designed for
    }
  }

  /** A channel's expected value at each step, or null if it is unknown. */
  double @Nullable [] means(int channel) {
    return means.get(channel);
  }

  void put(int channel, int t, double value) {
    means.computeIfAbsent(channel, key -> SeriesBuilder.unknown(world.steps + 1))[t] = value;
  }

  private void fill(PolicyEvaluation prediction, SnapshotRecorder album) {
    double[][] kept = new double[album.snapshotSteps.length][];
    RunTotals score = new RunTotals(world);
    Occupancy census = new Occupancy(world.states.size());
    double before = 0;
    for (int t = 0; ; t++) {
      double[] marginal = prediction.marginal();
      int snapshot = Arrays.binarySearch(album.snapshotSteps, t);
      if (snapshot >= 0) kept[snapshot] = marginal;
      putStates(t, marginal);
      if (world.scenario.objective().isPresent())
        putObjective(new StepContext(world, t), marginal, census, score);
      if (t == world.firstCharged()) before = prediction.cost();
      if (t == world.endCharged())
        cost = Double.isInfinite(before) ? before : prediction.cost() - before;
      if (t == world.steps) break;
      prediction.advance();
    }
    marginals = kept;
    cost = (cost + score.populationCost) / world.costDivisor();
    trackingRms = Math.sqrt(score.trackingSquares / world.steps);
    lastDistance = score.lastDistance;
  }

  private void putStates(int t, double[] marginal) {
    double[] values = world.states instanceof NamedSpace ? marginal : world.states.mean(marginal);
    for (int channel = 0; channel < world.channels.states; channel++)
      put(channel, t, values[channel]);
  }

  /** Scores the marginal as if it were a fleet's census. */
  private void putObjective(
      StepContext stage, double[] marginal, Occupancy census, RunTotals score) {
    StepStats tally = world.channels.newTally();
    census.clear();
    for (int x = 0; x < marginal.length; x++) {
      if (marginal[x] > 0) census.add(x, marginal[x] * world.plants);
    }
    score.addOccupancy(stage, census, tally);
    score.endStep(stage, tally);
    int channel = world.track != null ? world.channels.output : world.channels.distance;
    put(channel, stage.t, tally.mean(channel));
  }
}
