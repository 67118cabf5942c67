package dev.formiga.control.feedback;

import dev.formiga.control.model.population.OutputCovariances;
import dev.formiga.control.solve.moments.MeanResponse;
import dev.formiga.runtime.Schedule;
import java.util.Optional;

/**
 * The marginal of a fleet in which some classes have a finite set of states, and the others have
 * continuous ones. The mean output is the sum of the two kinds' parts, and both feel the same tilt.
 */
final class MixedMarginal implements Marginal {
  private final TableMarginal finite;
  private final NormalMarginal continuous;

  /** The {@link #maxEffect} of the finite classes under the selected law. */
  private double finiteEffect;

  private record Copy(Saved finite, Saved continuous) implements Saved {}

  MixedMarginal(TableMarginal finite, NormalMarginal continuous) {
    this.finite = finite;
    this.continuous = continuous;
  }

  @Override
  public Schedule schedule() {
    return continuous.schedule();
  }

  @Override
  public double range() {
    return continuous.range();
  }

  @Override
  public boolean readsLike(Marginal other) {
    return other instanceof MixedMarginal mixed && continuous.readsLike(mixed.continuous);
  }

  /** The continuous classes judge a reading by the plan of the whole fleet. */
  @Override
  public boolean admits(double reading) {
    return continuous.admits(reading);
  }

  @Override
  public boolean isSaturated() {
    return continuous.isSaturated() && finite.isSaturated();
  }

  @Override
  public boolean hasOutput() {
    return continuous.hasOutput() && finite.hasOutput();
  }

  @Override
  public Saved save() {
    return new Copy(finite.save(), continuous.save());
  }

  @Override
  public Saved longRun() {
    return new Copy(finite.longRun(), continuous.longRun());
  }

  @Override
  public void restore(Saved saved) {
    finite.restore(((Copy) saved).finite);
    continuous.restore(((Copy) saved).continuous);
  }

  @Override
  public double mean() {
    return finite.mean() + continuous.mean();
  }

  /** The two kinds share the difference from the reading in proportion to their variances. */
  @Override
  public void reweight(double reading) {
    double ofFinite = finite.variance();
    double ofContinuous = continuous.variance();
    if (!(ofFinite + ofContinuous > 0)) return;
    double change = (reading - mean()) / (ofFinite + ofContinuous);
    if (ofFinite > 0) finite.reweight(finite.mean() + change * ofFinite);
    continuous.reweight(continuous.mean() + change * ofContinuous);
  }

  @Override
  public void selectLaw(boolean hasFrames, int lawStep) {
    finite.selectLaw(hasFrames, lawStep);
    continuous.selectLaw(hasFrames, lawStep);
    finiteEffect = hasFrames ? finite.maxEffect() : 0;
  }

  @Override
  public double maxEffect() {
    return Math.max(finiteEffect, continuous.maxEffect());
  }

  /** A kind that the tilt does not move sets no bound on it. */
  @Override
  public double bounded(double zeta, double effect) {
    if (finiteEffect == 0) return continuous.bounded(zeta, continuous.maxEffect());
    double within = finite.bounded(zeta, finiteEffect);
    return continuous.maxEffect() == 0
        ? within
        : continuous.bounded(within, continuous.maxEffect());
  }

  @Override
  public double tiltFor(double wanted, double effect, double guess) {
    return continuous.maxEffect() == 0
        ? finite.tiltFor(wanted - continuous.next(0), finiteEffect, guess)
        : DampedNewton.tiltFor(this, wanted, effect);
  }

  @Override
  public double next(double zeta) {
    return finite.next(zeta) + continuous.next(zeta);
  }

  @Override
  public OutputCovariances covariances(double zeta) {
    return finite.covariances(zeta).plus(1, continuous.covariances(zeta));
  }

  @Override
  public Optional<MeanResponse> response() {
    return continuous.response();
  }

  @Override
  public void advance(double zeta) {
    finite.advance(zeta);
    continuous.advance(zeta);
  }
}
