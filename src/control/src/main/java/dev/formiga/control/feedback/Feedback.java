package dev.formiga.control.feedback;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.population.FeedbackBand;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Schedule;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the tilt ζ for each step of one run, from the fleet's mean output alone. The model's
 * marginal is reweighted to the reading. Its prediction, plus the running mean of past errors, must
 * then meet any reference, and stay inside any limits less their margins. Limits come first, then
 * the devices' comfort, and then the reference. Nothing sums the tracking error and ζ is bounded,
 * so a reference out of reach winds nothing up. One thread calls it at a time.
 */
public final class Feedback {
  /** The share of the output's range beyond which an error of prediction counts as an outlier. */
  private static final double OUTLIER_SHARE = 0.02;

  /** The most missed steps that one frame waits for the model to go through. */
  private static final int MAX_GAP = 500;

  /** A concern stands for this many steps after its cause, so that it does not come and go. */
  private static final int CONCERN_STEPS = 10;

  /** A shortfall is reported once it exceeds so many standard deviations of one step's draws. */
  private static final double NOTICEABLE = 3;

  /** It must also exceed this share of the target, since a large fleet's draws hardly scatter. */
  private static final double NOTICEABLE_SHARE = 0.01;

  private final FeedbackModel model;
  private final Schedule schedule;
  private final Marginal marginal;
  private final ReboundGuard reboundGuard;
  private LagEstimator lagEstimator;
  private TiltBudget budget = new TiltBudget();

  /** The step that the marginal stands at, or −1 before the first. */
  private long now = -1;

  /** The mean output expected at that step, or NaN if no reading led to it. */
  private double expected = Double.NaN;

  /** The reading at the step before, or NaN. */
  private double previous = Double.NaN;

  private @Nullable Concern concern;
  private int concernStepsLeft;
  private double heldBack;

  /** Starts a run. Any number of runs may share the model. */
  public Feedback(FeedbackModel model) {
    this.model = model;
    schedule = model.schedule;
    marginal = model.newMarginal();
    reboundGuard = new ReboundGuard(schedule, model.responses);
    lagEstimator = new LagEstimator(OUTLIER_SHARE * marginal.range());
  }

  /** Whether the scenario has an output to steer, and the controller takes a tilt. */
  public static boolean applies(Scenario scenario, Controller controller) {
    return controller.takesFeedback()
        && scenario.objective().filter(objective -> objective.steered().isPresent()).isPresent();
  }

  /**
   * Takes over what the feedback of another controller has learned of the meter and the fleet, up
   * to the step before this one's first. Returns false, and takes nothing, if that one steered
   * another output.
   */
  public boolean continueFrom(Feedback before) {
    if (!outputName().equals(before.outputName()) || !marginal.readsLike(before.marginal))
      return false;
    lagEstimator = before.lagEstimator;
    budget = before.budget;
    previous = before.previous;
    concern = before.concern;
    concernStepsLeft = before.concernStepsLeft;
    return true;
  }

  /** What a mean output is multiplied by to give the units of the reference. */
  public double scale() {
    return model.output.scale();
  }

  /** The name under which a meter may publish the fleet's total, if the output has one. */
  public Optional<String> outputName() {
    return model.outputName;
  }

  /** Whether a reading could be this fleet's mean output. One that could not counts as none. */
  public boolean admits(double reading) {
    return marginal.admits(reading);
  }

  /** The output's greatest value less its least. */
  public double range() {
    return marginal.range();
  }

  /** By how much the fleet's output has lately risen faster than the model's in a step. */
  public double drift() {
    return lagEstimator.drift();
  }

  /** The change of mean output that the model predicts for the step of the latest tilt. */
  public double predicted() {
    return lagEstimator.latestPrediction();
  }

  /** Whether that step takes the model's fleet to one end of the output's range. */
  public boolean isSaturated() {
    return marginal.isSaturated();
  }

  /** The sign of the latest tilt if the devices' comfort kept it from being stronger, or else 0. */
  public double heldBack() {
    return heldBack;
  }

  /** What has lately kept feedback from doing as the objective asks, if anything has. */
  public Optional<Concern> concern() {
    return concernStepsLeft > 0 ? Optional.ofNullable(concern) : Optional.empty();
  }

  /** The mean output that the scenario wants of the reading at step t, or NaN if it wants none. */
  public double reference(long t) {
    return model.reference[schedule.move(Math.max(0, t - 1))];
  }

  /**
   * The tilt for the frame of step t. The first step may be any, and later ones may leave gaps.
   *
   * @param reading the fleet's mean output after the move into step t; with NaN, ζ is 0
   * @param wanted the mean output wanted of the move from step t, or NaN for the scenario's
   *     reference
   */
  public double zeta(long t, double reading, double wanted) {
    if (schedule.lawStep(t) < 0) return 0;
    moveTo(t);
    if (!admits(reading) || !marginal.hasOutput()) return followPlan();
    if (!Double.isNaN(previous)) lagEstimator.observed(reading - previous);
    previous = reading;
    double mean = reading + lagEstimator.pending();
    double correction = Double.isNaN(expected) ? 0 : (1 - lagEstimator.trust()) * (mean - expected);
    return steer(mean - correction, wanted);
  }

  /** Like {@link #zeta}, between the readings of a meter that is slower than the steps. */
  public double coast(long t, double wanted) {
    if (t != now || Double.isNaN(expected) || schedule.lawStep(t) < 0)
      return zeta(t, Double.NaN, wanted);
    previous = Double.NaN;
    return steer(expected, wanted);
  }

  /** Takes a step that no reading informs. */
  private double followPlan() {
    boolean comparable = marginal.hasOutput();
    concernStepsLeft = Math.max(0, concernStepsLeft - 1);
    if (comparable) {
      if (model.band.relief()[schedule.lawStep(now)] != 0) raise(Concern.UNMETERED);
      forgetReadings();
    }
    previous = Double.NaN;
    double before = marginal.mean();
    reboundGuard.advance(now, 0);
    marginal.advanceUntilted(true, now, ++now);
    lagEstimator.predicted(comparable ? marginal.mean() - before : 0);
    budget.spend(0);
    heldBack = 0;
    return 0;
  }

  private double steer(double mean, double wanted) {
    int step = schedule.lawStep(now);
    concernStepsLeft = Math.max(0, concernStepsLeft - 1);
    marginal.reweight(mean);
    double before = marginal.mean();
    double offset = mean - before + lagEstimator.drift();
    marginal.selectLaw(true, step);
    double effect = marginal.maxEffect();
    double zeta;
    heldBack = 0;
    if (model.band.openLoop()[step] > 0 && Double.isNaN(wanted)) zeta = 0;
    else if (Double.isNaN(model.targets[step])) zeta = model.band.relief()[step];
    else zeta = track(step, wanted, offset, effect);
    zeta = keepLimits(marginal.bounded(zeta, effect), step, offset, effect);
    budget.spend(zeta * effect);
    lagEstimator.scattered(drawVariance(zeta));
    reboundGuard.advance(now, zeta);
    marginal.advance(zeta);
    now++;
    double after = marginal.mean();
    lagEstimator.predicted(after - before);
    expected = after + offset;
    return zeta;
  }

  /** The ζ that takes the next output as near to the reference as the devices' comfort allows. */
  private double track(int step, double live, double offset, double effect) {
    boolean isLive = !Double.isNaN(live);
    double target = (isLive ? live : model.targets[step]) - offset;
    double zeta = marginal.tiltFor(target, effect, 0);
    double allowed = budget.allow(zeta * effect, isLive);
    if (!isLive && effect > 0) allowed *= reboundGuard.share(now, allowed / effect);
    heldBack = Math.signum(zeta * effect - allowed);
    if (heldBack == 0) return zeta;
    zeta = allowed / effect;
    double noise = Math.sqrt(drawVariance(zeta));
    double noticeable = Math.max(NOTICEABLE * noise, NOTICEABLE_SHARE * Math.abs(target));
    if (Math.abs(marginal.next(zeta) - target) > noticeable) raise(Concern.FALLS_SHORT);
    return zeta;
  }

  /**
   * The ζ nearest to the given one whose prediction lies in the step's band. If more agents are in
   * doubt under it than under the plan, its error will be larger, and the band narrows.
   */
  private double keepLimits(double zeta, int step, double offset, double effect) {
    FeedbackBand band = model.band;
    double floor = band.floor()[step] - offset;
    double ceiling = band.ceiling()[step] - offset;
    if (Double.isInfinite(floor) && Double.isInfinite(ceiling)) return zeta;
    double next = marginal.next(zeta);
    double deadBand = band.deadBand()[step];
    if (deadBand > 0 && excess(next, floor, ceiling) > 0) {
      double untilted = zeta == 0 ? next : marginal.next(0);
      floor -= tolerated(floor - untilted, deadBand);
      ceiling += tolerated(untilted - ceiling, deadBand);
    }
    double within = Vectors.clamp(next, floor, ceiling);
    double kept = within == next ? zeta : marginal.tiltFor(within, effect, 0);
    double deviation = band.deviation()[step];
    if (band.score()[step] > 0) {
      double more = (marginal.freshVariance(kept) - model.plannedVariances[step]) / model.agents;
      double wider = Math.sqrt(deviation * deviation + Math.max(0, more)) - deviation;
      double inset = Math.min(band.score()[step] * wider, (ceiling - floor) / 2);
      double narrowed = Vectors.clamp(within, floor + inset, ceiling - inset);
      if (narrowed != within) kept = marginal.tiltFor(narrowed, effect, kept);
    }
    double missed =
        kept == zeta && within == next ? 0 : excess(marginal.next(kept), floor, ceiling);
    if (missed > deviation + 1e-6 * range()) raise(Concern.LIMIT_AT_RISK);
    return kept;
  }

  /**
   * The variance that the agents' own draws add to the next mean output under ζ. A scenario that
   * states no size has one agent, and may be run by a fleet of any size, so nothing is assumed.
   */
  private double drawVariance(double zeta) {
    return model.agents > 1 ? Math.max(0, marginal.freshVariance(zeta)) / model.agents : 0;
  }

  /**
   * How much of an excess is left as it is: all of one within the dead band, and none of one that
   * is twice as large, since that shows the model to be wrong.
   */
  private static double tolerated(double excess, double deadBand) {
    return Math.max(0, Math.min(excess, 2 * deadBand - excess));
  }

  private static double excess(double value, double floor, double ceiling) {
    return Math.max(value - ceiling, floor - value);
  }

  private void raise(Concern latest) {
    concern = latest;
    concernStepsLeft = CONCERN_STEPS;
  }

  /**
   * Over a gap, agents have had no frames. At a first step, or after a whole horizon, nothing is
   * known, and the plan is the best guess.
   */
  private void moveTo(long t) {
    if (t == now) return;
    if (now >= 0) forgetReadings();
    if (now >= 0 && t > now && t - now <= (schedule.isEndless() ? MAX_GAP : schedule.steps())) {
      marginal.advanceUntilted(false, Math.max(now, t - MAX_GAP), t);
      for (long s = Math.max(now, t - MAX_GAP); s < t; s++) reboundGuard.advance(s, 0);
    } else {
      reboundGuard.reset();
      model.putOnPlan(marginal, t);
    }
    now = t;
  }

  private void forgetReadings() {
    previous = Double.NaN;
    expected = Double.NaN;
    lagEstimator.interrupt();
  }
}
