package dev.formiga.control.solve.population;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.objective.BoundOutput;
import dev.formiga.control.model.objective.Population;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.model.population.FeedbackBand;
import dev.formiga.control.model.population.Statistic;
import dev.formiga.control.solve.Solution;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.law.Tilt;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a plan into what a design gives: its figures, its notes, its series and its tilt. */
final class PlanSummary {
  /** A fleet that takes more steps than this to forget an upset gets advice. */
  private static final double SLOW_RELAXATION = 1000;

  private final FleetProblem problem;
  private final MarginSearch.Result result;
  private final PricedPlan plan;
  private final Schedule schedule;
  private final ObjectiveSummary summary;

  PlanSummary(FleetProblem problem, MarginSearch.Result result) {
    this.problem = problem;
    this.result = result;
    plan = result.plan();
    schedule = problem.population().schedule();
    summary = new ObjectiveSummary(problem.scenario(), plan.steps(), plan.leadIn());
    plan.notes().forEach(summary::note);
  }

  /** Stores each class's law, and gives it the whole fleet's figures. */
  List<Solution> solutions() {
    List<Law> laws = plan.store();
    ActionSpacingCheck.require(problem, plan, laws);
    double cost = plan.cost();
    summary.put("bound", Math.min(plan.bound(), cost));
    summary.put("iterations", plan.iterations());
    if (plan.leadIn() > 0) summary.put("lead_in_steps", plan.leadIn());
    if (schedule.isEndless() || schedule.holds()) addRelaxation();

    for (int k = 0; k < problem.terms().size(); k++) addTerm(k);
    if (Steering.hasReference(problem.scenario()) && Steering.steered(problem.scenario()).isEmpty())
      summary.note(
          "The fleet follows its plan with no feedback, which would take the law out of its family. Simulate with vary to see how far it may drift.");
    if (!plan.isSettled())
      summary.note(
          "The search for the weights was still gaining after "
              + MultiplierSearch.MAX_STEPS
              + " steps. The law keeps the limits, but other weights may cost less. Use fewer features, or raise effort.");
    addTotals();
    Optional<FeedbackBand> band = FeedbackBands.of(problem, result);
    band.ifPresent(summary::addBand);
    return IntStream.range(0, laws.size())
        .mapToObj(c -> summary.solution(laws.get(c), cost, tilt(c), plan.prices()))
        .toList();
  }

  private void addRelaxation() {
    double steps =
        IntStream.range(0, problem.classes().size())
            .mapToDouble(c -> RelaxationTime.of(plan.at(c, plan.leadIn())))
            .max()
            .orElseThrow();
    summary.put("relaxation_steps", steps);
    if (steps <= SLOW_RELAXATION) return;
    summary.note(
        (steps < RelaxationTime.NEVER
                ? "The fleet is slow to recover: an upset fades by a factor e only in about "
                    + Numbers.show(steps, 2)
                    + " steps."
                : "The fleet may never settle: some upsets do not fade.")
            + " Keep more agents on the move: raise effort, or give a density's target more others.");
  }

  private void addTerm(int k) {
    summary.addTerm(
        k,
        problem.terms().get(k),
        s -> plan.measured(s, k),
        s -> plan.prices(s, k),
        s -> plan.loss(s, k));
  }

  /** Adds the fleet's total of each named output. */
  private void addTotals() {
    Map<String, double[]> totals = new LinkedHashMap<>();
    for (int c = 0; c < problem.classes().size(); c++) {
      Population.Member member = problem.population().classes().get(c);
      for (NamedOutput output : member.outputs()) {
        boolean ofPairs = problem.scenario().output(output.name()).orElseThrow().namesAction();
        PerStep<Statistic> statistic =
            new PerStep<>(
                output.changesWithTime(), move -> statistic(output, ofPairs, member.plant(), move));
        double[] means = plan.means(c, statistic::at);
        double[] sum = totals.computeIfAbsent(output.name(), name -> new double[means.length]);
        Arrays.setAll(sum, s -> sum[s] + member.agents() * means[s]);
      }
    }
    summary.addTotals(totals);
  }

  /** An output on a move: of the pairs at its start, or else of the states at its end. */
  static Statistic statistic(NamedOutput output, boolean ofPairs, Plant plant, int move) {
    return ofPairs
        ? Statistic.ofPairs(output.overPairs(move, plant))
        : Statistic.ofStates(output.overStates(move + 1, plant));
  }

  /** How feedback bends a class's law, or null if no term is steered. */
  private @Nullable Tilt tilt(int agentClass) {
    OptionalInt steered = Steering.steered(problem.scenario());
    if (steered.isEmpty()) return null;
    BoundOutput output = problem.terms().get(steered.getAsInt()).output().orElseThrow();
    return ClassTilt.of(
        problem.classes().get(agentClass), agentClass, output, plan.steps(), plan::move);
  }
}
