package dev.formiga.control.solve.population;

import dev.formiga.control.compute.Progress;

/**
 * The method of multipliers, from one start. Each round lowers the {@link AugmentedLagrangian}, and
 * then takes its prices as the next multipliers. The stiffness grows when a round does too little
 * for the gap or for the limits.
 */
final class MultiplierSearch {
  static final int MAX_STEPS = 6000;

  private static final int MAX_ROUND_STEPS = 200;

  /** A round's gain is judged over so many steps. */
  private static final int WINDOW = 10;

  /** A round ends when those steps gain less than this share of the gap. */
  private static final double ROUND_GAIN = 0.01;

  /** The last round ends when they gain less than this share of the gap that is allowed. */
  private static final double LAST_GAIN = 0.02;

  /** A start is given up if so many more rounds like the last would not bring it level. */
  private static final double HOPED_ROUNDS = 4;

  private static final double GROWTH = 4;

  /** The share of the gap, or of the excess over the limits, that a round may leave. */
  private static final double PROGRESS = 0.5;

  /** The limits are given up after so many rounds in which the penalty dominates to no avail. */
  private static final int MAX_STALLS = 3;

  private static final double STALLED = 0.95;

  /** The penalty dominates once the gap is so many times the size of the cost. */
  private static final double DOMINANT = 30;

  private final AugmentedLagrangian function;
  private final DualNewton free;
  private final Progress progress;
  private int steps;

  /** How closely a run finds the optimum. */
  enum StoppingRule {
    /** Enough to lower the effort from. */
    CENTRED(20, 40),
    /** Enough to compare starts. */
    ROUGH(2, 1),
    FINE(0.1, 1);

    /** The gap at which it may stop, as a multiple of the gap that a free design is allowed. */
    private final double gap;

    /** By how many tolerances limits may then be broken. */
    private final double excess;

    StoppingRule(double gap, double excess) {
      this.gap = gap;
      this.excess = excess;
    }
  }

  /**
   * A point of the search, from which it can go on.
   *
   * @param cost see {@link AugmentedLagrangian#chargedCost}
   * @param excess by how many tolerances it breaks a limit
   * @param isSettled whether the search ended there by itself, before its bound on the steps
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Candidate(
      double[][][] point,
      double[][][] multipliers,
      double stiffness,
      double cost,
      double excess,
      boolean isSettled) {

    /** A point that has not been evaluated. */
    static Candidate start(double[][][] point, double[][][] multipliers, double stiffness) {
      return new Candidate(
          point, multipliers, stiffness, Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY, false);
    }

    boolean keepsLimits() {
      return excess <= 1;
    }

    boolean isWithin(StoppingRule rule) {
      return excess <= rule.excess;
    }

    /** Keeping the limits comes first, and then the cost. */
    boolean isBetterThan(Candidate other) {
      return (keepsLimits() && other.keepsLimits()) ? cost < other.cost : excess < other.excess;
    }

    Candidate orBetter(Candidate other) {
      return other.isBetterThan(this) ? other : this;
    }

    private Candidate settled() {
      return new Candidate(point, multipliers, stiffness, cost, excess, true);
    }
  }

  /** Takes the finished design of the free laws, whose bound and tolerance it uses. */
  MultiplierSearch(AugmentedLagrangian function, DualNewton free, Progress progress) {
    this.function = function;
    this.free = free;
    this.progress = progress;
  }

  /** The steps of all runs so far. */
  int steps() {
    return steps;
  }

  /** Returns the best point that it has met. */
  Candidate run(Candidate start, StoppingRule rule) {
    return run(start, rule, Double.POSITIVE_INFINITY);
  }

  /** The same, but it gives up once it is too far behind a cost that another start has reached. */
  Candidate run(Candidate start, StoppingRule rule, double costToBeat) {
    QuasiNewton descent = moveTo(start);
    Candidate best = candidate(descent);
    double lastGap = Double.POSITIVE_INFINITY;
    double lastExcess = Double.POSITIVE_INFINITY;
    int stalls = 0;
    for (int end = steps + MAX_STEPS; steps < end; ) {
      double before = descent.value();
      boolean isLeast = descend(descent, rule);
      Candidate latest = candidate(descent);
      best = best.orBetter(latest);
      double gap = function.gap();
      boolean isClosed = gap <= rule.gap * tolerance(descent);
      if (isLeast && isClosed && latest.isWithin(rule))
        return (latest.keepsLimits() ? best : latest).settled();

      double hoped = isLeast ? 0 : HOPED_ROUNDS * (before - descent.value());
      if (descent.value() - hoped > costToBeat) return best;

      boolean dominates = gap > DOMINANT * Math.max(free.size(function.ownCost()), start.stiffness);
      stalls = dominates && latest.excess > STALLED * lastExcess ? stalls + 1 : 0;
      if (stalls == MAX_STALLS) return best.settled();

      Prices.copy(function.prices, function.multipliers);
      boolean isSlow =
          (!isClosed && gap > PROGRESS * lastGap)
              || latest.excess > Math.max(rule.excess, PROGRESS * lastExcess);
      if (isLeast && isSlow) {
        function.stiffness *= GROWTH;
        descent.forget();
      }
      lastGap = gap;
      lastExcess = latest.excess;
      descent.evaluateAgain();
    }
    return best;
  }

  /** Evaluates the function at a point, which leaves that point's laws in the fleet. */
  QuasiNewton moveTo(Candidate candidate) {
    Prices.copy(candidate.multipliers, function.multipliers);
    function.stiffness = candidate.stiffness;
    return new QuasiNewton(function, candidate.point);
  }

  /** Whether a point is as near to the bound as a free law must be, apart from an allowance. */
  boolean isNearBound(Candidate candidate, double allowance) {
    return candidate.keepsLimits()
        && candidate.cost - free.bound() <= allowance + free.tolerance(free.bound());
  }

  /** One round. Returns false if it was cut short while its steps still gained. */
  private boolean descend(QuasiNewton descent, StoppingRule rule) {
    double[] values = new double[MAX_ROUND_STEPS];
    for (int i = 0; i < values.length; i++) {
      values[i] = descent.value();
      steps++;
      if (!descent.step()) return true;
      if (i < WINDOW) continue;
      double gain = values[i - WINDOW] - descent.value();
      double enough = LAST_GAIN * rule.gap * tolerance(descent);
      progress.iterated(steps, gain, enough);
      if (gain <= Math.max(enough, ROUND_GAIN * function.gap())) return true;
    }
    return false;
  }

  private double tolerance(QuasiNewton descent) {
    return free.tolerance(Math.max(free.bound(), descent.value()));
  }

  private Candidate candidate(QuasiNewton descent) {
    double cost = function.chargedCost();
    return new Candidate(
        descent.point(),
        Prices.copyOf(function.multipliers),
        function.stiffness,
        cost,
        Double.isFinite(cost)
            ? function.losses.excess(function.measured)
            : Double.POSITIVE_INFINITY,
        false);
  }
}
