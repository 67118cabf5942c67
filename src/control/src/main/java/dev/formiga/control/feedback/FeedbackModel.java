package dev.formiga.control.feedback;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.objective.BoundOutput;
import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.model.population.FeedbackBand;
import dev.formiga.control.model.population.PlannedSeries;
import dev.formiga.control.scenario.AgentClass;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.moments.MeanResponse;
import dev.formiga.control.solve.moments.MomentProblem;
import dev.formiga.control.solve.moments.NormalBelief;
import dev.formiga.control.solve.population.ClassProblem;
import dev.formiga.control.solve.population.FleetProblem;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Schedule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What {@link Feedback} knows before a run: the design model, the plan, and what the objective asks
 * of the steered output. Levels are means over all agents. Any number of runs may share it.
 */
public final class FeedbackModel {
  /** How far a target may lie from the planned mean output, as a share of the output's range. */
  private static final double PLAN_SLACK = 0.005;

  /** The steps between the kept marginals of the plan, so that a standby catches up at once. */
  private static final int STRIDE = 32;

  final Schedule schedule;
  final BoundOutput output;
  final double agents;

  /** The name under which a meter may publish the fleet's total, if the output has one. */
  final Optional<String> outputName;

  /** What is wanted on each of the scenario's moves, or NaN where nothing is. */
  final double[] reference;

  /** By step of the law: the output to aim for, or NaN if no term has a reference. */
  final double[] targets;

  final FeedbackBand band;

  /** By step of the law: {@link Marginal#freshVariance} under the plan, where there is a limit. */
  final double[] plannedVariances;

  /**
   * By step of the law: {@link Marginal#response} under the plan, if there is one. It is empty with
   * no reference, since only a tilt towards one is guarded.
   */
  final List<MeanResponse> responses = new ArrayList<>();

  private final Supplier<? extends Marginal> marginals;
  private final List<Marginal.Saved> savedMarginals = new ArrayList<>();

  /** Builds the model. {@link Feedback#applies} must hold for the scenario and the controller. */
  public FeedbackModel(Scenario scenario, Controller controller) {
    if (!Feedback.applies(scenario, controller)) {
      throw new IllegalArgumentException(
          "feedback needs a track term or a limit with a risk, and its controller");
    }
    List<BoundTerm> terms;
    List<ClassProblem> finite;
    if (scenario.population().isContinuous()) {
      MomentProblem problem = new MomentProblem(scenario);
      terms = problem.terms();
      finite = problem.finiteClasses();
    } else {
      FleetProblem problem = FleetProblem.of(scenario);
      terms = problem.terms();
      finite = problem.classes();
    }
    BoundTerm term = terms.get(scenario.objective().orElseThrow().steered().orElseThrow());
    schedule = controller.schedule();
    output = term.output().orElseThrow();
    agents = scenario.population().agents();
    outputName =
        term.term().output().orElseThrow().among(scenario.outputs()).map(NamedOutput::name);
    double[] wanted = term.levels().get("reference");
    reference = new double[scenario.population().moves()];
    Arrays.setAll(reference, move -> wanted == null ? Double.NaN : wanted[move] / output.scale());
    PlannedSeries planned = planned(scenario, terms, controller);
    band = FeedbackBand.in(planned).orElseGet(() -> FeedbackBand.unlimited(schedule.steps()));
    Optional<double[]> means = planned.find(FeedbackBand.PLANNED_MEANS);
    marginals = marginals(scenario, controller, finite, means);

    targets = new double[schedule.steps()];
    plannedVariances = new double[targets.length];
    followPlan(means, wanted != null);
    if (wanted == null) Arrays.fill(targets, Double.NaN);
  }

  private Supplier<? extends Marginal> marginals(
      Scenario scenario,
      Controller controller,
      List<ClassProblem> finite,
      Optional<double[]> means) {
    if (!scenario.population().isContinuous()) return tables(scenario, controller, finite);
    Supplier<NormalMarginal> normals =
        normals(scenario, controller, means.orElseThrow(() -> otherDesign(scenario)));
    if (finite.isEmpty()) return normals;
    Supplier<TableMarginal> tables = tables(scenario, controller, finite);
    return () -> new MixedMarginal(tables.get(), normals.get());
  }

  private Supplier<TableMarginal> tables(
      Scenario scenario, Controller controller, List<ClassProblem> finite) {
    List<ClassChain> chains = new ArrayList<>();
    for (AgentClass each : scenario.classes()) {
      if (!(each.scenario().plant() instanceof FinitePlant)) continue;
      int c = chains.size();
      Controller own = controller.forClass(each.name());
      chains.add(new ClassChain(scenario.population(), finite.get(c), c, own, output));
    }
    return () -> new TableMarginal(chains, output);
  }

  private Supplier<NormalMarginal> normals(
      Scenario scenario, Controller controller, double[] means) {
    if (means.length != schedule.steps()) throw otherDesign(scenario);
    NormalBelief.Model model = new NormalBelief.Model(scenario, controller, output.stated());
    DoubleSummaryStatistics extremes = Arrays.stream(means).summaryStatistics();
    return () -> new NormalMarginal(new NormalBelief(model), schedule, output, extremes);
  }

  /**
   * The controller of a scenario that was built in code cannot carry its plan. If a limit or
   * continuous states need that, the design is made again.
   */
  private static PlannedSeries planned(
      Scenario scenario, List<BoundTerm> terms, Controller controller) {
    boolean needsPlan =
        scenario.population().isContinuous()
            || terms.stream()
                .anyMatch(term -> term.output().isPresent() && term.term().reference().isEmpty());
    if (controller.origin() != null || !needsPlan) return StoredModel.planned(controller);

    Solution again = Synthesizer.synthesize(scenario).solution();
    if (again.law().steps() == controller.schedule().steps()) return again.planned();
    throw otherDesign(scenario);
  }

  private static InputException otherDesign(Scenario scenario) {
    return scenario
        .location()
        .error("the controller was not designed from this scenario", "Synthesize it again");
  }

  /**
   * A step's target is the reference, except where the plan cannot reach it. There the target stays
   * near the plan, because pushing harder would make later steps worse. If the output has a max,
   * the target is never below the plan, since the load that this postpones could break it. The same
   * holds for a min, the other way round.
   *
   * @param means the plan's mean output at each step, if the marginal's own is not exact
   */
  private void followPlan(Optional<double[]> means, boolean hasReference) {
    Marginal marginal = newMarginal();
    double slack = PLAN_SLACK * output.range();
    double below = Arrays.stream(band.ceiling()).anyMatch(Double::isFinite) ? 0 : slack;
    double above = Arrays.stream(band.floor()).anyMatch(Double::isFinite) ? 0 : slack;
    if (schedule.isEndless()) {
      savedMarginals.add(marginal.save());
      marginal.restore(marginal.longRun());
      marginal.advanceUntilted(true, 0, 1);
    }
    for (int step = 0; step < targets.length; step++) {
      if (step % STRIDE == 0) savedMarginals.add(marginal.save());
      marginal.selectLaw(true, step);
      if (band.score()[step] > 0 && marginal.hasOutput())
        plannedVariances[step] = marginal.freshVariance(0);
      if (hasReference) marginal.response().ifPresent(responses::add);
      marginal.advance(0);
      double mean = means.isPresent() ? means.get()[step] : marginal.mean();
      double wanted = reference[schedule.move(step)];
      targets[step] =
          Double.isNaN(wanted) ? mean : Vectors.clamp(wanted, mean - below, mean + above);
    }
  }

  /** A belief that stands at step 0. */
  Marginal newMarginal() {
    return marginals.get();
  }

  /** Sets a belief to the plan's at step t of a run. With no end, any t but 0 is the long run. */
  void putOnPlan(Marginal marginal, long t) {
    int step = schedule.lawStep(t);
    marginal.restore(savedMarginals.get(schedule.isEndless() && t > 0 ? 1 : step / STRIDE));
    marginal.advanceUntilted(true, step - step % STRIDE, step);
  }
}
