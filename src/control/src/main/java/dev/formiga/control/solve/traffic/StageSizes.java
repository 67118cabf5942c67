package dev.formiga.control.solve.traffic;

/**
 * How much work each stage of a traffic design does. It follows from the problem's size alone, and
 * never from a clock, so a design is repeatable. Work is counted in steps of one rehearsed robot.
 *
 * @param starts the number of sets of lanes to try
 * @param laneRounds the rounds of fictitious play for each
 * @param gradientRounds the rounds of policy gradient, for all candidates together
 * @param valueInterval the rounds of policy gradient that share one set of values
 * @param rehearsalSteps the length of a rehearsal that compares candidates
 * @param measuringSteps the length of a long rehearsal, which chooses or measures the final law
 */
record StageSizes(
    int starts,
    int laneRounds,
    int gradientRounds,
    int valueInterval,
    int rehearsalSteps,
    int measuringSteps) {
  // The work to aim for: in all sets of lanes, in all policy gradient, and in one short rehearsal.
  private static final double LANE_WORK = 1e8;
  private static final double GRADIENT_WORK = 4.5e8;
  private static final double REHEARSAL_WORK = 2e6;

  /** The work to aim for in checking the means of one law. */
  private static final double CHECKING_WORK = 2e7;

  /** This many multiplications of a factorisation take as long as one robot's step. */
  private static final double OPERATIONS_PER_STEP = 300;

  /** Takes the multiplications that one evaluation of a law needs. */
  static StageSizes of(TrafficModel model, double operations) {
    double pairs = (double) model.states * model.actions;
    double evaluation = operations / OPERATIONS_PER_STEP + 3 * pairs;
    int laneRounds = clamp(LANE_WORK / 4 / evaluation, 30, 120);
    int starts =
        clamp(
            LANE_WORK / laneRounds / evaluation, 2, Math.min(20, 4 + model.cells.cellCount() / 50));
    double area = (double) model.cells.rows() * model.cells.columns();
    double round =
        PolicyGradient.FLEETS * GradientEstimator.STEPS * (model.robots + area / 200) + pairs;
    int crossings = clamp(REHEARSAL_WORK / model.robots / model.diameter, 8, 24);
    int steps = clamp((double) crossings * model.diameter, 1000, 10_000);
    return new StageSizes(
        starts,
        laneRounds,
        clamp(
            GRADIENT_WORK / round,
            120,
            Math.min(3600, Math.max(600, 100 + model.cells.cellCount() * 4))),
        clamp(10 * evaluation / round, 5, 100),
        steps,
        clamp(4 * REHEARSAL_WORK / model.robots, steps, 4 * steps));
  }

  /**
   * The even number of rehearsals of {@link #measuringSteps} that check one law against an
   * objective's terms.
   */
  int checkingRehearsals(int robots) {
    return 2 * clamp(CHECKING_WORK / 2 / robots / measuringSteps, 8, 32);
  }

  /** The rounds of policy gradient between two such checks. Prices need some 100 to settle. */
  int roundsBetweenChecks() {
    return Math.max(120, gradientRounds / 8);
  }

  private static int clamp(double value, int least, int most) {
    return (int) Math.max(least, Math.min(most, value));
  }
}
