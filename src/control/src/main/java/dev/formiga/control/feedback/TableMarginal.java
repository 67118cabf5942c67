package dev.formiga.control.feedback;

import dev.formiga.control.feedback.NewtonRootFinder.TiltedMoments;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.objective.BoundOutput;
import dev.formiga.control.model.population.OutputCovariances;
import dev.formiga.runtime.Schedule;
import java.util.List;
import java.util.function.Function;

/** The marginal of a fleet with finitely many states, as the share of agents in each. */
final class TableMarginal implements Marginal {
  /**
   * The most nats by which a tilt may favour one action over another. That is enough to raise the
   * least probability that a table stores, 2⁻³⁰, to about a half.
   */
  private static final double MAX_NATS = 21;

  /** The most nats by which one reading shifts the belief, so that an outlier empties no state. */
  private static final double MAX_REWEIGHT = 4;

  private final List<ClassMarginal> classes;
  private final Schedule schedule;
  private final double lowest;
  private final double range;

  private record Copy(List<ClassMarginal.Saved> classes) implements Saved {}

  TableMarginal(List<ClassChain> chains, BoundOutput output) {
    lowest = output.least();
    range = output.range();
    schedule = chains.get(0).schedule;
    classes = chains.stream().map(ClassMarginal::new).toList();
  }

  @Override
  public double range() {
    return range;
  }

  @Override
  public boolean admits(double reading) {
    double margin = Math.max(range, Math.abs(lowest));
    return reading >= lowest - margin && reading <= lowest + range + margin;
  }

  /** Whether the mean output is within a hundredth of the range of its least or greatest value. */
  @Override
  public boolean isSaturated() {
    double mean = mean();
    double least = classes.stream().mapToDouble(each -> each.share * each.extreme(-1)).sum();
    double greatest = classes.stream().mapToDouble(each -> each.share * each.extreme(1)).sum();
    return Math.min(mean - least, greatest - mean) <= 0.01 * (greatest - least);
  }

  /** Whether a meter can show the output yet. One that names the action needs a first move. */
  @Override
  public boolean hasOutput() {
    return classes.get(0).hasOutput();
  }

  @Override
  public Saved save() {
    return new Copy(classes.stream().map(ClassMarginal::save).toList());
  }

  @Override
  public Saved longRun() {
    return new Copy(classes.stream().map(ClassMarginal::longRun).toList());
  }

  @Override
  public void restore(Saved saved) {
    for (int c = 0; c < classes.size(); c++) classes.get(c).restore(((Copy) saved).classes.get(c));
  }

  @Override
  public double mean() {
    return ofFleet(each -> each.reweighted(0)).mean();
  }

  /** The mean over agents of the output's variance within their class. */
  double variance() {
    return ofFleet(each -> each.reweighted(0)).variance();
  }

  /**
   * Moves to the nearest distribution with this mean output, μ ∝ μ·exp(θ·output), or as near as it
   * can.
   */
  @Override
  public void reweight(double reading) {
    if (range == 0) return;
    double theta =
        NewtonRootFinder.of(
            tried -> ofFleet(each -> each.reweighted(tried)),
            reading,
            MAX_REWEIGHT / range,
            1e-9 * range,
            0);
    classes.forEach(each -> each.reweight(theta));
  }

  @Override
  public void selectLaw(boolean hasFrames, int lawStep) {
    classes.forEach(each -> each.selectLaw(hasFrames, lawStep));
  }

  /** The most by which one agent's choice can change its next output, or 0 if none can. */
  @Override
  public double maxEffect() {
    double most = classes.stream().mapToDouble(ClassMarginal::maxEffect).max().orElseThrow();
    return most <= 1e-9 * range ? 0 : most;
  }

  @Override
  public double bounded(double zeta, double effect) {
    return effect == 0 ? 0 : Vectors.clamp(zeta, -MAX_NATS / effect, MAX_NATS / effect);
  }

  @Override
  public double tiltFor(double wanted, double effect, double guess) {
    return effect == 0
        ? 0
        : NewtonRootFinder.of(
            zeta -> ofFleet(each -> each.next(zeta)),
            wanted,
            MAX_NATS / effect,
            1e-7 * range,
            guess);
  }

  @Override
  public double next(double zeta) {
    return ofFleet(each -> each.next(zeta)).mean();
  }

  @Override
  public OutputCovariances covariances(double zeta) {
    OutputCovariances sum = OutputCovariances.NONE;
    for (ClassMarginal each : classes) sum = sum.plus(each.share, each.covariances(zeta));
    return sum;
  }

  @Override
  public Schedule schedule() {
    return schedule;
  }

  @Override
  public boolean readsLike(Marginal other) {
    return range == other.range();
  }

  @Override
  public void advance(double zeta) {
    classes.forEach(each -> each.advance(zeta));
  }

  /**
   * The mean over all agents, and its slope, which is the mean of the variances within the classes.
   */
  private TiltedMoments ofFleet(Function<ClassMarginal, TiltedMoments> ofClass) {
    double mean = 0;
    double variance = 0;
    for (ClassMarginal each : classes) {
      TiltedMoments moments = ofClass.apply(each);
      mean += each.share * moments.mean();
      variance += each.share * moments.variance();
    }
    return new TiltedMoments(mean, variance);
  }
}
