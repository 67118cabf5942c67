package dev.formiga.control.filter;

import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;

/** The exact filter of a finite plant: b_t(x') ∝ g_t(x') · Σ b_{t−1}(x) s(x'|x,u). */
final class ForwardFilter extends WeightedPointFilter {
  private final Scenario scenario;
  private final MeasurePropagator propagator;
  private final Likelihood[] likelihoods;
  private final double[] prior;

  ForwardFilter(Scenario scenario, double[] initial, OutlierGate gate) {
    super(
        scenario.plant().states().dimension(),
        scenario.plant().states()::circle,
        requireMemory(scenario),
        gate);
    Space states = scenario.plant().states();
    this.scenario = scenario;
    propagator = new MeasurePropagator((FinitePlant) scenario.plant());
    likelihoods = new Likelihood[particleSet.workers];
    Arrays.setAll(likelihoods, worker -> new Likelihood(states, Filters.sensors(scenario)));
    prior = initial.clone();
    particleSet.forEach(
        (block, worker) -> {
          double[] point = new double[states.dimension()];
          for (int i = 0; i < block.count(); i++) {
            states.point(block.first + i, point, 0);
            block.points.set(i, point);
          }
        });
  }

  private static int requireMemory(Scenario scenario) {
    Space states = scenario.plant().states();
    Memory.require(
        scenario.location().near("plant").place(),
        (8.0 * states.dimension() + 100) * states.size(),
        "a belief over every state");
    return states.size();
  }

  /** The belief before the last reading. The array is reused. */
  double[] prior() {
    return prior;
  }

  MeasurePropagator propagator() {
    return propagator;
  }

  @Override
  void move(int t, Input action) {
    propagator.push(t, action, weights(), prior);
  }

  @Override
  void weigh(ParticleBlock block, int worker, int t, double[] reading) {
    for (int i = 0; i < block.count(); i++) block.logWeights[i] = Math.log(prior[block.first + i]);
    likelihoods[worker].add(t, block.points, reading, block.logWeights);
  }

  @Override
  double misfit(int t, Points point, double[] reading) {
    return likelihoods[0].misfit(t, point, reading);
  }

  @Override
  void resetToUniform() {
    Arrays.fill(prior, 1.0 / prior.length);
  }

  /**
   * Weight on a state that this plant lacks, such as a cell that is now a wall, is spread evenly.
   */
  @Override
  void resetTo(Filter other) {
    Arrays.fill(prior, 0);
    Space states = scenario.plant().states();
    double[] unplaced = {0};
    other.forEachPoint(
        (point, weight) -> {
          int state = states.nearest(point);
          if (state >= 0) prior[state] += weight;
          else unplaced[0] += weight;
        });
    Arrays.setAll(prior, state -> prior[state] + unplaced[0] / prior.length);
  }

  /**
   * Refuses a sensor that is undefined at some state. That is allowed on a grid that only
   * approximates the plant, since the true state may never come near such a point.
   */
  @Override
  void requireDefined(int t) {
    if (!scenario.plant().hasExactKernel() || particleSet.dropped() == 0) return;
    throw scenario
        .location()
        .near("sensor")
        .error(
            "a sensor is undefined at some state at step " + t,
            "Keep each mean finite, and each std above 0, at every state");
  }

  @Override
  public String method() {
    return "forward";
  }
}
