package dev.formiga.control.scenario;

import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Faults;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Simulation;
import dev.formiga.control.model.cost.Costs;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.objective.ObjectiveFigure;
import dev.formiga.control.model.objective.Population;
import dev.formiga.control.model.objective.Term;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Refuses the parts of a scenario that do not fit each other. */
final class ScenarioChecks {
  private ScenarioChecks() {}

  static void require(Scenario scenario) {
    // Binding a signal refuses one that names the state or the action.
    Scope scope = scenario.plant().scope();
    scope.signals().forEach(signal -> signal.byStep(scope));
    requireOnePeriod(scenario);
    if (scenario.isMixed()) ClassChecks.require(scenario, scenario.statedClasses());
    scenario.objective().ifPresent(objective -> requireObjective(objective, scenario));

    if (scenario.plant().isGridless()) GridlessChecks.require(scenario);
    requireCosts(scenario);
    if (!scenario.isClass()) requireFloor(scenario);
    requireSimulation(scenario.simulation(), scenario);
    List<String> logged = new ArrayList<>();
    scenario
        .classes()
        .forEach(each -> logged.addAll(each.scenario().plant().actions().variables()));
    if (scenario.isMixed()) scenario.outputs().forEach(output -> logged.add(output.name()));
    scenario.sensors().ifPresent(sensors -> logged.addAll(sensors.names()));
    logged.addAll(scenario.plant().scope().signalNames());
    scenario.log().requireNames(logged);
    if (scenario.isAveraged()) requireAverageable(scenario);
    EventChecks.require(scenario);
  }

  /** Opposite directions have no mean, so a shared plant cannot feel that of a periodic action. */
  private static void requireAverageable(Scenario scenario) {
    Space actions = scenario.plant().actions();
    for (int v = 0; v < actions.dimension(); v++) {
      if (actions.circle(v) == null) continue;
      throw scenario.unsupported(
          "swarm",
          "the mean of the periodic action "
              + Names.quote(actions.variables().get(v))
              + " on a shared plant",
          "Command its cosine and sine as two ranges, or use coupling: independent");
    }
  }

  private static void requireFloor(Scenario scenario) {
    if (scenario.isMixed()) {
      if (scenario.measuresFloor()) ClassChecks.requireOneMap(scenario);
    } else if (scenario.robotsBlock()
        && (scenario.plant().mapMoves().isEmpty() || scenario.swarm().shared())) {
      throw scenario
          .location()
          .near("simulation")
          .near("collisions")
          .error(
              "collisions are for independent robots on a map",
              "Remove the key, or use a grid plant");
    }
  }

  private static void requireCosts(Scenario scenario) {
    Costs costs = scenario.costs();
    if (!costs.forbidden().isEmpty() && scenario.plant().linearModel().isPresent())
      throw scenario.unsupported(
          "forbid",
          "forbid on a linear plant",
          "Write the plant as equations on a grid, or test the condition under simulation.require.never");
    if (costs.terminal().isPresent() && scenario.hasHorizon() && scenario.schedule().isEndless()) {
      throw costs
          .terminal()
          .get()
          .location()
          .error(
              "final_cost is charged at the last step, and an infinite horizon has none",
              "Remove it, or give a number of steps");
    }
  }

  /** A law that was designed for steps of one length must not run with steps of another. */
  private static void requireOnePeriod(Scenario scenario) {
    double period = scenario.schedule().period();
    double integrated = scenario.plant().ratePeriod().orElse(period);
    if (period == 0 || integrated == period) return;
    throw scenario
        .location()
        .near("period")
        .error(
            "the period is "
                + Numbers.show(period)
                + " s, but the plant's rates are integrated over "
                + Numbers.show(integrated)
                + " s",
            "Give the scenario and the plant the same period");
  }

  private static void requireObjective(Objective objective, Scenario scenario) {
    if (scenario.population().isContinuous()) requireSharedTerms(objective, scenario);
    if (scenario.isAveraged()) {
      throw scenario.unsupported(
          "swarm",
          "an objective on a shared plant",
          "Use coupling: independent, or remove the objective");
    }
    ErrorCollector problems = new ErrorCollector();
    for (Term term : objective.terms()) {
      for (AgentClass each : scenario.classes()) {
        if (term.supports(each.scenario().family())) continue;
        throw each.scenario()
            .unsupported(
                "controller",
                "this family with a " + term.type() + " objective",
                "Remove controller");
      }
      if (scenario.isMixed()) ClassChecks.requireTerm(term, scenario, scenario.statedClasses());
      problems.check(() -> term.require(scenario.population()));
    }
    problems.throwIfAny();
  }

  /** Finite classes and continuous ones can share only the prices of outputs. */
  private static void requireSharedTerms(Objective objective, Scenario scenario) {
    if (scenario.classes().stream()
        .noneMatch(each -> each.scenario().plant() instanceof FinitePlant)) return;
    for (Term term : objective.terms()) {
      if (term.output().isPresent()) continue;
      throw term.header()
          .location()
          .error(
              "this term is about the agents' states, and only some classes have a finite set of them",
              "Use track or limit on an output, as in {type: limit, output: x > 2, max: 0.1}, or give every class a grid");
    }
  }

  private static void requireSimulation(Simulation simulation, Scenario scenario) {
    Optional<Objective> objective = scenario.objective();
    List<Term> terms = objective.map(Objective::terms).orElse(List.of());
    Optional<Term> tracking =
        terms.stream().filter(term -> term.reference().isPresent()).findFirst();
    simulation
        .reference()
        .ifPresent(
            reference -> {
              Term term = tracking.orElseThrow(() -> Simulation.untracked(reference.location()));
              Population population = scenario.population();
              Objective.requireLevel(
                  reference, term.output().orElseThrow().firstStep(population), 0, population);
            });
    List<String> readings = new ArrayList<>();
    scenario
        .classes()
        .forEach(each -> readings.addAll(each.scenario().plant().states().variables()));
    scenario.sensors().ifPresent(sensors -> readings.addAll(sensors.names()));
    if (objective.filter(all -> all.steered().isPresent()).isPresent()) readings.add("output");
    Faults.SensorFaults sensing = simulation.faults().sensing();
    if (sensing.noise() != null) sensing.noise().requireNames(readings);
    if (sensing.bias() != null) sensing.bias().requireNames(readings);
    List<String> outputs = scenario.outputs().stream().map(NamedOutput::name).toList();
    for (Simulation.FleetNever rule : simulation.fleetConditions())
      rule.bind(outputs, scenario.plant());
    for (Simulation.Requirement rule : simulation.requirements()) {
      if (!(rule instanceof Simulation.Limit)) continue;
      Checks.keys(
          scenario.location().near("simulation").near("require"),
          List.of(rule.name()),
          Simulation.figures(scenario.plant(), outputs, Objective.figureNames(objective)));
      for (ObjectiveFigure figure : ObjectiveFigure.all()) {
        if (!rule.name().equals(figure.name())
            || terms.stream().anyMatch(term -> term.figures().contains(figure))) continue;
        throw rule.location()
            .error(
                figure.name() + " needs a " + figure.type() + " objective", figure.fixIfAbsent());
      }
    }
  }

  /** Refuses a safe action that is not among a plant's actions. */
  static void requireAction(double[] point, Space actions, Location at) {
    Checks.count(at, point.length, actions.dimension());
    for (double value : point) Checks.finite(at, value);
    if (actions instanceof NamedSpace) Checks.whole(at, point[0], 0, actions.size() - 1);
    if (!(actions instanceof ProductSpace product)) return;
    for (int i = 0; i < point.length; i++) {
      Axis axis = product.axes().get(i);
      boolean allowed =
          axis.isRange()
              ? point[i] >= axis.min() && point[i] <= axis.max()
              : point[i] == axis.value(axis.nearest(point[i]));
      if (!allowed)
        throw at.error(
            "safe_action gives " + axis.name() + " a value that it cannot take",
            "Choose one that plant.action allows");
    }
  }
}
