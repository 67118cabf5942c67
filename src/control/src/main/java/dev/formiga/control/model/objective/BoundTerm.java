package dev.formiga.control.model.objective;

import dev.formiga.control.model.Reference;
import dev.formiga.control.model.population.MoveLoss;
import dev.formiga.control.model.population.PopulationLoss;
import dev.formiga.runtime.Schedule;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** A term of an objective, for one fleet and horizon. Threads may share it. */
public interface BoundTerm {
  /** The term as it was stated. */
  Term term();

  /** What the solver minimises. */
  PopulationLoss loss();

  /** The groups whose shares are its statistic, if it is not about an output. */
  default Optional<GroupKey.Groups> groups() {
    return Optional.empty();
  }

  /** This term, if its statistic is taken from the agents' continuous states. */
  default Optional<ContinuousDensity> ofPoints() {
    return Optional.empty();
  }

  /** Whether it counts at a move. */
  default boolean counts(int move) {
    return loss().moves().get(move).size() > 0;
  }

  /** Its loss at a move that counts, given its statistic. */
  default double lossAt(int move, double[] measured) {
    return loss().moves().get(move).loss(measured);
  }

  /** The output whose mean is its statistic, if it is about one. */
  default Optional<BoundOutput> output() {
    return Optional.empty();
  }

  /**
   * Its series by key, such as {@code reference} or {@code max}, in the term's own units. Each has
   * a value for each move, which is NaN where the term does not count.
   */
  default Map<String, double[]> levels() {
    return Map.of();
  }

  /** Its output at each move under {@code ideal.action}, if it judges the fleet against that. */
  default Optional<double[]> baseline() {
    return Optional.empty();
  }

  /** This term with the signal that feedback follows replaced by one that arrives live. */
  default BoundTerm following(Reference live) {
    return this;
  }

  /**
   * What a fleet gives to each of the term's {@linkplain Term#figures figures} at one move.
   *
   * @param measured the statistic of the term's loss
   */
  List<ObjectiveFigure.StepValue> score(int move, double[] measured);

  /** Describes a plan. */
  Summary summarize(Planned plan);

  /**
   * For a limit that cannot be met, what to do to it so that it can, such as "raise max to 880".
   *
   * @param change what must be added to one of its sides, in the units of the loss's statistic
   */
  default String loosening(double change) {
    throw new IllegalStateException(term().type() + " is not a limit");
  }

  /** How many steps and sides of a run share the term's risk. A run covers the whole horizon. */
  default long exposure(Schedule schedule, int runSteps) {
    long exposed = 0;
    for (double[] level : levels().values()) {
      exposed +=
          IntStream.range(0, Math.max(runSteps, schedule.horizon()))
              .filter(t -> !Double.isNaN(level[schedule.move(t)]))
              .count();
    }
    return exposed;
  }

  /** The step to which a move's statistic belongs. */
  default int step(int move) {
    return move + output().map(BoundOutput::firstStep).orElse(1);
  }

  /**
   * What a design expects of one term. The lists have an entry for each move, which is empty where
   * the term does not count.
   *
   * @param lastLoss the last move's loss, {@linkplain MoveLoss#within within} the fleet's reach
   */
  record Planned(List<double[]> measured, List<double[]> prices, MoveLoss lastLoss) {}

  /**
   * What a term adds to a design's result.
   *
   * @param figures finite numbers, or lists of them, with their JSON names
   * @param notes sentences that the user should read
   */
  record Summary(List<Map.Entry<String, ?>> figures, List<String> notes) {}
}
