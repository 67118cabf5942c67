package dev.formiga.control.internal.ode;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Integrates dy/dt = f(y) to 1e-6, for a block of items at a time. Each item has its own step
 * length, so its result does not depend on the others. Items start with an explicit method. Those
 * that it does not finish soon are stiff or slide along a jump in f, and go on with an implicit
 * one. An instance serves one thread.
 */
public final class RateIntegrator {
  private static final int EXPLICIT_STEPS = 150;
  private static final int MAX_STEPS = 20_000;

  /** A step shorter than this share of the time so far makes no progress. */
  private static final double SHORTEST_STEP = 1e-16;

  private final RateFunction function;
  private final Accuracy accuracy;
  private final int variables;
  private final StepAttempt attempt;
  private final StepAttempt.Method explicit;
  private StepAttempt.@Nullable Method implicit;

  // The items that are not finished are kept at the front. These give each one's place in the
  // caller's block, and the seconds that it has covered.
  private final int[] items;
  private final double[] elapsed;

  /** Each item's greatest error, as a share of what is allowed. */
  private final double[] errors;

  /**
   * Makes room for blocks of up to {@code capacity} items.
   *
   * @param units for each variable, the size to which 1e-6 refers
   * @param held how many columns follow the variables
   */
  public RateIntegrator(RateFunction function, double[] units, int held, int capacity) {
    this.function = function;
    accuracy = new Accuracy(units);
    variables = units.length;
    attempt = new StepAttempt(variables, variables + held, capacity);
    explicit = new DormandPrince(function, attempt);
    items = new int[capacity];
    elapsed = new double[capacity];
    errors = new double[capacity];
  }

  /** The most items in a block. */
  public int capacity() {
    return items.length;
  }

  /**
   * Writes y after so many seconds, as [variable][item]. An item that cannot be integrated, because
   * its rates become undefined or need over 20,000 steps, gets NaN.
   *
   * @param columns the variables at the start, and then the held values; they are not changed
   */
  public void integrate(double[][] columns, int count, double seconds, double[][] out) {
    for (int c = 0; c < columns.length; c++) {
      System.arraycopy(columns[c], 0, attempt.point[c], 0, count);
      if (c >= variables) continue;
      System.arraycopy(columns[c], 0, attempt.start[c], 0, count);
      Arrays.fill(out[c], 0, count, Double.NaN);
    }
    for (int i = 0; i < count; i++) items[i] = i;
    Arrays.fill(elapsed, 0, count, 0);
    Arrays.fill(attempt.length, 0, count, seconds);
    function.evaluate(attempt.point, count, attempt.startRate);
    for (int step = 0, active = count; active > 0 && step < MAX_STEPS; step++) {
      (step < EXPLICIT_STEPS ? explicit : implicit()).step(active);
      measureErrors(active);
      active = acceptOrReject(active, seconds, out);
    }
  }

  private StepAttempt.Method implicit() {
    if (implicit == null) {
      RateFunction ramped = new RampedRates(function, accuracy, variables, capacity());
      implicit = new Rosenbrock(ramped, attempt, accuracy);
    }
    return implicit;
  }

  private void measureErrors(int active) {
    Arrays.fill(errors, 0, active, 0);
    for (int v = 0; v < variables; v++) {
      double[] error = attempt.error[v];
      double[] start = attempt.start[v];
      for (int i = 0; i < active; i++)
        errors[i] = Math.max(errors[i], Math.abs(error[i]) / accuracy.tolerance(v, start[i]));
    }
  }

  /** Keeps the steps that were accurate and chooses the next. Returns how many items go on. */
  private int acceptOrReject(int active, double seconds, double[][] out) {
    int kept = 0;
    for (int i = 0; i < active; i++) {
      boolean accepted = errors[i] <= 1;
      if (accepted && attempt.length[i] >= seconds - elapsed[i]) {
        for (int v = 0; v < variables; v++) out[v][items[i]] = attempt.point[v][i];
        continue;
      }
      double time = elapsed[i] + (accepted ? attempt.length[i] : 0);
      double length = attempt.length[i] * growth(errors[i]);
      if (!(length > SHORTEST_STEP * Math.max(time, SHORTEST_STEP * seconds))) continue;
      for (int v = 0; v < variables; v++) {
        attempt.start[v][kept] = (accepted ? attempt.point : attempt.start)[v][i];
        attempt.startRate[v][kept] = (accepted ? attempt.endRate : attempt.startRate)[v][i];
      }
      for (int c = variables; kept < i && c < attempt.point.length; c++)
        attempt.point[c][kept] = attempt.point[c][i];
      items[kept] = items[i];
      elapsed[kept] = time;
      attempt.length[kept++] = Math.min(length, seconds - time);
    }
    return kept;
  }

  /** The next step's length over this one's: 0.85·error^(−3/16), within 0.1 and 5. */
  private static double growth(double error) {
    if (!(error < 1e5)) return 0.1;
    if (error < 1e-4) return 5;
    double fourthRoot = Math.sqrt(Math.sqrt(error));
    return 0.85 * Math.sqrt(Math.sqrt(fourthRoot)) / fourthRoot;
  }
}
