package dev.formiga.control.feedback;

import dev.formiga.control.model.objective.BoundOutput;
import dev.formiga.control.solve.population.ClassProblem;
import dev.formiga.control.solve.population.FleetProblem;
import dev.formiga.runtime.Controller;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * How the model believes the fleet to be spread over its states. Steps are those of the law. Each
 * class keeps its number of agents, and all feel the same reading and the same tilt.
 */
final class Marginal {
  /**
   * The most nats by which a tilt may favour one action over another. That is enough to raise the
   * least probability that a table stores, 2⁻³⁰, to about a half.
   */
  private static final double MAX_NATS = 21;

  /** The most nats by which one reading shifts the belief, so that an outlier empties no state. */
  private static final double MAX_REWEIGHT = 4;

  private final List<ClassMarginal> classes = new ArrayList<>();
  private final double lowest;
  private final double range;

  /** A copy of the belief. */
  record Saved(List<ClassMarginal.Saved> classes) {}

  Marginal(FleetProblem problem, Controller controller, BoundOutput output) {
    lowest = output.least();
    range = output.range();
    for (ClassProblem each : problem.classes()) {
      int index = classes.size();
      Controller own = controller.forClass(problem.scenario().classes().get(index).name());
      classes.add(
          new ClassMarginal(
              index, each.agents() / problem.population().agents(), each.mdp(), own, output));
    }
  }

  /** The output's greatest value less its least. */
  double range() {
    return range;
  }

  /** Whether a mean output could be this fleet's, even if its agents differ much from the model. */
  boolean admits(double reading) {
    double margin = Math.max(range, Math.abs(lowest));
    return reading >= lowest - margin && reading <= lowest + range + margin;
  }

  /** Whether the mean output is within a hundredth of the range of its least or greatest value. */
  boolean isSaturated() {
    double mean = mean();
    double least = classes.stream().mapToDouble(each -> each.share * each.extreme(-1)).sum();
    double greatest = classes.stream().mapToDouble(each -> each.share * each.extreme(1)).sum();
    return Math.min(mean - least, greatest - mean) <= 0.01 * (greatest - least);
  }

  /** Whether a meter can show the output yet. One that names the action needs a first move. */
  boolean hasOutput() {
    return classes.get(0).hasOutput();
  }

  Saved save() {
    return new Saved(classes.stream().map(ClassMarginal::save).toList());
  }

  /** Where a law with no end takes the fleet. */
  Saved longRun() {
    return new Saved(classes.stream().map(ClassMarginal::longRun).toList());
  }

  void restore(Saved saved) {
    for (int c = 0; c < classes.size(); c++) classes.get(c).restore(saved.classes.get(c));
  }

  /** The mean output. */
  double mean() {
    return ofFleet(each -> each.reweighted(0)).mean();
  }

  /**
   * Moves to the nearest distribution with this mean output, μ ∝ μ·exp(θ·output), or as near as it
   * can.
   */
  void reweight(double reading) {
    if (range == 0) return;
    double theta =
        NewtonRootFinder.of(
            tried -> ofFleet(each -> each.reweighted(tried)),
            reading,
            MAX_REWEIGHT / range,
            1e-9 * range);
    classes.forEach(each -> each.reweight(theta));
  }

  /**
   * Chooses the law for the next move, from the given step: the designed one, or else what agents
   * do without frames.
   */
  void follow(boolean hasFrames, int lawStep) {
    classes.forEach(each -> each.follow(hasFrames, lawStep));
  }

  /** The ζ that brings the next mean output nearest to {@code wanted}; 0 if ζ changes nothing. */
  double steer(double wanted) {
    double maxEffect = classes.stream().mapToDouble(ClassMarginal::maxEffect).max().orElseThrow();
    return maxEffect <= 1e-9 * range
        ? 0
        : NewtonRootFinder.of(
            zeta -> ofFleet(each -> each.next(zeta)), wanted, MAX_NATS / maxEffect, 1e-7 * range);
  }

  /** Takes the move under ζ. */
  void advance(double zeta) {
    classes.forEach(each -> each.advance(zeta));
  }

  /**
   * The mean over all agents, and its slope, which is the mean of the variances within the classes.
   */
  private NewtonRootFinder.TiltedMoments ofFleet(
      Function<ClassMarginal, NewtonRootFinder.TiltedMoments> ofClass) {
    double mean = 0;
    double variance = 0;
    for (ClassMarginal each : classes) {
      NewtonRootFinder.TiltedMoments moments = ofClass.apply(each);
      mean += each.share * moments.mean();
      variance += each.share * moments.variance();
    }
    return new NewtonRootFinder.TiltedMoments(mean, variance);
  }
}
