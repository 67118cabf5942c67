package dev.formiga.control.scenario;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.expr.Signal;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Cost;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.LogFormat;
import dev.formiga.control.model.MixedPlant;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.model.Simulation;
import dev.formiga.control.model.cost.Costs;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.density.NormalIdeal;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.objective.Population;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.model.output.Quantity;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.Swarm;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A checked scenario: one description for the synthesizer, the filters, the broadcaster and the
 * simulator. It is read from YAML, whose keys docs/scenarios.md gives, or made by a {@link
 * Builder}.
 */
public final class Scenario {
  /** A private copy of the builder, which nothing changes. */
  private final Builder parts;

  private final List<AgentClass> classes;

  private Scenario(Builder builder) {
    parts = new Builder(builder);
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
  }

  /** A class as it runs in this fleet. A target of the population is not each agent's own ideal. */
  private AgentClass adopt(AgentClass stated) {
    Builder member = stated.scenario().toBuilder();
    member.schedule = parts.schedule;
    member.hasHorizon = parts.hasHorizon;
    member.hasIdealState = true;
    member.sharesObjective = parts.objective.isPresent();
    if (parts.objective.flatMap(Objective::firstTargetStep).isPresent()) member.idealStateIsPlant();
    return new AgentClass(stated.name(), member.build());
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
  public static Builder builder(Plant plant) {
    return builder(plant, Location.inCode(""));
  }

  /** Starts a scenario whose messages point into a file, for the reader of that file. */
  public static Builder builder(Plant plant, Location location) {
    return new Builder(plant, location);
  }

  /** Starts the scenario of a mixed fleet, to which {@link Builder#agentClass} adds the classes. */
  public static Builder fleet() {
    return builder(new MixedPlant(Location.inCode("swarm.classes"), Scope.EMPTY));
  }

  /** Starts a variant of this scenario. No file is read again. */
  public Builder toBuilder() {
    Builder variant = new Builder(parts);
    variant.isVariant = true;
    return variant;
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
  public Scenario withClasses(UnaryOperator<Scenario> change) {
    Builder variant = toBuilder();
    variant.classes =
        parts.classes.stream()
            .map(each -> new AgentClass(each.name(), change.apply(each.scenario())))
            .toList();
    return variant.build();
  }

  /** This scenario with the true constants and signals of a simulation. */
  public Scenario withTruthOf(Simulation world) {
    return withSignals(world.trueSignals()).withConstants(world.truth());
  }

  private Scenario withPlant(Plant plant) {
    Builder variant = toBuilder();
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
    return variant.build();
  }

  /** This scenario with the sensors of another, whose plant has the same states. */
  public Scenario withSensorsOf(Scenario other) {
    Builder variant = toBuilder();
    variant.sensors = other.sensors().map(sensors -> sensors.withConstantsOf(plant()));
    return variant.build();
  }

  /** This scenario with no restriction on the family of laws. */
  public Scenario withFreeFamily() {
    if (isMixed()) return withClasses(Scenario::withFreeFamily);
    return toBuilder().family(families -> Family.FREE).build();
  }

  /**
   * This scenario as a single agent sees it. The objective and its target are the population's, so
   * they are left out, and so is the simulation.
   */
  public Scenario forOneAgent() {
    Builder variant = toBuilder();
    if (objective().flatMap(Objective::firstTargetStep).isPresent()) variant.idealStateIsPlant();
    variant.holds = false;
    variant.objective = Optional.empty();
    variant.simulation = Simulation.PLAIN;
    variant.events = List.of();
    return variant.build();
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
    return parts.sharesObjective || parts.objective.isPresent();
  }

  /** Whether its objective is {@code traffic}, which is met by rehearsing the fleet. */
  public boolean isRehearsed() {
    return objective().filter(Objective::isRehearsed).isPresent();
  }

  /** Whether a cell holds only one robot in a simulation. Under traffic that is the default. */
  public boolean robotsBlock() {
    return simulation().collisions().orElse(isRehearsed());
  }

  /** The fleet as an objective sees it. Every plant must be finite. */
  public Population population() {
    return new Population(
        statedClasses().stream().map(each -> each.scenario().member()).toList(), schedule());
  }

  private Population.Member member() {
    return new Population.Member(
        (FinitePlant) plant(), outputs(), (Ideals.Finite) ideals(), swarm().agents());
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
   * States a scenario part by part, in any order. The parts and their defaults are those of
   * docs/scenarios.md. Each method checks its own part, and {@link #build} checks how they combine.
   * Both refuse with an {@link InputException} that names the part.
   */
  public static final class Builder {
    private final Location location;

    /** Where the parts that are set now stand. In a variant that is the code, and not the file. */
    private final Location stated;

    private Plant plant;
    private Ideals ideals;
    private Schedule schedule = new Schedule(Schedule.ENDLESS, false, 0);
    private Swarm swarm = new Swarm(1, false);
    private double effort = 1;
    private Optional<SafeAction> safeAction = Optional.of(new SafeAction.Unset());
    private Family family = Family.FREE;
    private Costs costs = Costs.NONE;
    private List<NamedOutput> outputs = List.of();
    private Optional<Objective> objective = Optional.empty();
    private Optional<Sensors> sensors = Optional.empty();
    private Simulation simulation = Simulation.PLAIN;
    private LogFormat log;
    private List<AgentClass> classes = List.of();
    private List<Event> events = List.of();
    private Optional<Replanning> replanning = Optional.empty();
    private Optional<PlanStart> planStart = Optional.empty();
    private boolean sharesObjective;
    private boolean holds;
    private boolean hasHorizon;
    private boolean hasIdealState;
    private boolean isVariant;

    private Builder(Plant plant, Location location) {
      this.plant = plant;
      this.location = location;
      stated = location;
      log = new LogFormat(location);
      if (plant.isGridless()) family = Family.AboutPath.PLAIN;
      ideals =
          plant instanceof FinitePlant || plant.isGridless()
              ? new Ideals.Finite(
                  null,
                  overActions(location, any -> {}),
                  overStates(location, List.of(), any -> {}),
                  false)
              : new Ideals.Normal(
                  null,
                  null,
                  MultivariateNormal.origin(plant.isMixed() ? 1 : plant.states().dimension()));
    }

    private Builder(Builder other) {
      location = other.location;
      stated = Location.inCode("");
      plant = other.plant;
      ideals = other.ideals;
      schedule = other.schedule;
      swarm = other.swarm;
      effort = other.effort;
      safeAction = other.safeAction;
      family = other.family;
      costs = other.costs;
      outputs = other.outputs;
      objective = other.objective;
      sensors = other.sensors;
      simulation = other.simulation;
      log = other.log;
      classes = other.classes;
      events = other.events;
      replanning = other.replanning;
      planStart = other.planStart;
      sharesObjective = other.sharesObjective;
      holds = other.holds;
      hasHorizon = other.hasHorizon;
      hasIdealState = other.hasIdealState;
      isVariant = other.isVariant;
    }

    /** Sets the number of steps that the design looks ahead. */
    public Builder horizon(int steps) {
      return withHorizon(Checks.whole(stated.near("horizon"), steps, 1, Limits.HORIZON));
    }

    /** Asks for one law that is best in the long run. */
    public Builder infiniteHorizon() {
      return withHorizon(Schedule.ENDLESS);
    }

    private Builder withHorizon(int horizon) {
      hasHorizon = true;
      schedule = new Schedule(horizon, schedule.repeats(), schedule.period(), schedule.start());
      return this;
    }

    /** Starts again at step 0 after the horizon, where by default the fleet stops. */
    public Builder repeat() {
      schedule = new Schedule(schedule.horizon(), true, schedule.period(), schedule.start());
      holds = false;
      return this;
    }

    /** Goes on for ever after the horizon, with the law that holds the last step's objective. */
    public Builder hold() {
      schedule = new Schedule(schedule.horizon(), false, schedule.period(), schedule.start());
      holds = true;
      return this;
    }

    /** Ends the run after the horizon, as it does by default. */
    public Builder stop() {
      schedule = new Schedule(schedule.horizon(), false, schedule.period(), schedule.start());
      holds = false;
      return this;
    }

    /** Sets the seconds from one step to the next. */
    public Builder period(double seconds) {
      schedule =
          new Schedule(
              schedule.horizon(),
              schedule.repeats(),
              Checks.positive(stated.near("period"), seconds),
              schedule.start());
      return this;
    }

    /** Sets the time of step 0. */
    public Builder start(OffsetDateTime time) {
      schedule = new Schedule(schedule.horizon(), schedule.repeats(), schedule.period(), time);
      return this;
    }

    /** Adds a signal, which later parts may name. The expression may name t and earlier signals. */
    public Builder signal(String name, String expression) {
      return signal(Signal.of(name, Formula.parse(expression, stated.near("signals").near(name))));
    }

    /** Adds a signal by its value at each step, which later parts may name. */
    public Builder signal(String name, IntToDoubleFunction byStep) {
      return signal(Signal.computed(name, stated.near("signals").near(name), byStep));
    }

    private Builder signal(Signal signal) {
      plant = plant.withScope(plant.scope().withSignals(List.of(signal)));
      return this;
    }

    /** Gives each of so many agents a plant of its own. */
    public Builder independentAgents(int agents) {
      return withSwarm(agents, false);
    }

    /** Lets one plant feel the mean action of so many agents. */
    public Builder sharedPlant(int agents) {
      return withSwarm(agents, true);
    }

    /**
     * Adds a class to a {@linkplain Scenario#fleet mixed fleet}, or replaces the one of that name.
     *
     * @param member its plant, ideals, costs, outputs and safe action, and the signals that they
     *     name
     */
    public Builder agentClass(String name, Scenario member, int agents) {
      Location at = stated.near("swarm").near("classes").near(name);
      if (!plant.isMixed())
        throw at.error(
            "a scenario with a plant of its own has no classes", "Start it with Scenario.fleet");
      ClassChecks.requireClass(name, member, at);
      AgentClass added = new AgentClass(name, member.toBuilder().independentAgents(agents).build());
      Map<String, AgentClass> byName = new LinkedHashMap<>();
      classes.forEach(each -> byName.put(each.name(), each));
      byName.put(name, added);
      classes = List.copyOf(byName.values());
      return this;
    }

    private Builder withSwarm(int agents, boolean shared) {
      if (plant.isMixed())
        throw stated
            .near("swarm")
            .error("a mixed fleet's agents are those of its classes", "Give each class its number");
      swarm =
          new Swarm(
              Checks.whole(stated.near("swarm").near("agents"), agents, 1, Limits.AGENTS), shared);
      return this;
    }

    /** Sets the weight w on the actions' part of the divergence. */
    public Builder effort(double weight) {
      effort = Checks.positive(stated.near("effort"), weight);
      return this;
    }

    /**
     * Sets where a finite plant's next state should be. Its expressions may name t, the action's
     * variables and, with the prefix {@code prev_}, the state's variables at the step before.
     */
    public Builder idealState(Consumer<Distribution.Builder> factors) {
      Location at = stated.near("ideal").near("state");
      Ideals.Finite finite = finite(at);
      List<String> before = new ArrayList<>();
      for (String name : plant.states().variables()) before.add("prev_" + name);
      before.addAll(plant.actions().variables());
      Distribution state = overStates(at, withTime(before), factors);
      ideals =
          new Ideals.Finite(
              state, finite.action(), finite.initial(), before.stream().anyMatch(state::uses));
      hasIdealState = true;
      return this;
    }

    /** Sets where a linear plant's next state should be. */
    public Builder idealState(double[] mean, double[][] covariance) {
      return linearState(
          at -> NormalIdeal.ofCovariance(mean, covariance, plant.states().dimension(), at));
    }

    /** Sets where a linear plant's next state should be, by a weight that may be singular. */
    public Builder idealStatePrecision(double[] mean, double[][] precision) {
      return linearState(
          at -> NormalIdeal.ofPrecision(mean, precision, plant.states().dimension(), at));
    }

    private Builder linearState(Function<Location, NormalIdeal> ideal) {
      Location at = stated.near("ideal").near("state");
      Ideals.Normal linear = linear(at);
      ideals = new Ideals.Normal(ideal.apply(at), linear.action(), linear.initial());
      hasIdealState = true;
      return this;
    }

    /** Takes the plant's own moves as the ideal, so that only actions cost anything. */
    public Builder idealStateIsPlant() {
      if (ideals instanceof Ideals.Finite finite)
        ideals = new Ideals.Finite(null, finite.action(), finite.initial(), false);
      if (ideals instanceof Ideals.Normal linear)
        ideals = new Ideals.Normal(null, linear.action(), linear.initial());
      hasIdealState = true;
      return this;
    }

    /**
     * Sets how a finite plant's agents would rather act. It may name the state's variables and t.
     */
    public Builder idealAction(Consumer<Distribution.Builder> factors) {
      Location at = stated.near("ideal").near("action");
      Ideals.Finite finite = finite(at);
      ideals =
          new Ideals.Finite(
              finite.state(), overActions(at, factors), finite.initial(), finite.conditional());
      return this;
    }

    /** Sets how a linear plant's agents would rather act. */
    public Builder idealAction(double[] mean, double[][] covariance) {
      return linearAction(
          at -> NormalIdeal.ofCovariance(mean, covariance, plant.actions().dimension(), at));
    }

    /** Sets how a linear plant's agents would rather act, by a weight that may be singular. */
    public Builder idealActionPrecision(double[] mean, double[][] precision) {
      return linearAction(
          at -> NormalIdeal.ofPrecision(mean, precision, plant.actions().dimension(), at));
    }

    private Builder linearAction(Function<Location, NormalIdeal> ideal) {
      Location at = stated.near("ideal").near("action");
      Ideals.Normal linear = linear(at);
      ideals = new Ideals.Normal(linear.state(), ideal.apply(at), linear.initial());
      return this;
    }

    /** Sets the distribution of a finite plant's first state. */
    public Builder initial(Consumer<Distribution.Builder> factors) {
      Location at = stated.near("initial");
      ideals = finite(at).withInitial(overStates(at, List.of(), factors));
      return this;
    }

    /** Sets the distribution of a linear plant's first state. Its covariance may be singular. */
    public Builder initial(double[] mean, double[][] covariance) {
      Location at = stated.near("initial");
      Ideals.Normal linear = linear(at);
      ideals =
          new Ideals.Normal(
              linear.state(),
              linear.action(),
              MultivariateNormal.of(mean, covariance, plant.states().dimension(), at));
      return this;
    }

    /** Starts a finite plant in its long-run distribution under the ideal action. */
    public Builder nominalInitial() {
      ideals = finite(stated.near("initial")).withInitial(null);
      return this;
    }

    /** Restricts the laws to a family, as in {@code family(f -> f.gaussian("level"))}. */
    public Builder family(Function<FamilyBuilder, Family> choice) {
      family = choice.apply(new FamilyBuilder(stated.near("controller"), plant));
      return this;
    }

    /** Adds a cost of the user's own to each step. The plant must have finitely many states. */
    public Builder cost(Cost cost) {
      costs = costs.withRunning(cost);
      return this;
    }

    /** Charges an expression in the state, the action and t at each of the steps 0 to T − 1. */
    public Builder cost(String expression) {
      return cost(Quantity.of(Formula.parse(expression, stated.near("cost")), plant));
    }

    /** Charges an expression in the state at step T. */
    public Builder finalCost(String expression) {
      Formula formula = Formula.parse(expression, stated.near("final_cost"));
      costs = costs.withTerminal(Quantity.of(formula, plant));
      return this;
    }

    /** Adds a condition on the state, or on it and the action, that must never hold. */
    public Builder forbid(String condition) {
      Location at = stated.near("forbid").item(costs.forbidden().size());
      costs = costs.withForbidden(Quantity.of(Formula.parse(condition, at), plant));
      return this;
    }

    /** Names an expression for what one agent contributes to a total, such as its power. */
    public Builder output(String name, String expression) {
      Formula formula = Formula.parse(expression, stated.near("outputs").near(name));
      outputs =
          Stream.concat(
                  outputs.stream().filter(other -> !other.name().equals(name)),
                  Stream.of(NamedOutput.of(name, formula, plant)))
              .toList();
      return this;
    }

    /** Sets a goal for the population. */
    public Builder objective(Objective objective) {
      this.objective = Optional.of(objective);
      return this;
    }

    /**
     * States the objective afresh, term by term, as in {@code objective(terms ->
     * terms.limit("power").max("2000").total())}.
     */
    public Builder objective(Consumer<ObjectiveBuilder> terms) {
      ObjectiveBuilder builder =
          new ObjectiveBuilder(
              stated.near("objective"),
              classes.isEmpty() ? plant : classes.get(0).scenario().plant(),
              plant.scope());
      terms.accept(builder);
      return objective(builder.build());
    }

    /** Asks the population to spread as the ideal state, at every step from {@code from} on. */
    public Builder density(int from) {
      return objective(terms -> terms.density().from(from));
    }

    /**
     * Asks the fleet's mean output to follow a signal.
     *
     * @param output the name of an output, or an expression
     * @param reference the wanted mean at each step at which the output exists
     * @param weight what half a squared error costs
     */
    public Builder track(String output, double[] reference, double weight) {
      return objective(terms -> terms.track(output, reference, weight));
    }

    /** Adds a sensor with a normal error. Its expressions may name the state's variables and t. */
    public Builder sensor(String name, String mean, String std) {
      return sensor(
          Sensors.Scalar.of(
              name,
              NormalFormula.parse(mean, std, stated.near("sensor").near(name)),
              Double.POSITIVE_INFINITY,
              plant));
    }

    /** Adds a sensor of any kind. */
    public Builder sensor(Sensors.Channel channel) {
      return sensor(channel, stated.near("sensor"));
    }

    /** Adds a sensor that was stated at a location. */
    public Builder sensor(Sensors.Channel channel, Location at) {
      sensors = Optional.of(sensors.orElse(new Sensors(List.of())).with(channel, at));
      return this;
    }

    /** Sets how to read a file of readings. */
    public Builder log(LogFormat format) {
      log = format;
      return this;
    }

    /** Sets the action that an agent takes when it gets no frame, by its name. */
    public Builder safeAction(String name) {
      return safeAction(
          plant.actions().point(Checks.index(stated.near("safe_action"), name, plant.actions())));
    }

    /** Sets the action that an agent takes when it gets no frame, by a value for each variable. */
    public Builder safeAction(double... point) {
      ScenarioChecks.requireAction(point, plant.actions(), stated.near("safe_action"));
      safeAction = Optional.of(new SafeAction.Fixed(Arrays.stream(point).boxed().toList()));
      return this;
    }

    /** Lets an agent that gets no frame draw from the ideal action. */
    public Builder nominalSafeAction() {
      safeAction = Optional.empty();
      return this;
    }

    /** Lets an agent that gets no frame give no action at all, which is YAML's {@code none}. */
    public Builder silentSafeAction() {
      safeAction = Optional.of(new SafeAction.None());
      return this;
    }

    /**
     * States the simulation afresh, as in {@code simulation(s -> s.runs(50).require("cost", 9))}.
     */
    public Builder simulation(Consumer<Simulation.Builder> settings) {
      Simulation.Builder builder = new Simulation.Builder(plant, stated.near("simulation"));
      settings.accept(builder);
      simulation = builder.build();
      return this;
    }

    /**
     * Adds an event to the simulation. Those of one step happen in the order in which they are
     * added.
     */
    public Builder event(Event event) {
      events =
          Stream.concat(events.stream(), Stream.of(event))
              .sorted(Comparator.comparingInt(Event::at))
              .toList();
      return this;
    }

    /** Has the scenario designed again while it runs. */
    public Builder replan(Replanning how) {
      replanning = Optional.of(how);
      return this;
    }

    /**
     * Starts the fleet as it is at a later step of a run. Call it after the classes and {@code
     * initial}.
     */
    public Builder takeOver(PlanStart start) {
      Checks.count(stated.near("replan"), start.classes().size(), Math.max(1, classes.size()));
      planStart = Optional.of(start);
      if (classes.isEmpty()) return startAs(start.classes().get(0));
      List<AgentClass> started = new ArrayList<>();
      for (AgentClass each : classes)
        started.add(
            new AgentClass(
                each.name(),
                each.scenario().toBuilder().startAs(start.classes().get(started.size())).build()));
      classes = List.copyOf(started);
      return this;
    }

    private Builder startAs(PlanStart.ClassStart start) {
      if (start.spread().length > 0) initial(factors -> factors.weights(start.spread()));
      return withSwarm(start.agents(), swarm.shared());
    }

    /** Checks how the parts combine, and gives the scenario. The builder may be used again. */
    public Scenario build() {
      Scenario scenario = new Scenario(this);
      ScenarioChecks.require(scenario);
      return scenario;
    }

    private Ideals.Finite finite(Location at) {
      if (ideals instanceof Ideals.Finite finite) return finite;
      throw at.error(
          at.path() + " of a linear plant must be normal", "Give a mean and a covariance");
    }

    private Ideals.Normal linear(Location at) {
      if (ideals instanceof Ideals.Normal linear) return linear;
      throw at.error(
          "only a linear plant takes a mean and a covariance",
          "Give the distribution's factors, such as a normal for each variable");
    }

    private Distribution overStates(
        Location at, List<String> given, Consumer<Distribution.Builder> factors) {
      return Distribution.of(at, plant.states(), given, plant.scope(), factors);
    }

    private Distribution overActions(Location at, Consumer<Distribution.Builder> factors) {
      return Distribution.of(
          at, plant.actions(), withTime(plant.states().variables()), plant.scope(), factors);
    }

    private static List<String> withTime(List<String> names) {
      return Stream.concat(names.stream(), Stream.of("t")).toList();
    }
  }
}
