package dev.formiga.control.feedback;

import dev.formiga.control.model.population.OutputCovariances;
import dev.formiga.control.solve.moments.MeanResponse;
import dev.formiga.runtime.Schedule;
import java.util.Optional;

/**
 * How the model believes the fleet to be spread over its states. Steps are those of the law. Each
 * class keeps its number of agents, and all feel the same reading and the same tilt.
 */
interface Marginal {
  /** A copy of the belief, which only a marginal of the same model can restore. */
  interface Saved {}

  /** The output's greatest value less its least. */
  double range();

  /** Whether another marginal's readings are in the same units, as far as that can be told. */
  boolean readsLike(Marginal other);

  /** Whether a mean output could be this fleet's, even if its agents differ much from the model. */
  boolean admits(double reading);

  /** Whether the mean output can hardly move any further. */
  boolean isSaturated();

  /** Whether a meter can show the output yet. */
  boolean hasOutput();

  Saved save();

  /** Where a law with no end takes the fleet. */
  Saved longRun();

  void restore(Saved saved);

  /** The mean output. */
  double mean();

  /** Moves to the nearest distribution with this mean output, or as near as it can. */
  void reweight(double reading);

  /**
   * Chooses the law for the next move, from the given step: the designed one, or else what agents
   * do without frames.
   */
  void selectLaw(boolean hasFrames, int lawStep);

  /** The nats by which a ζ of 1 favours one choice of an agent over another, at most. */
  double maxEffect();

  /** The nearest ζ that a frame may carry, given {@link #maxEffect}. */
  double bounded(double zeta, double effect);

  /**
   * The ζ that brings the next mean output nearest to {@code wanted}; 0 if ζ changes nothing.
   *
   * @param effect {@link #maxEffect}
   * @param guess the ζ to try first
   */
  double tiltFor(double wanted, double effect, double guess);

  /** The next mean output under ζ. */
  double next(double zeta);

  /** How the next move's output under ζ would vary with the last one's. */
  OutputCovariances covariances(double zeta);

  /**
   * The variance of one agent's expected next output under ζ, less the part that the fleet's last
   * output foretells.
   */
  default double freshVariance(double zeta) {
    OutputCovariances of = covariances(zeta);
    return of.last() > 1e-12 * range() * range()
        ? of.next() - of.across() * of.across() / of.last()
        : of.next();
  }

  /** How the next move of the classes with continuous states responds, if there are any. */
  default Optional<MeanResponse> response() {
    return Optional.empty();
  }

  /** Takes the move under ζ. */
  void advance(double zeta);

  /** The schedule of the law. */
  Schedule schedule();

  /** Moves over some steps of a run with no tilt. */
  default void advanceUntilted(boolean hasFrames, long from, long to) {
    for (long t = from; t < to; t++) {
      selectLaw(hasFrames, schedule().lawStep(t));
      advance(0);
    }
  }
}
