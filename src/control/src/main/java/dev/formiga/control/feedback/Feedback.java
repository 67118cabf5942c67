package dev.formiga.control.feedback;

import dev.formiga.control.model.objective.BoundOutput;
import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.population.FleetProblem;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Schedule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Chooses the tilt ζ for each step of one run, from the fleet's mean output alone: the model's
 * marginal, reweighted to the reading, must meet the reference, less the running mean of past
 * errors of prediction. Nothing sums the tracking error and ζ is bounded, so a reference out of
 * reach winds nothing up. One thread calls it at a time.
 */
public final class Feedback {
  /** How far a target may lie from the planned mean output, as a share of the output's range. */
  private static final double PLAN_SLACK = 0.005;

  /** The share of that range beyond which an error of prediction is treated as an outlier. */
  private static final double OUTLIER_SHARE = 0.02;

  /** The steps between the kept marginals of the plan, so that a standby catches up at once. */
  private static final int STRIDE = 32;

  /** The most missed steps that one frame waits for the model to go through. */
  private static final int MAX_GAP = 500;

  private final List<Marginal.Saved> savedMarginals = new ArrayList<>();
  private final Schedule schedule;

  private final BoundOutput output;

  /** The name under which a meter may publish the fleet's total, if the output has one. */
  private final Optional<String> outputName;

  /** The mean output that is wanted on each of the scenario's moves, or NaN where none is. */
  private final double[] reference;

  private final Marginal marginal;
  private final LagEstimator lagEstimator;

  /** The mean output to aim for after each step of the law. */
  private final double[] targets;

  /** The step that the marginal stands at, or −1 before the first. */
  private long now = -1;

  /** The mean output expected at that step, or NaN if no reading led to it. */
  private double expected = Double.NaN;

  /** The reading at the step before, or NaN. */
  private double previous = Double.NaN;

  /** For a scenario with a track objective, and a controller designed for it. */
  public Feedback(Scenario scenario, Controller controller) {
    if (!applies(scenario, controller))
      throw new IllegalArgumentException("feedback needs a track objective and its controller");
    FleetProblem problem = FleetProblem.of(scenario);
    BoundTerm term =
        problem.terms().get(scenario.objective().orElseThrow().steered().orElseThrow());
    schedule = controller.schedule();

    output = term.output().orElseThrow();
    outputName =
        term.term().output().orElseThrow().among(scenario.outputs()).map(NamedOutput::name);
    reference =
        Arrays.stream(Objects.requireNonNull(term.levels().get("reference")))
            .map(level -> level / output.scale())
            .toArray();
    marginal = new Marginal(problem, controller, output);
    lagEstimator = new LagEstimator(OUTLIER_SHARE * marginal.range());
    targets = planTargets();
  }

  /** Whether the scenario tracks a reference, and the controller takes a tilt. */
  public static boolean applies(Scenario scenario, Controller controller) {
    return controller.takesFeedback()
        && scenario.objective().filter(objective -> objective.steered().isPresent()).isPresent();
  }

  /**
   * Returns the mean output to aim for after each step. That is the reference, except where the
   * plan cannot reach it. There the target stays near the plan, because pushing harder would make
   * later steps worse.
   */
  private double[] planTargets() {
    double[] planned = new double[schedule.steps()];
    double slack = PLAN_SLACK * marginal.range();
    for (int step = 0; step < planned.length; step++) {
      if (step % STRIDE == 0) savedMarginals.add(marginal.save());
      drift(true, step, step + 1L);
      if (schedule.isEndless()) settle();
      double mean = marginal.mean();
      double wanted = reference[schedule.move(step)];
      planned[step] =
          Double.isNaN(wanted) ? mean : Math.max(mean - slack, Math.min(mean + slack, wanted));
    }
    return planned;
  }

  /** Takes the marginal to the long run of a law with no end, and keeps it there as the second. */
  private void settle() {
    marginal.restore(marginal.longRun());
    drift(true, 0, 1);
    savedMarginals.add(marginal.save());
  }

  /** What a mean output is multiplied by to give the units of the reference. */
  public double scale() {
    return output.scale();
  }

  /** The name under which a meter may publish the fleet's total, if the output has one. */
  public Optional<String> outputName() {
    return outputName;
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

  /** The mean output that the scenario wants of the reading at step t, or NaN if it wants none. */
  public double reference(long t) {
    return reference[schedule.move(Math.max(0, t - 1))];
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
    if (!admits(reading) || !marginal.hasOutput()) {
      boolean comparable = marginal.hasOutput();
      forgetReadings();
      double before = marginal.mean();
      drift(true, t, ++now);
      lagEstimator.predicted(comparable ? marginal.mean() - before : 0);
      return 0;
    }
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

  private double steer(double mean, double wanted) {
    int step = schedule.lawStep(now);
    marginal.reweight(mean);
    double before = marginal.mean();
    double offset = mean - before + lagEstimator.drift();
    marginal.follow(true, step);
    double zeta = marginal.steer((Double.isNaN(wanted) ? targets[step] : wanted) - offset);
    marginal.advance(zeta);
    now++;
    lagEstimator.predicted(marginal.mean() - before);
    expected = marginal.mean() + offset;
    return zeta;
  }

  /**
   * Over a gap, agents have had no frames. At a first step, or after a whole horizon, nothing is
   * known, and the plan is the best guess.
   */
  private void moveTo(long t) {
    if (t == now) return;
    forgetReadings();
    if (now >= 0 && t > now && t - now <= (schedule.isEndless() ? MAX_GAP : schedule.steps())) {
      drift(false, Math.max(now, t - MAX_GAP), t);
    } else if (schedule.isEndless() && t > 0) {
      marginal.restore(savedMarginals.get(1));
    } else {
      int step = schedule.lawStep(t);
      marginal.restore(savedMarginals.get(step / STRIDE));
      drift(true, step - step % STRIDE, step);
    }
    now = t;
  }

  private void forgetReadings() {
    previous = Double.NaN;
    expected = Double.NaN;
    lagEstimator.interrupt();
  }

  /** Moves the marginal over some steps with no tilt. */
  private void drift(boolean hasFrames, long from, long to) {
    for (long t = from; t < to; t++) {
      marginal.follow(hasFrames, schedule.lawStep(t));
      marginal.advance(0);
    }
  }
}
