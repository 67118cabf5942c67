package dev.formiga.control.scenario;

import dev.formiga.control.expr.Scope;
import dev.formiga.control.expr.Signal;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.LogFormat;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.model.Simulation;
import dev.formiga.control.model.cost.Costs;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.objective.Population;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.model.output.Quantity;
import dev.formiga.control.model.plants.mixed.MixedPlant;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.Swarm;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A checked scenario: one description for the synthesizer, the filters, the broadcaster and the
 * simulator. It is read from YAML, whose keys docs/scenarios.md gives, or made by a {@link
 * ScenarioBuilder}.
 */
public final class Scenario {
  /** A private copy of the builder's parts, which nothing changes. */
  private final ScenarioParts parts;

  private final List<AgentClass> classes;

  private Scenario(ScenarioParts given) {
    parts = new ScenarioParts(given);
    Schedule stated = parts.schedule;
    boolean holds = parts.holds && !stated.isEndless();
    parts.schedule =
        new Schedule(stated.horizon(), stated.repeats(), stated.period(), stated.start(), holds, 0);
    classes =
        isMixed()
            ? parts.classes.stream().map(this::adopt).toList()
            : List.of(new AgentClass("", this));
    parts.swarm =
        new Swarm(
            classes.stream().mapToLong(AgentClass::agents).reduce(Long::sum).orElse(1),
            parts.swarm.shared());
    if (parts.startsNominal && parts.ideals instanceof Ideals.Normal linear)
      parts.ideals =
          LinearNominalStart.of(
              parts.plant.linearModel().orElseThrow().at(0),
              linear,
              parts.swarm,
              parts.location.near("initial"));
  }

  /** Makes the scenario of some parts, and refuses it if they do not combine. */
  static Scenario checked(ScenarioParts parts) {
    Scenario scenario = new Scenario(parts);
    ScenarioChecks.require(scenario);
    return scenario;
  }

  /** A class as it runs in this fleet. A target of the population is not each agent's own ideal. */
  private AgentClass adopt(AgentClass stated) {
    ScenarioParts member = stated.scenario().variantParts();
    member.schedule = parts.schedule;
    member.hasHorizon = parts.hasHorizon;
    member.holds = parts.holds;
    member.hasIdealState = true;
    member.fleet = Optional.of(this);
    if (parts.objective.flatMap(Objective::firstTargetStep).isPresent())
      member.takePlantAsIdealState();
    return new AgentClass(stated.name(), checked(member));
  }

  /**
   * Reads a scenario file.
   *
   * @throws InputException with every problem that can be found in one pass
   */
  public static Scenario load(Path file) {
    return ScenarioFile.read(file).toScenario();
  }

  /** Reads a scenario from text. Files that it names are relative to the working folder. */
  public static Scenario parse(String yaml) {
    return ScenarioFile.parse(Path.of("scenario.yaml"), yaml).toScenario();
  }

  /** Starts a scenario in code. */
  public static ScenarioBuilder builder(Plant plant) {
    return builder(plant, Location.inCode(""));
  }

  /** Starts a scenario whose messages point into a file, for the reader of that file. */
  public static ScenarioBuilder builder(Plant plant, Location location) {
    return new ScenarioBuilder(new ScenarioParts(plant, location), location);
  }

  /**
   * Starts the scenario of a mixed fleet, to which {@link ScenarioBuilder#agentClass} adds the
   * classes.
   */
  public static ScenarioBuilder fleet() {
    return builder(new MixedPlant(Location.inCode("swarm.classes"), Scope.EMPTY));
  }

  /** Starts a variant of this scenario. No file is read again. */
  public ScenarioBuilder toBuilder() {
    return ScenarioBuilder.ofVariant(this);
  }

  /** A copy of its parts, to be changed and given to {@link #checked}. */
  ScenarioParts variantParts() {
    ScenarioParts copy = new ScenarioParts(parts);
    copy.isVariant = true;
    return copy;
  }

  /**
   * This scenario with other values for some constants, such as those of its {@link #truth}. The
   * plant, its start, its sensors, its output and its simulation feel them. What is wanted stays as
   * it is: the ideals, the family and the objective's reference.
   */
  public Scenario withConstants(Map<String, Double> values) {
    if (values.isEmpty()) return this;
    Checks.keys(
        location().near("plant").near("constants"), values.keySet(), plant().constants().keySet());
    return withPlant(plant().withConstants(values));
  }

  /** This scenario with other values for some signals. What feels constants feels them too. */
  public Scenario withSignals(List<Signal> signals) {
    if (signals.stream().map(Signal::name).noneMatch(plant().scope().signalNames()::contains))
      return this;
    Plant changed = plant().withScope(plant().scope().replacingSignals(signals));
    return isMixed()
        ? withClasses(member -> member.withSignals(signals)).withPlant(changed)
        : withPlant(changed);
  }

  /** This scenario with the constants and signals of {@code simulation.truth}. */
  public Scenario inTruth() {
    if (!isMixed()) return withTruthOf(simulation());
    return withClasses(member -> member.withConstants(member.truth()))
        .withSignals(simulation().trueSignals());
  }

  /** This mixed fleet with a change to the scenario of each class. */
  private Scenario withClasses(UnaryOperator<Scenario> change) {
    ScenarioParts variant = variantParts();
    variant.classes =
        parts.classes.stream()
            .map(each -> new AgentClass(each.name(), change.apply(each.scenario())))
            .toList();
    return checked(variant);
  }

  /** This scenario with the true constants and signals of a simulation. */
  public Scenario withTruthOf(Simulation world) {
    return withSignals(world.trueSignals()).withConstants(world.truth());
  }

  private Scenario withPlant(Plant plant) {
    ScenarioParts variant = variantParts();
    variant.plant = plant;
    ErrorCollector problems = new ErrorCollector();

    problems.check(
        () -> variant.sensors = sensors().map(sensors -> sensors.withConstantsOf(plant)));
    problems.check(() -> variant.simulation = simulation().withConstantsOf(plant));
    problems.check(() -> variant.costs = costs().withConstantsOf(plant));
    problems.check(
        () -> variant.outputs = parts.outputs.stream().map(o -> o.withConstantsOf(plant)).toList());
    if (!isMixed()) problems.check(() -> variant.ideals = ideals().withConstantsOf(plant));
    problems.throwIfAny();
    return checked(variant);
  }

  /** This scenario with the sensors of another, whose plant has the same states. */
  public Scenario withSensorsOf(Scenario other) {
    ScenarioParts variant = variantParts();
    variant.sensors = other.sensors().map(sensors -> sensors.withConstantsOf(plant()));
    return checked(variant);
  }

  /** This scenario with no restriction on the family of laws. */
  public Scenario withFreeFamily() {
    if (isMixed()) return withClasses(Scenario::withFreeFamily);
    return toBuilder().family(families -> Family.FREE).build();
  }

  /**
   * This scenario as a single agent sees it. The objective and its target are the population's, so
   * they are left out, and so is the simulation. Only {@code traffic} stays, since it waives
   * effort.
   */
  public Scenario forOneAgent() {
    ScenarioParts variant = variantParts();
    if (objective().flatMap(Objective::firstTargetStep).isPresent())
      variant.takePlantAsIdealState();

    variant.objective = objective().flatMap(Objective::forOneAgent);
    variant.simulation = Simulation.PLAIN;
    variant.events = List.of();
    return checked(variant);
  }

  /** Where the scenario was stated. {@link Location#near} leads from it to each key. */
  public Location location() {
    return parts.location;
  }

  /** Whether it was made from another scenario, and so may differ from what its file says. */
  public boolean isVariant() {
    return parts.isVariant;
  }

  /** Whether its fleet has named classes, each with a plant of its own. */
  public boolean isMixed() {
    return parts.plant.isMixed();
  }

  /** The fleet's classes. A scenario that is not mixed is its own one class, with no name. */
  public List<AgentClass> classes() {
    return classes;
  }

  /** The plant. That of a mixed fleet has only the signals. */
  public Plant plant() {
    return parts.plant;
  }

  /** The ideals and the first state's distribution, of the kind that fits the plant. */
  public Ideals ideals() {
    if (isMixed())
      throw unsupported("swarm", "one set of ideals for a mixed fleet", "Take those of a class");
    return parts.ideals;
  }

  /** Whether it has a horizon, and so asks for a controller and not only for a filter. */
  public boolean hasHorizon() {
    return parts.hasHorizon;
  }

  /** The horizon, what follows it, and the period. With no horizon it is endless. */
  public Schedule schedule() {
    return parts.schedule;
  }

  /** The fleet. */
  public Swarm swarm() {
    return parts.swarm;
  }

  /** Whether one plant feels the mean action of more than one agent. */
  public boolean isAveraged() {
    return swarm().shared() && swarm().agents() > 1;
  }

  /** The weight w on the actions' part of the divergence. */
  public double effort() {
    return parts.effort;
  }

  /** The safe action, or nothing if it is {@code nominal}, which synthesis supplies. */
  public Optional<SafeAction> safeAction() {
    return parts.safeAction;
  }

  /** The family of laws to choose from. */
  public Family family() {
    return parts.family;
  }

  /**
   * Whether its law holds only near a planned path. That is so without a grid, and for a linear
   * plant that has the affine family or a cost that is not quadratic.
   */
  public boolean followsPath() {
    return plant().isGridless()
        || (plant().linearModel().isPresent()
            && (family() instanceof Family.AboutPath || !costs().areQuadratic(plant())));
  }

  /** What is charged beside the divergence, and what is forbidden. */
  public Costs costs() {
    return parts.costs;
  }

  /**
   * What one agent contributes to the fleet's totals, in the order stated. Of a mixed fleet it
   * gives one class's output for each name. That one names the action if any class's does.
   */
  public List<NamedOutput> outputs() {
    if (!isMixed()) return parts.outputs;
    Map<String, NamedOutput> byName = new LinkedHashMap<>();
    for (AgentClass each : classes) {
      for (NamedOutput output : each.scenario().outputs())
        byName.merge(output.name(), output, (first, later) -> first.namesAction() ? first : later);
    }
    return List.copyOf(byName.values());
  }

  /** The output with this name, if there is one. */
  public Optional<NamedOutput> output(String name) {
    return outputs().stream().filter(output -> output.name().equals(name)).findFirst();
  }

  /** The goal for the population, if there is one. */
  public Optional<Objective> objective() {
    return parts.objective;
  }

  /** Whether it has an objective, or is a class of a fleet that has one. */
  public boolean isUnderObjective() {
    return wholeFleet().objective().isPresent();
  }

  /** Whether it is one of the classes of a mixed fleet. */
  boolean isClass() {
    return parts.fleet.isPresent();
  }

  private Scenario wholeFleet() {
    return parts.fleet.orElse(this);
  }

  /** Whether it is under the objective {@code traffic}, which is met by rehearsing the fleet. */
  public boolean isRehearsed() {
    return wholeFleet().objective().filter(Objective::isRehearsed).isPresent();
  }

  /** Whether a cell holds only one robot in a simulation. Under traffic that is the default. */
  public boolean robotsBlock() {
    return wholeFleet().simulation().collisions().orElse(isRehearsed());
  }

  /**
   * Whether a trial measures how robots use their map: they block each other, or it is required.
   */
  public boolean measuresFloor() {
    return robotsBlock() || Simulation.FLOOR_FIGURES.stream().anyMatch(simulation()::limits);
  }

  /** The fleet as an objective sees it. */
  public Population population() {
    return new Population(
        statedClasses().stream().map(each -> each.scenario().member()).toList(), schedule());
  }

  private Population.Member member() {
    return new Population.Member(plant(), outputs(), ideals(), swarm().agents());
  }

  /** The classes before the fleet gave them its schedule and took their target. */
  List<AgentClass> statedClasses() {
    return isMixed() ? parts.classes : classes;
  }

  /** What is measured, if the state is not known exactly. */
  public Optional<Sensors> sensors() {
    return parts.sensors;
  }

  /** How to read a file of readings. */
  public LogFormat log() {
    return parts.log;
  }

  /** How a simulation's world differs from the model, and what it must show. */
  public Simulation simulation() {
    return parts.simulation;
  }

  /** What happens during a simulation, in the order of the steps. */
  public List<Event> events() {
    return parts.events;
  }

  /** How it is designed again while it runs, if it is. */
  public Optional<Replanning> replanning() {
    return parts.replanning;
  }

  /** Where it takes over a run, if it is the scenario of one plan among several. */
  public Optional<PlanStart> planStart() {
    return parts.planStart;
  }

  /**
   * The first state, if a plan takes over continuous states with their correlations. {@code
   * initial} may then give only each variable's own normal.
   */
  @SuppressWarnings("exports") // Only Formiga's own modules read the normals.
  public Optional<MultivariateNormal> correlatedStart() {
    return parts.correlatedStart;
  }

  /** The constants of {@code simulation.truth}, which only a simulated plant feels. */
  public Map<String, Double> truth() {
    return simulation().truth();
  }

  /** Refuses a scenario that gives a design nothing to aim for. */
  public void requireGoal() {
    if (objective().isPresent()
        || statedClasses().stream().anyMatch(each -> each.scenario().hasOwnGoal())) return;
    if (isMixed())
      throw location()
          .error(
              "the fleet has no goal",
              "Add an objective, or give a class a cost or an ideal.state");
    Location ideal = location().near("ideal");
    String missing = ideal.equals(location()) ? "ideal" : "state";
    throw ideal.error(ideal.path() + " has no " + Names.quote(missing), "Add it, or state a cost");
  }

  private boolean hasOwnGoal() {
    return parts.hasIdealState || !costs().isEmpty();
  }

  /** A refusal of a key in combination with something else, to throw. */
  public InputException unsupported(String key, String combination, String fix) {
    return location().near(key).error(combination + " is not supported", fix);
  }

  /**
   * A refusal of an infinite horizon, whose one law cannot follow a part that changes with time.
   *
   * @param part that part, as in "a cost"
   */
  public InputException unsupportedForEver(String part) {
    boolean mayIgnoreTime =
        costs()
            .running()
            .filter(cost -> !(cost instanceof Quantity) && cost.changesWithTime())
            .isPresent();
    return unsupported(
        "horizon",
        "an infinite horizon with " + part + " that depends on t or on a signal that changes",
        "Give a number of steps, and then: repeat or then: hold"
            + (mayIgnoreTime ? ". Wrap a cost in Java that ignores t in Cost.stationary" : ""));
  }
}
