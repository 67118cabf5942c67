package dev.formiga.control.solve.affine;

import dev.formiga.control.model.Family;
import dev.formiga.control.scenario.Scenario;
import java.util.Optional;

/** How far an agent may be from a law's path, and whether that path stays within its ranges. */
final class PathLimits {
  /**
   * By default, a variable may leave the path by so many of its stds. Limits on the actions give
   * the deviations far longer tails than a normal has.
   */
  private static final double STDS_FROM_PATH = 20;

  /** If that is less, it may leave the path by this share of its range. */
  private static final double RANGE_FROM_PATH = 0.2;

  private final Scenario scenario;
  private final PathProblem problem;

  PathLimits(Scenario scenario, PathProblem problem) {
    this.scenario = scenario;
    this.problem = problem;
  }

  /**
   * A variable's limit at one step.
   *
   * @param offset how far its mean may be from the path
   * @param reach how far from that mean one outcome of the random variables may have taken it
   */
  float maxDeviation(int variable, double std, double offset, double reach) {
    double range = problem.range(variable);
    // However wide the spread becomes, a state that is a whole range away is far.
    double spread = STDS_FROM_PATH * std;
    double usual = Math.max(RANGE_FROM_PATH * range, spread < range ? spread : range);
    usual = Math.min(range, usual + reach);
    Double stated =
        scenario.family() instanceof Family.AboutPath family
            ? family.maxDeviation().get(problem.axis(variable).name())
            : null;
    double most = stated == null ? offset + usual : stated;
    return (float) Math.max(Float.MIN_NORMAL, Math.min(most, Float.MAX_VALUE));
  }

  /** A note, if a variable leaves its range somewhere along a path. */
  Optional<String> noteOnRange(double[][] path, int variable) {
    int outside = problem.firstOutOfRange(path, variable);
    if (outside < 0) return Optional.empty();
    return Optional.of(
        "The path leaves the range of %s%s. A range is no limit here: add a cost that keeps it inside, or widen the range."
            .formatted(problem.axis(variable).name(), atStep(outside)));
  }

  /** The words that name a step, of which a law for all steps needs none. */
  String atStep(int step) {
    return scenario.schedule().isEndless() ? "" : " at step " + step;
  }
}
