package dev.formiga.control;

import dev.formiga.control.check.MemoryEstimate;
import dev.formiga.control.check.ScenarioWarnings;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.Solver;
import dev.formiga.control.solve.affine.AffineSolver;
import dev.formiga.control.solve.finite.AverageCostSolver;
import dev.formiga.control.solve.finite.Coupling;
import dev.formiga.control.solve.finite.FiniteHorizonSolver;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.NominalLaw;
import dev.formiga.control.solve.linear.LinearSolver;
import dev.formiga.control.solve.linear.LinearStages;
import dev.formiga.control.solve.linearpath.LinearPathSolver;
import dev.formiga.control.solve.meanaction.MeanActions;
import dev.formiga.control.solve.parametric.Families;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * The design model of one class, its safe action, and its solver if no objective ties it to others.
 */
final class ClassSynthesis {
  private final Scenario scenario;
  private final @Nullable Solver solver;
  private final SafeAction safeAction;

  /** The design model, or null if the plant is not finite. */
  private final @Nullable FiniteMdp model;

  ClassSynthesis(Scenario scenario) {
    this.scenario = scenario;
    requireDesign(scenario);

    boolean featured = scenario.family() instanceof Family.Featured;
    if (scenario.plant() instanceof FinitePlant) {
      FiniteMdp mdp = new FiniteMdp(scenario);
      if (scenario.schedule().isEndless()) requireStationary(mdp);
      mdp.requireAffordableIdeal(MeanActions.count(scenario));
      model = mdp;
      if (scenario.isUnderObjective()) solver = null;
      else solver = featured ? Families.featureSolver(mdp) : tableSolver(mdp);
      safeAction = scenario.safeAction().orElseGet(() -> NominalLaw.of(mdp));
      MemoryEstimate.requireBesideModel(scenario);
    } else if (scenario.plant().isGridless()) {
      model = null;
      AffineSolver affine = new AffineSolver(scenario);
      solver = affine;
      safeAction = scenario.safeAction().orElseGet(() -> new SafeAction.Nominal(affine.nominal()));
    } else {
      model = null;
      Solver linear =
          scenario.followsPath() ? new LinearPathSolver(scenario) : new LinearSolver(scenario);
      solver = featured ? Families.linearFeatureSolver(scenario, linear) : linear;
      safeAction =
          scenario
              .safeAction()
              .orElseGet(() -> new SafeAction.Nominal(new LinearStages(scenario).nominal()));
    }
  }

  static void requireActions(Scenario scenario) {
    if (scenario.plant().actions().dimension() == 0) {
      throw scenario
          .location()
          .near("plant")
          .error(
              "the plant has no actions, so there is nothing to design",
              "Give it some, or use formiga filter");
    }
  }

  private static void requireDesign(Scenario scenario) {
    if (scenario.schedule().isEndless() && sensesChangingSignal(scenario))
      throw scenario.unsupportedForEver("a sensor");
  }

  private static void requireStationary(FiniteMdp mdp) {
    Scenario scenario = mdp.scenario();
    if (mdp.costs().pairsChangeWithTime() || mdp.costs().arrivalsChangeWithTime())
      throw scenario.unsupportedForEver("a cost or a forbid");
    if (mdp.changesWithTime()) throw scenario.unsupportedForEver("a plant or an ideal");
  }

  private static boolean sensesChangingSignal(Scenario scenario) {
    Scope scope = scenario.plant().scope();
    return scope.signals().stream()
        .filter(signal -> signal.changesWithTime(scope))
        .anyMatch(
            signal -> scenario.sensors().filter(all -> all.use(signal.name(), scope)).isPresent());
  }

  private static Solver tableSolver(FiniteMdp mdp) {
    Scenario scenario = mdp.scenario();
    Coupling coupling = Synthesizer.coupling(mdp);
    // The last step's tables are built now, so that bad input is refused before any solving.
    int last = scenario.schedule().steps() - 1;
    mdp.initial();
    mdp.logIdealAction(last);
    mdp.stateCost(last);
    coupling.pairCost(last);
    // A kernel that interpolates builds its full table only once it meets a rough cost.
    coupling.kernel(last).expectation(mdp.stateCost(last));
    return scenario.schedule().isEndless()
        ? new AverageCostSolver(coupling)
        : new FiniteHorizonSolver(coupling);
  }

  /** The design model. The plant must be finite. */
  FiniteMdp finiteModel() {
    return Objects.requireNonNull(model);
  }

  List<String> warnings() {
    return ScenarioWarnings.onDesign(scenario, model);
  }

  /** The solver of a scenario that has one class and no objective. */
  static Solver solverOf(Scenario scenario) {
    return new ClassSynthesis(scenario)::solve;
  }

  /** Designs the class by itself. */
  Solution solve(Progress progress) {
    return Objects.requireNonNull(solver).solve(progress);
  }

  /** The cost of the best unrestricted law, if the solver has found it on its way. */
  OptionalDouble freeCost() {
    return solver == null ? OptionalDouble.empty() : solver.freeCost();
  }

  /** The class's controller, on the fleet's schedule. */
  Controller controller(Solution solution, Schedule stated) {
    Schedule schedule = stated.withSteps(solution.law().steps());
    return new Controller(
        solution.law(),
        schedule,
        scenario.swarm(),
        NominalLaw.extended(safeAction, schedule),
        solution.tilt());
  }
}
