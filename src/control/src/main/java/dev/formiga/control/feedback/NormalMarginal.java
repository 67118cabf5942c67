package dev.formiga.control.feedback;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.objective.BoundOutput;
import dev.formiga.control.model.population.OutputCovariances;
import dev.formiga.control.solve.moments.DrawShifts;
import dev.formiga.control.solve.moments.MeanResponse;
import dev.formiga.control.solve.moments.NormalBelief;
import dev.formiga.runtime.Schedule;
import java.util.DoubleSummaryStatistics;
import java.util.Optional;

/**
 * The marginal of a fleet with continuous states. A tilt's nats are those between two draws that
 * lie one std to each side of the mean.
 */
final class NormalMarginal implements Marginal {
  /** A reading may be so many of the output's ranges from the plan. */
  private static final double RANGES = 3;

  private static final int MAX_STEPS_TO_SETTLE = 1 << 16;

  private final NormalBelief belief;
  private final Schedule schedule;
  private final BoundOutput output;

  /** The least and the greatest mean output of the plan. */
  private final DoubleSummaryStatistics planned;

  private double effect;

  private record Copy(NormalBelief.State state) implements Saved {}

  NormalMarginal(
      NormalBelief belief, Schedule schedule, BoundOutput output, DoubleSummaryStatistics planned) {
    this.belief = belief;
    this.schedule = schedule;
    this.output = output;
    this.planned = planned;
  }

  @Override
  public Schedule schedule() {
    return schedule;
  }

  @Override
  public double range() {
    return output.positiveRange();
  }

  @Override
  public boolean readsLike(Marginal other) {
    return other instanceof NormalMarginal normal
        && output.stated().isSameAs(normal.output.stated());
  }

  @Override
  public boolean admits(double reading) {
    double size = Math.max(Math.abs(planned.getMin()), Math.abs(planned.getMax()));
    double margin = Math.max(RANGES * range(), size);
    return reading >= planned.getMin() - margin && reading <= planned.getMax() + margin;
  }

  @Override
  public boolean isSaturated() {
    return effect <= 1e-3 * range();
  }

  @Override
  public boolean hasOutput() {
    return !Double.isNaN(belief.mean());
  }

  @Override
  public Saved save() {
    return new Copy(belief.state());
  }

  /** The output has settled once it is the same after twice as many steps. */
  @Override
  public Saved longRun() {
    NormalBelief.State before = belief.state();
    for (int steps = 16; steps <= MAX_STEPS_TO_SETTLE; steps *= 2) {
      double earlier = mean();
      advanceUntilted(true, 0, steps);
      if (Math.abs(mean() - earlier) <= 1e-5 * range()) break;
    }
    Saved settled = save();
    belief.restore(before);
    return settled;
  }

  @Override
  public void restore(Saved saved) {
    belief.restore(((Copy) saved).state);
  }

  @Override
  public double mean() {
    return belief.mean();
  }

  /** The mean over agents of the output's variance within their class. */
  double variance() {
    return belief.variance();
  }

  @Override
  public void reweight(double reading) {
    belief.reweight(reading);
  }

  @Override
  public void selectLaw(boolean hasFrames, int lawStep) {
    belief.selectLaw(hasFrames, lawStep);
    effect = hasFrames ? 2 * belief.stdsPerTilt() : 0;
  }

  @Override
  public double maxEffect() {
    return effect > 1e-9 * range() ? effect : 0;
  }

  @Override
  public double bounded(double zeta, double effect) {
    double most = effect == 0 ? 0 : 2 * DrawShifts.MOST_STDS / effect;
    return Vectors.clamp(zeta, -most, most);
  }

  @Override
  public double tiltFor(double wanted, double effect, double guess) {
    return DampedNewton.tiltFor(this, wanted, effect);
  }

  @Override
  public double next(double zeta) {
    return belief.next(zeta);
  }

  @Override
  public OutputCovariances covariances(double zeta) {
    return belief.covariances();
  }

  @Override
  public Optional<MeanResponse> response() {
    return Optional.of(belief.response());
  }

  @Override
  public void advance(double zeta) {
    belief.advance(zeta);
  }
}
