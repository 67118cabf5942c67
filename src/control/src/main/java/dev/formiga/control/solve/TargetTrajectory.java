package dev.formiga.control.solve;

import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.density.NormalIdeal;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where a scenario wants the state to be at each step of a run. Threads may share one. */
public final class TargetTrajectory {
  private final Space states;
  private final Schedule schedule;
  private final @Nullable Distribution distribution;
  private final @Nullable PerStep<NormalIdeal> normal;
  private final @Nullable PerStep<StepTarget> targets;

  /**
   * An ideal at one step. Its arrays are shared: do not change them.
   *
   * @param probabilities S over a finite plant's states; empty for any other plant
   * @param mean of each variable
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record StepTarget(double[] probabilities, double[] mean) {}

  /** The targets of a scenario's {@code ideal.state}, or else of its density term. */
  public TargetTrajectory(Scenario scenario) {
    Space space = scenario.plant().states();
    Distribution stated =
        scenario.ideals() instanceof Ideals.Finite finite && !finite.conditional()
            ? finite.state()
            : null;
    Distribution ideal =
        stated != null ? stated : scenario.objective().flatMap(Objective::target).orElse(null);
    PerStep<NormalIdeal> linearIdeal =
        scenario.ideals() instanceof Ideals.Normal linear ? linear.state() : null;
    states = space;
    schedule = scenario.schedule();
    distribution = ideal;
    normal = linearIdeal;
    if (ideal != null && space.size() == 0) {
      targets =
          new PerStep<>(ideal.uses("t"), t -> new StepTarget(new double[0], ideal.meansAt(t)));
    } else if (ideal != null) {
      targets = new PerStep<>(ideal.uses("t"), t -> target(space, ideal, t));
    } else {
      targets =
          linearIdeal == null
              ? null
              : new PerStep<>(
                  linearIdeal.varies(),
                  t -> new StepTarget(new double[0], linearIdeal.at(t).mean().getDDRM().getData()));
    }
  }

  /** False if there is no ideal, or if it depends on the step before. */
  public boolean exists() {
    return targets != null;
  }

  /** Whether the ideal says anything of a variable. */
  public boolean concerns(int variable) {
    if (normal != null)
      return IntStream.rangeClosed(1, normal.varies() ? schedule.steps() : 1)
          .anyMatch(t -> normal.at(t).concerns(variable));
    if (distribution == null || states instanceof NamedSpace) return exists();
    return distribution.concerns(variable);
  }

  /** The ideal at a step from 1 on, or null if there is none. Past the horizon it starts again. */
  public @Nullable StepTarget at(long t) {
    if (targets == null || t < 1) return null;
    return targets.at((int) (schedule.isEndless() ? t : schedule.move(t - 1) + 1));
  }

  private static StepTarget target(Space states, Distribution ideal, int t) {
    double[] probabilities = ideal.logProbabilitiesAt(t);
    Arrays.setAll(probabilities, x -> Math.exp(probabilities[x]));
    return new StepTarget(probabilities, states.mean(probabilities));
  }
}
