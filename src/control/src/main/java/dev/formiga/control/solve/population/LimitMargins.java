package dev.formiga.control.solve.population;

import dev.formiga.control.model.objective.BoundOutput;
import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.runtime.Schedule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.NormalDistribution;

/**
 * The margins by which one plan must stay inside one side of a limit, so that a finite fleet passes
 * the limit in no more than its share of runs. Each step and side has an equal part of that risk.
 *
 * <p>With no meter, the plan leaves room for the fleet's whole scatter. Feedback cancels what the
 * last reading foretells, so its aim leaves room only for the rest. But it can only postpone load,
 * so the plan stays short of that aim by a reserve, which has half of the risk.
 *
 * <p>Levels are means over agents. They count from the least output for a max, and down from the
 * greatest for a min, so that either side is an upper limit.
 */
final class LimitMargins {
  /** A plan aims at this share of the risk, so that its margins need not settle exactly. */
  private static final double PLANNED_RISK = 0.7;

  /** A plan is accepted once it keeps this share of its reserve. */
  private static final double KEPT_RESERVE = 0.8;

  /** The share of a tilt's reach on which a plan relies. */
  private static final double TRUSTED_REACH = 0.5;

  /** A step is a deadline if a tilt's reach is under this share of its mean in earlier steps. */
  private static final double DEADLINE_REACH = 0.1;

  /** Feedback learns from its past errors, which adds about this share of their variance. */
  private static final double LEARNING_NOISE = 0.12;

  /** The weight of the newest step in that variance. */
  private static final double LEARNING_RATE = 0.3;

  /** Binding steps that are no further apart than this share a reserve. */
  private static final int MAX_GAP = 3;

  /** How many steps of a schedule that never ends are followed past its law's last, at least. */
  private static final int STEPS_BEYOND = 64;

  private static final NormalDistribution NORMAL = NormalDistribution.of(0, 1);

  private final Run run;
  private final int sign;
  private final double range;

  /** By step of the run: the limit, which is +∞ where there is none. */
  private final double[] levels;

  private final boolean[] binds;
  private final double[] reserves;
  private final PoissonTail[] errors;

  /**
   * What both sides of a limit share.
   *
   * @param lawSteps the law's step at each step of the run, as far as they differ
   * @param stepRisk the chance that one step may have of passing one side
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Run(
      int[] lawSteps,
      Scatter scatter,
      double risk,
      double stepRisk,
      boolean isMetered,
      boolean isEndless) {}

  /**
   * The margins of each side that a term's limit has.
   *
   * @param loosened what is added to the min and to the max, as a mean over agents
   */
  static List<LimitMargins> of(FleetProblem problem, PricedPlan plan, int k, double[] loosened) {
    BoundTerm term = problem.terms().get(k);
    Schedule schedule = problem.population().schedule().withSteps(plan.steps());
    int length =
        plan.steps() + (schedule.ends() ? 0 : Math.max(STEPS_BEYOND, schedule.loopSteps()));
    int[] lawSteps = IntStream.range(0, length).map(schedule::lawStep).toArray();
    boolean isMetered = Steering.meters(problem.scenario(), term.term());
    double risk = term.term().risk().orElseThrow();
    int runSteps = problem.scenario().simulation().stepsOf(problem.population().schedule());
    long exposed = term.exposure(schedule, runSteps);

    Run run =
        new Run(
            lawSteps,
            new Scatter(problem.classes(), plan, k, lawSteps),
            risk,
            (isMetered ? risk / 2 : risk) / exposed,
            isMetered,
            schedule.isEndless());
    List<LimitMargins> sides = new ArrayList<>();
    term.levels()
        .forEach(
            (key, level) -> {
              int sign = key.equals("max") ? 1 : -1;
              BoundOutput output = term.output().orElseThrow();
              double shift = loosened[sign > 0 ? 1 : 0];
              sides.add(
                  new LimitMargins(
                      run,
                      sign,
                      output.range(),
                      Arrays.stream(lawSteps)
                          .mapToDouble(s -> output.toStatistic(level[plan.move(s)]) + shift)
                          .toArray(),
                      Arrays.stream(lawSteps)
                          .mapToDouble(s -> Arrays.stream(plan.prices(s, k)).sum())
                          .toArray()));
            });
    return sides;
  }

  private LimitMargins(Run run, int sign, double range, double[] statistics, double[] prices) {
    this.run = run;
    this.sign = sign;
    this.range = range;
    levels =
        Arrays.stream(statistics)
            .map(this::flip)
            .map(level -> level < range ? level : Double.POSITIVE_INFINITY)
            .toArray();
    binds = new boolean[levels.length];
    errors = new PoissonTail[levels.length];
    double past = 0;
    for (int t = 0; t < levels.length; t++) {
      binds[t] = sign * prices[t] > 0;
      PoissonTail fresh = run.scatter.at(t).fresh();
      errors[t] = new PoissonTail(fresh.variance() + LEARNING_NOISE * past, fresh.jump());
      if (t > 0) past += LEARNING_RATE * (fresh.variance() - past);
    }
    reserves = new double[levels.length];
    if (run.isMetered) setReserves();
  }

  /** Turns the output's statistic into this side's level, and back. */
  private double flip(double value) {
    return sign > 0 ? value : range - value;
  }

  /**
   * Each stretch B of binding steps has r = Φ⁻¹(1 − risk/2)·√(1ᵀΣ_B 1)/|B|. Any other step has that
   * of the nearest stretch.
   */
  private void setReserves() {
    int[] binding = IntStream.range(0, binds.length).filter(t -> binds[t]).toArray();
    for (int first = 0, last = 0; last < binding.length; last++) {
      if (last + 1 < binding.length && binding[last + 1] - binding[last] <= MAX_GAP) continue;
      double reserve =
          reserveScore() * run.scatter.deviationOver(binding[first], binding[last] + 1);
      int from = first == 0 ? 0 : (binding[first - 1] + binding[first] + 1) / 2;
      Arrays.fill(reserves, from, reserves.length, reserve);
      first = last + 1;
    }
  }

  /** 1 for a max, and −1 for a min. */
  int sign() {
    return sign;
  }

  /** The first step that it describes. With no end, every step of the long run has one before. */
  int firstStep() {
    return run.isEndless ? 1 : 0;
  }

  /** The number of steps of a run that it describes. */
  int steps() {
    return levels.length;
  }

  int lawStep(int t) {
    return run.lawSteps[t];
  }

  boolean binds(int t) {
    return binds[t];
  }

  /** Whether the fleet could pass this side at a step at all. */
  boolean counts(int t) {
    return Double.isFinite(levels[t]);
  }

  /** The limit at a step. */
  double level(int t) {
    return levels[t];
  }

  /** The room between the limit and what the next plan should keep to. */
  double margin(int t) {
    return levels[t] - cap(t, PLANNED_RISK * run.stepRisk, reserves[t]);
  }

  /** Whether the plan leaves enough room at every step. */
  boolean areKept() {
    for (int t = firstStep(); t < levels.length; t++) {
      Scatter.Step step = run.scatter.at(t);
      double planned = flip(step.mean());
      if (counts(t)
          && step.open().beyond(levels[t] - planned + 1e-12 * range) > run.stepRisk
          && planned > cap(t, run.stepRisk, KEPT_RESERVE * reserves[t])) return false;
    }
    return true;
  }

  /** A rise of the mean so small that one agent would bring it about only within a step's risk. */
  double harmlessExcess(int t) {
    return PLANNED_RISK * run.stepRisk * run.scatter.at(t).open().jump() / 2;
  }

  /** The statistic beyond which feedback does not let its prediction go. */
  double aim(int t) {
    return flip(aimedLevel(t, run.stepRisk));
  }

  /** The standard deviation of feedback's error at a step. */
  double deviation(int t) {
    return Math.sqrt(errors[t].variance());
  }

  /** The standard score that a normal error passes with one step's risk. */
  double score() {
    return NORMAL.inverseSurvivalProbability(run.stepRisk);
  }

  private double aimedLevel(int t, double chance) {
    double open = highest(t, run.scatter.at(t).open(), chance);
    return run.isMetered ? Math.max(open, highest(t, errors[t], chance)) : open;
  }

  /** The highest level for a plan. It is never lower than a fleet with no meter would need. */
  private double cap(int t, double chance, double reserve) {
    double open = highest(t, run.scatter.at(t).open(), chance);
    if (!run.isMetered) return open;
    return Math.max(open, Math.min(open + reach(t), aimedLevel(t, chance) - reserve));
  }

  /** How far a plan may rely on a tilt to take the mean away from this side. */
  private double reach(int t) {
    Scatter.Step step = run.scatter.at(t);
    return TRUSTED_REACH * (sign > 0 ? step.reachDown() : step.reachUp());
  }

  /** The standard score that a normal error passes with half of the limit's risk. */
  private double reserveScore() {
    return NORMAL.inverseSurvivalProbability(run.risk / 2);
  }

  /**
   * The last step at which feedback could break this side, or −1. It postpones the fleet's scatter
   * from step to step, until the whole sum arrives at a deadline, where no tilt can hold it back.
   */
  int lastDeadlineAtRisk() {
    List<Integer> deadlines = new ArrayList<>();
    double earlierReach = 0;
    for (int t = 0; t < levels.length; t++) {
      if (counts(t) && t * reach(t) < DEADLINE_REACH * earlierReach) deadlines.add(0, t);
      earlierReach += reach(t);
    }
    if (deadlines.isEmpty()) return -1;
    double[] postponed = run.scatter.deviationsOfSums(0, deadlines.get(0));
    return deadlines.stream()
        .filter(t -> reserveScore() * postponed[t] > roomWithNoMeter(t) + reach(t))
        .findFirst()
        .orElse(-1);
  }

  /** How far the plan's mean could rise at a step, and still need no meter. */
  private double roomWithNoMeter(int t) {
    Scatter.Step step = run.scatter.at(t);
    return highest(t, step.open(), run.stepRisk) - flip(step.mean());
  }

  /**
   * How far past its {@linkplain #aim aim} feedback must let the fleet scatter, so that it
   * postpones nothing in most runs. It is 0 at a step whose margin counts on feedback.
   */
  double deadBand(int t) {
    if (roomWithNoMeter(t) < 0) return 0;
    Scatter.Step step = run.scatter.at(t);
    double scattered = flip(step.mean()) + reserveScore() * Math.sqrt(step.open().variance());
    return Math.max(0, scattered - aimedLevel(t, run.stepRisk));
  }

  /**
   * The highest mean from which a deviation passes the limit with no more than a given chance. The
   * variance is taken to change with the mean as it does for agents that are either on or off.
   */
  private double highest(int t, PoissonTail tail, double chance) {
    double planned = run.scatter.at(t).mean();
    double spread = planned * (range - planned);
    if (!(spread > 0) || levels[t] <= 0) return levels[t];
    double low = 0;
    double high = levels[t];
    for (int i = 0; i < 40; i++) {
      double mean = (low + high) / 2;
      if (tail.times(mean * (range - mean) / spread).beyond(levels[t] - mean) > chance) high = mean;
      else low = mean;
    }
    return low;
  }
}
