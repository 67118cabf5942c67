package dev.formiga.control.filter;

import dev.formiga.control.internal.numerics.Vectors;
import java.util.function.ObjDoubleConsumer;

/**
 * The belief p(x_t | y_0..y_t), advanced a step at a time in constant memory. {@link Filters} makes
 * one for a scenario. For one thread at a time; it spreads its own work over all cores.
 *
 * <p>A reading has one number for each of the sensors' names, NaN where it is missing.
 */
public abstract class Filter {
  /** What an impossible reading adds to the log-likelihood: the log of the least double. */
  private static final double LOG_OF_IMPOSSIBLE = Math.log(Double.MIN_VALUE);

  /**
   * How many restarts are tried. Particles may miss the state once, and on a plant with no bounds
   * each restart spreads them wider.
   */
  private static final int MAX_RESTARTS = 5;

  private final OutlierGate gate;
  private int step = -1;

  /** How many readings in a row have been set aside. */
  private int collapses;

  private boolean startsAnywhere;

  /** Whether the first belief is that of another filter. */
  private boolean inherited;

  private double logLikelihood;
  private ReadingOutcome outcome = ReadingOutcome.MISSING;

  /** What became of a step's reading. */
  public enum ReadingOutcome {
    /** The belief explained it, and now includes it. */
    USED,
    /** Every value was missing, so the belief is a prediction. */
    MISSING,
    /** The belief could not explain it, and goes on without it. */
    SET_ASIDE,
    /** The belief could not explain it, and now includes it all the same. */
    FORCED,
    /** The belief could not explain it, and has started again from it. */
    RESTARTED,
    /** Not even a fresh start could explain it, and the belief is now spread over all states. */
    LOST;

    /** Whether the belief goes on without a reading that it was given. */
    public boolean isRejection() {
      return this == SET_ASIDE || this == LOST;
    }

    /** Whether the belief could not explain the reading. */
    public boolean isCollapse() {
      return this != USED && this != MISSING;
    }
  }

  Filter(OutlierGate gate) {
    this.gate = gate;
  }

  /** Makes the next step start from a uniform belief, as when joining a run that is under way. */
  public final void startAnywhere() {
    startsAnywhere = true;
  }

  /**
   * Makes the first step start from another filter's belief, in place of the scenario's initial
   * distribution. That belief must be about the same variables, at that step and before its
   * reading.
   */
  public final void startFrom(Filter other) {
    resetTo(other);
    collapses = other.collapses;
    inherited = true;
  }

  /** The next step of a plant that has no actions. */
  public final ReadingOutcome next(double... reading) {
    return next(Input.NONE, reading);
  }

  /**
   * Moves on by an action, then takes a reading. The first call sees x_0 and ignores the action.
   */
  public final ReadingOutcome next(Input action, double... reading) {
    return next(step + 1, action, reading);
  }

  /** Takes the next step at a given t, for a schedule that repeats or a run that is joined late. */
  public final ReadingOutcome next(int t, Input action, double... reading) {
    // No reading has confirmed the first belief, so a reading that contradicts it is not set aside.
    if (step >= 0) move(step, action);
    else if (gate.forgets() && !inherited) collapses = gate.patience();
    step = t;
    if (startsAnywhere) {
      ignore(reading);
      resetToUniform();
      startsAnywhere = false;
    }
    int present = 0;
    for (double value : reading) present += Double.isNaN(value) ? 0 : 1;
    double logEvidence = weigh(t, reading);
    if (present == 0) {
      outcome = ReadingOutcome.MISSING;
    } else if (explains(logEvidence, reading, present)) {
      outcome = ReadingOutcome.USED;
      collapses = 0;
    } else {
      outcome = recover(Double.isFinite(logEvidence), reading, present);
    }
    if (present > 0) logLikelihood += logEvidence > -1e300 ? logEvidence : LOG_OF_IMPOSSIBLE;
    requireDefined(t);
    return outcome;
  }

  private boolean explains(double logEvidence, double[] reading, int present) {
    return Double.isFinite(logEvidence) && misfit(step, reading) <= gate.misfit() + present;
  }

  private ReadingOutcome recover(boolean possible, double[] reading, int present) {
    if (collapses < gate.patience()) {
      collapses++;
      ignore(reading);
      return ReadingOutcome.SET_ASIDE;
    }
    if (possible && !gate.forgets() && misfit(step, reading) < 1e100) return ReadingOutcome.FORCED;
    for (int attempt = 0; attempt < MAX_RESTARTS; attempt++) {
      resetToUniform();
      if (explains(weigh(step, reading), reading, present)) return ReadingOutcome.RESTARTED;
    }
    ignore(reading);
    return ReadingOutcome.LOST;
  }

  private void ignore(double[] reading) {
    weigh(step, Vectors.unknown(reading.length));
  }

  /** Makes the prediction from step t the prior. */
  abstract void move(int t, Input action);

  /**
   * Sets the belief to the prior given a reading, and returns ln p(reading). It may be repeated.
   */
  abstract double weigh(int t, double[] reading);

  /** How much worse than a perfect fit the reading just weighed was explained, in nats. */
  abstract double misfit(int t, double[] reading);

  /** Replaces the prior by one that is spread over all states. */
  abstract void resetToUniform();

  /** Replaces the prior by the one of this filter's form that is nearest to another's belief. */
  abstract void resetTo(Filter other);

  /** Refuses a belief that the scenario's own expressions have left undefined. */
  abstract void requireDefined(int t);

  /** "kalman", "extended" for the extended Kalman filter, "forward" or "particle". */
  public abstract String method();

  /** The mean of a state variable. That of a periodic one is its mean direction. */
  public abstract double mean(int variable);

  /** The RMS distance of a state variable from its {@link #mean}, the short way round a circle. */
  public abstract double std(int variable);

  /**
   * A state variable's quantiles at some levels, each between 0 and 1. Those of a periodic variable
   * lie within half a turn of its mean, and so may pass an end of its range.
   */
  public abstract double[] quantiles(int variable, double... levels);

  /**
   * Visits the belief as points with weights that sum to 1. A normal belief is given as 2n points
   * with its mean and covariance. The array is reused.
   */
  public abstract void forEachPoint(ObjDoubleConsumer<double[]> visitor);

  /** The step of the last reading, or −1 before the first. */
  public final int step() {
    return step;
  }

  /** What became of the last reading. */
  public final ReadingOutcome outcome() {
    return outcome;
  }

  /** ln p(y_0..y_t). A reading that was set aside counts too; an impossible one as −744.4. */
  public final double logLikelihood() {
    return logLikelihood;
  }
}
