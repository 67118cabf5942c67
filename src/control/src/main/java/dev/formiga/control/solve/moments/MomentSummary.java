package dev.formiga.control.solve.moments;

import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.model.objective.ContinuousDensity;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.model.population.FeedbackBand;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.model.population.MoveLoss;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.population.ObjectiveSummary;
import dev.formiga.control.solve.population.RelaxationTime;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.law.Tilt;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.ejml.data.Complex_F64;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;

/** Turns a plan into what a design gives: its cost, its figures, its notes and its series. */
final class MomentSummary {
  private final MomentProblem problem;
  private final LevelSearch.Result result;
  private final MomentPlan plan;
  private final Stretch stretch;
  private final ObjectiveSummary summary;
  private final double cost;
  private final Optional<FeedbackDesign> feedback;

  MomentSummary(MomentProblem problem, LevelSearch.Result result, int iterations) {
    this.problem = problem;
    this.result = result;
    plan = result.search().plan();
    stretch = plan.stretch;
    Scenario scenario = problem.fleet.scenario;
    int leadIn = stretch.cycle() == 0 ? 0 : stretch.cycleStart() - stretch.firstStoredStep();
    summary = new ObjectiveSummary(scenario, stretch.storedSteps(), leadIn);
    int firstPaid = stretch.cycle() == 0 ? 0 : stretch.cycleStart();
    cost =
        IntStream.range(firstPaid, stretch.lawSteps()).mapToDouble(this::costAt).sum()
            + result.finite().map(finite -> finite.cost(firstPaid, stretch.lawSteps())).orElse(0.0);

    if (stretch.cycle() == 0)
      result
          .sharing()
          .map(SharingSearch::bound)
          .orElseGet(result.search()::bound)
          .ifPresent(bound -> summary.put("bound", Math.min(bound, cost)));
    summary.put("iterations", iterations);
    if (leadIn > 0) summary.put("lead_in_steps", leadIn);
    if (stretch.cycle() > 0 && !scenario.schedule().repeats())
      summary.put("relaxation_steps", relaxationSteps());
    for (int k = 0; k < problem.terms().size(); k++) addTerm(k);
    addTotals();
    feedback = FeedbackDesign.of(problem, result, summary::note);
    feedback.ifPresent(this::addFeedback);
    addNotes();
  }

  /**
   * The real fleet's mean of an output at a step of the controller. A step that repeats has that of
   * the long run.
   */
  private double mean(int output, int step) {
    OutputForecast forecast = result.forecasts().get(output);
    int t = stretch.firstStoredStep() + step;
    return forecast.mean(t < stretch.cycleStart() ? t : t + forecast.steps() - stretch.lawSteps());
  }

  /** 1/(1 − |λ|), for the largest eigenvalue λ of any class's closed loop under the held law. */
  private double relaxationSteps() {
    double largest = 0;
    for (int c = 0; c < problem.fleet.classes(); c++) {
      ClassMotion held = plan.motion(stretch.cycleStart(), c);
      SimpleMatrix loop = held.pairs().withChances(held.jacobian()).mult(held.draw().lift());
      for (Complex_F64 mode : loop.eig().getEigenvalues())
        largest = Math.max(largest, mode.getMagnitude());
    }
    return Math.max(
        Math.min(RelaxationTime.NEVER, 1 / Math.max(0, 1 - largest)),
        result.finite().map(finite -> finite.relaxationSteps(stretch.cycleStart())).orElse(0.0));
  }

  private double costAt(int t) {
    double sum = plan.costs[t];
    for (int k = 0; k < problem.priced.size(); k++) {
      BoundTerm term = problem.priced.get(k);
      if (term.counts(stretch.move(t)))
        sum += term.lossAt(stretch.move(t), new double[] {mean(k, t - stretch.firstStoredStep())});
    }
    return sum;
  }

  private void addTerm(int position) {
    BoundTerm term = problem.terms().get(position);
    int k = problem.priced.indexOf(term);
    List<MoveLoss> losses = term.loss().moves();
    if (k < 0) {
      addDensity(position, term.ofPoints().orElseThrow());
      return;
    }
    double[] prices = result.search().prices()[k];
    summary.addTerm(
        position,
        term,
        step -> new double[] {mean(k, step)},
        step -> new double[] {prices[stretch.firstStoredStep() + step]},
        step -> losses.get(stretch.move(step)));
  }

  /** Only the last step of a density is described, so it stands for them all. */
  private void addDensity(int position, ContinuousDensity density) {
    Schedule schedule = stretch.schedule();
    int last = schedule.holds() ? schedule.horizon() - 1 : stretch.lawSteps() - 1;
    double[] statistic = TargetMiss.statistic(density, plan, last);
    summary.addTerm(
        position, density, step -> statistic, step -> new double[0], step -> IntervalLoss.NONE);
  }

  private void addTotals() {
    Map<String, double[]> totals = new LinkedHashMap<>();
    for (NamedOutput output : problem.fleet.scenario.outputs()) {
      int k = problem.priced.size() + totals.size();
      totals.put(
          output.name(),
          IntStream.range(0, stretch.storedSteps())
              .mapToDouble(s -> problem.fleet.size() * mean(k, s))
              .toArray());
    }
    summary.addTotals(totals);
  }

  private void addFeedback(FeedbackDesign design) {
    summary.addBand(design.band());
    summary.addSeries(
        FeedbackBand.PLANNED_MEANS,
        IntStream.range(0, stretch.storedSteps())
            .mapToDouble(s -> mean(design.steered, s))
            .toArray());
  }

  private void addNotes() {
    Scenario scenario = problem.fleet.scenario;
    for (int c = 0; c < problem.fleet.classes(); c++) {
      String label =
          scenario.isMixed()
              ? scenario.classes().get(problem.fleet.positions.get(c)).name() + ": "
              : "";
      for (String note :
          problem.fleet.agents.get(c).notes(plan.states(c, stretch.firstStoredStep())))
        summary.note(label + note);
    }
  }

  private @Nullable Tilt tilt(int position) {
    return feedback.map(design -> design.tilt(position)).orElse(null);
  }

  /** Gives each class's law the whole fleet's figures. */
  List<Solution> solutions(List<Law> laws) {
    return IntStream.range(0, laws.size())
        .mapToObj(c -> summary.solution(laws.get(c), cost, tilt(c), List.of()))
        .toList();
  }
}
