package dev.formiga.control.solve.moments;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.objective.Baseline;
import dev.formiga.control.model.objective.BoundOutput;
import dev.formiga.control.model.objective.TermOutput;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.population.FiniteClasses;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.Sampler;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * What outputs do when every agent follows {@code ideal.action} from {@code initial}. For a
 * schedule that repeats or has no end it is the long run. Threads may share it.
 */
final class IdealActionOutputs implements Baseline {
  /** An output's range is that of one block of each class, over so many moves at most. */
  private static final int MOVES_FOR_RANGE = 16;

  private static final int POINTS = 1 << 15;

  /** The long run is the later half of a run that doubles from and to these lengths. */
  private static final int SHORTEST_RUN = 128;

  private static final int LONGEST_RUN = 4096;
  private static final int LONGEST_EXACT_RUN = 1 << 16;

  private final Fleet fleet;
  private final Optional<FiniteClasses> finite;

  IdealActionOutputs(Fleet steered, Optional<FiniteClasses> finite) {
    this.finite = finite;
    Scenario scenario = steered.scenario;
    fleet =
        scenario.planStart().isEmpty()
            ? steered
            : new Fleet(scenario, c -> IdealActionRun.scenario(scenario, c));
  }

  @Override
  public synchronized double range(TermOutput stated) {
    FleetOutput output = FleetOutput.of(stated, fleet);
    int moves = Math.min(MOVES_FOR_RANGE, fleet.scenario.schedule().steps());
    FleetSample.Measured[] measured = sample(output, 1).advance(moves)[0];
    double range =
        Arrays.stream(measured).mapToDouble(FleetSample.Measured::greatest).max().orElseThrow()
            - Arrays.stream(measured).mapToDouble(FleetSample.Measured::least).min().orElseThrow();
    return Double.isFinite(range) ? range : 0;
  }

  private FleetSample sample(FleetOutput output, int points) {
    Schedule schedule = fleet.scenario.schedule();
    List<Supplier<Sampler>> ideals = fleet.agents.stream().map(AgentModel::idealSamplers).toList();
    return new FleetSample(
        fleet,
        List.of(output),
        IntStream.range(0, fleet.classes()).map(c -> points).toArray(),
        c -> {
          Sampler ideal = ideals.get(c).get();
          return (t, state, random, action) ->
              ideal.sample(schedule.move(t), state, random, action);
        });
  }

  @Override
  public synchronized double[] means(BoundOutput bound) {
    double[] means = ofContinuousClasses(bound);
    finite.ifPresent(others -> Vectors.combine(means, 1, others.baseline(bound), means));
    return means;
  }

  private double[] ofContinuousClasses(BoundOutput bound) {
    FleetOutput output = FleetOutput.of(bound.stated(), fleet);
    Run run = output.isExact ? new ExactRun(output) : new SampledRun(sample(output, POINTS));
    Schedule schedule = fleet.scenario.schedule();
    int cycle = schedule.steps();
    if (!schedule.repeats() && !schedule.isEndless()) return run.advance(cycle);

    int length = cycle * ((SHORTEST_RUN / 2 - 1) / cycle + 1);
    double[] means = meanCycle(run.advance(length), cycle);
    int longest = Math.max(output.isExact ? LONGEST_EXACT_RUN : LONGEST_RUN, 8 * cycle);
    for (; length < longest; length *= 2) {
      double[] earlier = means;
      means = meanCycle(run.advance(length), cycle);
      Vectors.combine(earlier, -1, means, earlier);
      double change = Vectors.norm(earlier) / Math.sqrt(cycle);
      if (change <= 2 * run.error() + 1e-9 * bound.range()) return means;
    }
    // A level that needs a baseline which never settles is then refused as not finite.
    return Vectors.unknown(cycle);
  }

  private static double[] meanCycle(double[] values, int cycle) {
    double[] means = new double[cycle];
    for (int t = 0; t < values.length; t++) means[t % cycle] += values[t] * cycle / values.length;
    return means;
  }

  private interface Run {
    /** The output's mean during each of the next moves. */
    double[] advance(int moves);

    /** The standard error of the last of those means. */
    double error();
  }

  private static final class SampledRun implements Run {
    private final FleetSample sample;
    private double error;

    SampledRun(FleetSample sample) {
      this.sample = sample;
    }

    @Override
    public double[] advance(int moves) {
      FleetSample.Measured[] measured = sample.advance(moves)[0];
      error = Math.sqrt(measured[moves - 1].error());
      return Arrays.stream(measured).mapToDouble(FleetSample.Measured::mean).toArray();
    }

    @Override
    public double error() {
      return error;
    }
  }

  private final class ExactRun implements Run {
    private final FleetOutput output;
    private List<MultivariateNormal> states = fleet.initial();
    private int now;

    ExactRun(FleetOutput output) {
      this.output = output;
    }

    @Override
    public double[] advance(int moves) {
      double[] means = new double[moves];
      for (int i = 0; i < moves; i++) {
        int move = fleet.scenario.schedule().move(now++);
        List<ClassMotion> motions = fleet.move(move, states, fleet.idealDraws(move, states));
        means[i] = fleet.mean(output, move, motions);
        states = ClassMotion.ends(motions);
      }
      return means;
    }

    @Override
    public double error() {
      return 0;
    }
  }
}
