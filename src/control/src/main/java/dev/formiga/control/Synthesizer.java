package dev.formiga.control;

import dev.formiga.control.check.MemoryEstimate;
import dev.formiga.control.check.ScenarioWarnings;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.output.Quantity;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.Solver;
import dev.formiga.control.solve.finite.AverageCostSolver;
import dev.formiga.control.solve.finite.Coupling;
import dev.formiga.control.solve.finite.FiniteHorizonSolver;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.IndependentCoupling;
import dev.formiga.control.solve.finite.NominalLaw;
import dev.formiga.control.solve.finite.Projection;
import dev.formiga.control.solve.linear.LinearSolver;
import dev.formiga.control.solve.meanaction.MeanActionCoupling;
import dev.formiga.control.solve.parametric.Families;
import dev.formiga.control.solve.population.FleetProblem;
import dev.formiga.control.solve.population.PopulationSolver;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Turns a scenario into a controller, by the method that the scenario calls for. */
public final class Synthesizer {
  private final Scenario scenario;
  private final Solver solver;
  private final SafeAction safeAction;

  /** The design model, or null if the plant is linear. */
  private final @Nullable FiniteMdp model;

  /**
   * Builds the model.
   *
   * @throws dev.formiga.control.io.InputException if the scenario asks for no design, for one that
   *     is not supported, or for one that will not fit in memory
   */
  public Synthesizer(Scenario scenario) {
    this.scenario = scenario;
    requireDesign(scenario);
    MemoryEstimate.require(scenario);
    boolean featured = scenario.family() instanceof Family.Featured;
    if (scenario.plant() instanceof FinitePlant) {
      FiniteMdp mdp = new FiniteMdp(scenario);
      if (scenario.schedule().isEndless()
          && (mdp.costs().pairsChangeWithTime() || mdp.costs().arrivalsChangeWithTime())) {
        boolean isCoded =
            scenario.costs().running().filter(cost -> !(cost instanceof Quantity)).isPresent();
        throw scenario.unsupported(
            "horizon",
            "an infinite horizon with a cost or a forbid that depends on t or on a signal that changes",
            isCoded
                ? "Wrap the cost in Cost.stationary, or give a number of steps"
                : "Give a number of steps, and then: repeat");
      }
      if (scenario.schedule().isEndless() && mdp.changesWithTime()) {
        throw scenario.unsupported(
            "horizon",
            "an infinite horizon with a plant or ideal that names t or a signal that changes",
            "Give a number of steps, and then: repeat");
      }
      mdp.requireAffordableIdeal(MeanActionCoupling.kernelActions(scenario));
      model = mdp;
      solver = featured ? Families.solver(scenario) : finite(mdp);
      safeAction = scenario.safeAction().orElseGet(() -> NominalLaw.of(mdp));
      MemoryEstimate.requireBesideModel(scenario);
    } else {
      model = null;
      LinearSolver linear = new LinearSolver(scenario);
      solver = featured ? Families.solver(scenario) : linear;
      safeAction = scenario.safeAction().orElseGet(() -> new SafeAction.Nominal(linear.nominal()));
    }
  }

  /** Designs the controller for a scenario. */
  public static Design synthesize(Scenario scenario) {
    return new Synthesizer(scenario).solve(Progress.NONE);
  }

  /** How the scenario's agents reach its plant, and so what a step of its design is. */
  public static Coupling coupling(FiniteMdp mdp) {
    Scenario scenario = mdp.scenario();
    if (scenario.isAveraged()) return new MeanActionCoupling(mdp);
    return new IndependentCoupling(
        mdp,
        scenario.family() instanceof Family.Featured
            ? Projection.FREE
            : Families.projection(scenario));
  }

  private static void requireDesign(Scenario scenario) {
    if (scenario.plant().actions().dimension() == 0) {
      throw scenario
          .location()
          .near("plant")
          .error(
              "the plant has no actions, so there is nothing to design",
              "Give it some, or use formiga filter");
    }
    if (!scenario.hasHorizon())
      throw scenario
          .location()
          .error("the scenario has no \"horizon\"", "Add a number of steps, or infinite");
    scenario.requireGoal();
    if (scenario.schedule().isEndless() && sensesChangingSignal(scenario)) {
      throw scenario.unsupported(
          "horizon",
          "an infinite horizon with a sensor that names a signal that changes",
          "Give a number of steps, and then: repeat");
    }
    if (scenario.objective().isPresent() && scenario.family() instanceof Family.Featured) {
      throw scenario.unsupported(
          "controller", "a family of features with an objective", "Remove controller");
    }
  }

  private static boolean sensesChangingSignal(Scenario scenario) {
    Scope scope = scenario.plant().scope();
    return scope.signals().stream()
        .filter(signal -> signal.changesWithTime(scope))
        .anyMatch(
            signal -> scenario.sensors().filter(all -> all.use(signal.name(), scope)).isPresent());
  }

  private static Solver finite(FiniteMdp mdp) {
    Scenario scenario = mdp.scenario();
    if (scenario.objective().isPresent()) return new PopulationSolver(FleetProblem.of(scenario));
    Coupling coupling = coupling(mdp);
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

  /** What is legal in the scenario but will probably disappoint: a sentence for each doubt. */
  public List<String> warnings() {
    return ScenarioWarnings.onDesign(scenario, model);
  }

  /** Designs the controller, afresh on every call. */
  public Design solve(Progress progress) {
    Solution solution = solver.solve(progress);
    Schedule schedule = scenario.schedule().withSteps(solution.law().steps());
    return new Design(
        new Controller(
                solution.law(),
                schedule,
                scenario.swarm(),
                NominalLaw.extended(safeAction, schedule),
                solution.tilt())
            .withOrigin(StoredModel.originOf(scenario, solution.planned())),
        solution);
  }

  /**
   * The cost of the best unrestricted law, to set beside a restricted one's. It is empty if the law
   * is not restricted, or if the free law's table would not fit in memory.
   */
  public OptionalDouble freeCost(Progress progress) {
    if (scenario.family() instanceof Family.Free) return OptionalDouble.empty();
    if (solver.freeCost().isPresent()) return solver.freeCost();
    Scenario free = scenario.withFreeFamily();
    try {
      return OptionalDouble.of(new Synthesizer(free).solver.solve(progress).cost());
    } catch (InputException tooLarge) {
      return OptionalDouble.empty(); // Only its size can rule out a design with fewer restrictions.
    }
  }
}
