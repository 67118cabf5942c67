package dev.formiga.control.scenario;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.Signal;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Lists;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Cost;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.LogFormat;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.model.Simulation;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.density.NormalIdeal;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.model.output.Quantity;
import dev.formiga.control.scenario.StatedNormal.Spread;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.Swarm;
import dev.formiga.runtime.space.Space;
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
import java.util.stream.Stream;

/**
 * States a scenario part by part, in any order. The parts and their defaults are those of
 * docs/scenarios.md. Each method checks its own part, and {@link #build} checks how they combine.
 * Both refuse with an {@link InputException} that names the part.
 */
public final class ScenarioBuilder {
  private final ScenarioParts parts;

  /** Where the parts that are set now stand. In a variant that is the code, and not the file. */
  private final Location stated;

  ScenarioBuilder(ScenarioParts parts, Location stated) {
    this.parts = parts;
    this.stated = stated;
  }

  static ScenarioBuilder ofVariant(Scenario original) {
    return new ScenarioBuilder(original.variantParts(), Location.inCode(""));
  }

  /** Sets the number of steps that the design looks ahead. */
  public ScenarioBuilder horizon(int steps) {
    return withHorizon(Checks.whole(stated.near("horizon"), steps, 1, Limits.HORIZON));
  }

  /** Asks for one law that is best in the long run. */
  public ScenarioBuilder infiniteHorizon() {
    return withHorizon(Schedule.ENDLESS);
  }

  private ScenarioBuilder withHorizon(int horizon) {
    parts.hasHorizon = true;
    Schedule old = parts.schedule;
    parts.schedule = new Schedule(horizon, old.repeats(), old.period(), old.start());
    return this;
  }

  /** Starts again at step 0 after the horizon, where by default the fleet stops. */
  public ScenarioBuilder repeat() {
    return then(true, false);
  }

  /**
   * Goes on for ever after the horizon, with a law that keeps to the last step's costs, ideals and
   * objective.
   */
  public ScenarioBuilder hold() {
    return then(false, true);
  }

  /** Ends the run after the horizon, as it does by default. */
  public ScenarioBuilder stop() {
    return then(false, false);
  }

  private ScenarioBuilder then(boolean repeats, boolean holds) {
    Schedule old = parts.schedule;
    parts.schedule = new Schedule(old.horizon(), repeats, old.period(), old.start());
    parts.holds = holds;
    return this;
  }

  /** Sets the seconds from one step to the next. */
  public ScenarioBuilder period(double seconds) {
    parts.schedule = parts.schedule.withPeriod(Checks.positive(stated.near("period"), seconds));
    return this;
  }

  /** Sets the time of step 0. */
  public ScenarioBuilder start(OffsetDateTime time) {
    Schedule old = parts.schedule;
    parts.schedule = new Schedule(old.horizon(), old.repeats(), old.period(), time);
    return this;
  }

  /** Adds a signal, which later parts may name. The expression may name t and earlier signals. */
  public ScenarioBuilder signal(String name, String expression) {
    return signal(Signal.of(name, Formula.parse(expression, stated.near("signals").near(name))));
  }

  /** Adds a signal by its value at each step, which later parts may name. */
  public ScenarioBuilder signal(String name, IntToDoubleFunction byStep) {
    return signal(Signal.computed(name, stated.near("signals").near(name), byStep));
  }

  private ScenarioBuilder signal(Signal signal) {
    parts.plant = parts.plant.withScope(parts.plant.scope().withSignals(List.of(signal)));
    return this;
  }

  /** Gives each of so many agents a plant of its own. */
  public ScenarioBuilder independentAgents(int agents) {
    return withSwarm(agents, false);
  }

  /** Lets one plant feel the mean action of so many agents. */
  public ScenarioBuilder sharedPlant(int agents) {
    return withSwarm(agents, true);
  }

  /**
   * Adds a class to a {@linkplain Scenario#fleet mixed fleet}, or replaces the one of that name.
   *
   * @param member its plant, ideals, costs, outputs and safe action, and the signals that they name
   */
  public ScenarioBuilder agentClass(String name, Scenario member, int agents) {
    Location at = stated.near("swarm").near("classes").near(name);
    if (!parts.plant.isMixed())
      throw at.error(
          "a scenario with a plant of its own has no classes", "Start it with Scenario.fleet");
    ClassChecks.requireClass(name, member, at);
    AgentClass added = new AgentClass(name, member.toBuilder().independentAgents(agents).build());
    Map<String, AgentClass> byName = new LinkedHashMap<>();
    parts.classes.forEach(each -> byName.put(each.name(), each));
    byName.put(name, added);
    parts.classes = List.copyOf(byName.values());
    return this;
  }

  private ScenarioBuilder withSwarm(int agents, boolean shared) {
    if (parts.plant.isMixed())
      throw stated
          .near("swarm")
          .error("a mixed fleet's agents are those of its classes", "Give each class its number");
    parts.swarm =
        new Swarm(
            Checks.whole(stated.near("swarm").near("agents"), agents, 1, Limits.AGENTS), shared);
    return this;
  }

  /** Sets the weight w on the actions' part of the divergence. */
  public ScenarioBuilder effort(double weight) {
    parts.effort = Checks.positive(stated.near("effort"), weight);
    return this;
  }

  /**
   * Sets where a finite plant's next state should be. Its expressions may name t, the action's
   * variables and, with the prefix {@code prev_}, the state's variables at the step before.
   */
  public ScenarioBuilder idealState(Consumer<Distribution.Builder> factors) {
    Location at = stated.near("ideal").near("state");
    Ideals.Finite finite = finite(at);
    List<String> before = new ArrayList<>();
    for (String name : parts.plant.states().variables()) before.add("prev_" + name);
    before.addAll(parts.plant.actions().variables());
    Distribution state = parts.overStates(at, Lists.plus(before, "t"), factors);
    parts.ideals =
        new Ideals.Finite(
            state, finite.action(), finite.initial(), before.stream().anyMatch(state::uses));
    parts.hasIdealState = true;
    return this;
  }

  /** Sets where a linear plant's next state should be. */
  public ScenarioBuilder idealState(double[] mean, double[][] covariance) {
    return linearState(StatedNormal.of(mean, covariance, Spread.COVARIANCE));
  }

  /** Sets where a linear plant's next state should be, by expressions in t and the signals. */
  public ScenarioBuilder idealState(String[] mean, String[][] covariance) {
    return linearState(StatedNormal.of(mean, covariance, Spread.COVARIANCE));
  }

  /** Sets where a linear plant's next state should be, by a weight that may be singular. */
  public ScenarioBuilder idealStatePrecision(double[] mean, double[][] precision) {
    return linearState(StatedNormal.of(mean, precision, Spread.PRECISION));
  }

  /** Sets that weight and the mean by expressions in t and the signals. */
  public ScenarioBuilder idealStatePrecision(String[] mean, String[][] precision) {
    return linearState(StatedNormal.of(mean, precision, Spread.PRECISION));
  }

  private ScenarioBuilder linearState(StatedNormal ideal) {
    Location at = stated.near("ideal").near("state");
    Ideals.Normal linear = linear(at);
    PerStep<NormalIdeal> state = ideal.bind(at, parts.plant.states(), parts.plant.scope());
    parts.ideals = new Ideals.Normal(state, linear.action(), linear.initial());
    parts.hasIdealState = true;
    return this;
  }

  /** Takes the plant's own moves as the ideal, so that only actions cost anything. */
  public ScenarioBuilder idealStateIsPlant() {
    parts.takePlantAsIdealState();
    return this;
  }

  /** Sets how a finite plant's agents would rather act. It may name the state's variables and t. */
  public ScenarioBuilder idealAction(Consumer<Distribution.Builder> factors) {
    Location at = stated.near("ideal").near("action");
    Ideals.Finite finite = finite(at);
    parts.ideals =
        new Ideals.Finite(
            finite.state(), parts.overActions(at, factors), finite.initial(), finite.conditional());
    return this;
  }

  /** Sets how a linear plant's agents would rather act. */
  public ScenarioBuilder idealAction(double[] mean, double[][] covariance) {
    return linearAction(StatedNormal.of(mean, covariance, Spread.COVARIANCE));
  }

  /** Sets how a linear plant's agents would rather act, by expressions in t and the signals. */
  public ScenarioBuilder idealAction(String[] mean, String[][] covariance) {
    return linearAction(StatedNormal.of(mean, covariance, Spread.COVARIANCE));
  }

  /** Sets how a linear plant's agents would rather act, by a weight that may be singular. */
  public ScenarioBuilder idealActionPrecision(double[] mean, double[][] precision) {
    return linearAction(StatedNormal.of(mean, precision, Spread.PRECISION));
  }

  /** Sets that weight and the mean by expressions in t and the signals. */
  public ScenarioBuilder idealActionPrecision(String[] mean, String[][] precision) {
    return linearAction(StatedNormal.of(mean, precision, Spread.PRECISION));
  }

  private ScenarioBuilder linearAction(StatedNormal ideal) {
    Location at = stated.near("ideal").near("action");
    Ideals.Normal linear = linear(at);
    PerStep<NormalIdeal> action = ideal.bind(at, parts.plant.actions(), parts.plant.scope());
    parts.ideals = new Ideals.Normal(linear.state(), action, linear.initial());
    return this;
  }

  /** Sets the distribution of a finite plant's first state. */
  public ScenarioBuilder initial(Consumer<Distribution.Builder> factors) {
    Location at = stated.near("initial");
    parts.ideals = finite(at).withInitial(parts.overStates(at, List.of(), factors));
    return this;
  }

  /** Sets the distribution of a linear plant's first state. Its covariance may be singular. */
  public ScenarioBuilder initial(double[] mean, double[][] covariance) {
    Location at = stated.near("initial");
    Ideals.Normal linear = linear(at);
    parts.ideals =
        new Ideals.Normal(
            linear.state(),
            linear.action(),
            MultivariateNormal.of(mean, covariance, parts.plant.states().dimension(), at));
    parts.startsNominal = false;
    return this;
  }

  /** Starts the plant in its long-run distribution under the ideal action. */
  public ScenarioBuilder nominalInitial() {
    if (parts.plant.linearModel().isPresent()) parts.startsNominal = true;
    else parts.ideals = finite(stated.near("initial")).withInitial(null);
    return this;
  }

  /** Restricts the laws to a family, as in {@code family(f -> f.gaussian("level"))}. */
  public ScenarioBuilder family(Function<FamilyBuilder, Family> choice) {
    parts.family = choice.apply(new FamilyBuilder(stated.near("controller"), parts.plant));
    return this;
  }

  /** Adds a cost of the user's own to each step. */
  public ScenarioBuilder cost(Cost cost) {
    parts.costs = parts.costs.withRunning(cost);
    return this;
  }

  /** Charges an expression in the state, the action and t at each of the steps 0 to T − 1. */
  public ScenarioBuilder cost(String expression) {
    return cost(Quantity.of(Formula.parse(expression, stated.near("cost")), parts.plant));
  }

  /** Charges an expression in the state at step T. */
  public ScenarioBuilder finalCost(String expression) {
    Formula formula = Formula.parse(expression, stated.near("final_cost"));
    parts.costs = parts.costs.withTerminal(Quantity.of(formula, parts.plant));
    return this;
  }

  /** Adds a condition on the state, or on it and the action, that must never hold. */
  public ScenarioBuilder forbid(String condition) {
    Location at = stated.near("forbid").item(parts.costs.forbidden().size());
    parts.costs = parts.costs.withForbidden(Quantity.of(Formula.parse(condition, at), parts.plant));
    return this;
  }

  /** Names an expression for what one agent contributes to a total, such as its power. */
  public ScenarioBuilder output(String name, String expression) {
    Formula formula = Formula.parse(expression, stated.near("outputs").near(name));
    parts.outputs =
        Stream.concat(
                parts.outputs.stream().filter(other -> !other.name().equals(name)),
                Stream.of(NamedOutput.of(name, formula, parts.plant)))
            .toList();
    return this;
  }

  /** Sets a goal for the population. */
  public ScenarioBuilder objective(Objective goal) {
    parts.objective = Optional.of(goal);
    return this;
  }

  /**
   * States the objective afresh, term by term, as in {@code objective(terms ->
   * terms.limit("power").max("2000").total())}.
   */
  public ScenarioBuilder objective(Consumer<ObjectiveBuilder> terms) {
    ObjectiveBuilder builder =
        new ObjectiveBuilder(
            stated.near("objective"),
            parts.classes.isEmpty() ? parts.plant : parts.classes.get(0).scenario().plant(),
            parts.plant.scope());
    terms.accept(builder);
    return objective(builder.build());
  }

  /** Asks the population to spread as the ideal state, at every step from {@code from} on. */
  public ScenarioBuilder density(int from) {
    return objective(terms -> terms.density().from(from));
  }

  /**
   * Asks the fleet's mean output to follow a signal.
   *
   * @param output the name of an output, or an expression
   * @param reference the wanted mean at each step at which the output exists
   * @param weight what half a squared error costs
   */
  public ScenarioBuilder track(String output, double[] reference, double weight) {
    return objective(terms -> terms.track(output, reference, weight));
  }

  /** Adds a sensor with a normal error. Its expressions may name the state's variables and t. */
  public ScenarioBuilder sensor(String name, String mean, String std) {
    return sensor(
        Sensors.Scalar.of(
            name,
            NormalFormula.parse(mean, std, stated.near("sensor").near(name)),
            Double.POSITIVE_INFINITY,
            parts.plant));
  }

  /** Adds a sensor of any kind. */
  public ScenarioBuilder sensor(Sensors.Channel channel) {
    return sensor(channel, stated.near("sensor"));
  }

  /** Adds a sensor that was stated at a location. */
  public ScenarioBuilder sensor(Sensors.Channel channel, Location at) {
    parts.sensors = Optional.of(parts.sensors.orElse(new Sensors(List.of())).with(channel, at));
    return this;
  }

  /** Sets how to read a file of readings. */
  public ScenarioBuilder log(LogFormat format) {
    parts.log = format;
    return this;
  }

  /** Sets the action that an agent takes when it gets no frame, by its name. */
  public ScenarioBuilder safeAction(String name) {
    Space actions = parts.plant.actions();
    return safeAction(actions.point(Checks.index(stated.near("safe_action"), name, actions)));
  }

  /** Sets the action that an agent takes when it gets no frame, by a value for each variable. */
  public ScenarioBuilder safeAction(double... point) {
    ScenarioChecks.requireAction(point, parts.plant.actions(), stated.near("safe_action"));
    parts.safeAction = Optional.of(new SafeAction.Fixed(Arrays.stream(point).boxed().toList()));
    return this;
  }

  /** Lets an agent that gets no frame draw from the ideal action. */
  public ScenarioBuilder nominalSafeAction() {
    parts.safeAction = Optional.empty();
    return this;
  }

  /** Lets an agent that gets no frame give no action at all, which is YAML's {@code none}. */
  public ScenarioBuilder silentSafeAction() {
    parts.safeAction = Optional.of(new SafeAction.None());
    return this;
  }

  /** States the simulation afresh, as in {@code simulation(s -> s.runs(50).require("cost", 9))}. */
  public ScenarioBuilder simulation(Consumer<Simulation.Builder> settings) {
    Simulation.Builder builder = new Simulation.Builder(parts.plant, stated.near("simulation"));
    settings.accept(builder);
    parts.simulation = builder.build();
    return this;
  }

  /**
   * Adds an event to the simulation. Those of one step happen in the order in which they are added.
   */
  public ScenarioBuilder event(Event event) {
    parts.events =
        Stream.concat(parts.events.stream(), Stream.of(event))
            .sorted(Comparator.comparingInt(Event::at))
            .toList();
    return this;
  }

  /** Has the scenario designed again while it runs. */
  public ScenarioBuilder replan(Replanning how) {
    parts.replanning = Optional.of(how);
    return this;
  }

  /**
   * Starts the fleet as it is at a later step of a run. Call it after the classes and {@code
   * initial}.
   */
  public ScenarioBuilder takeOver(PlanStart start) {
    Checks.count(stated.near("replan"), start.classes().size(), Math.max(1, parts.classes.size()));
    parts.planStart = Optional.of(start);
    if (parts.classes.isEmpty()) return startAs(start.classes().get(0));
    List<AgentClass> started = new ArrayList<>();
    for (AgentClass each : parts.classes)
      started.add(
          new AgentClass(
              each.name(),
              ofVariant(each.scenario()).startAs(start.classes().get(started.size())).build()));
    parts.classes = List.copyOf(started);
    return this;
  }

  private ScenarioBuilder startAs(PlanStart.ClassStart start) {
    double[] spread = start.spread();
    if (spread.length > 0 && parts.plant instanceof FinitePlant)
      initial(factors -> factors.weights(spread));
    else if (spread.length > 0) initialNormals(spread);
    return withSwarm(start.agents(), parts.swarm.shared());
  }

  /** Starts at a normal, given all the means, then all the stds, and then any correlations. */
  private void initialNormals(double[] moments) {
    List<String> names = parts.plant.states().variables();
    int n = names.size();
    boolean isCorrelated = moments.length == 2 * n + n * n;
    if (!isCorrelated) Checks.count(stated.near("replan"), moments.length, 2 * n);
    double[] mean = Arrays.copyOf(moments, n);
    double[][] covariance = new double[n][n];
    for (int k = 0; k < n * n; k++) {
      double correlation = k / n == k % n ? 1 : isCorrelated ? moments[2 * n + k] : 0;
      covariance[k / n][k % n] = correlation * (moments[n + k / n] * moments[n + k % n]);
    }
    if (isCorrelated)
      parts.correlatedStart =
          Optional.of(MultivariateNormal.of(mean, covariance, n, stated.near("replan")));
    if (parts.ideals instanceof Ideals.Normal) {
      initial(mean, covariance);
    } else {
      initial(
          factors -> {
            for (int v = 0; v < n; v++) factors.normal(names.get(v), moments[v], moments[n + v]);
          });
    }
  }

  /** Checks how the parts combine, and gives the scenario. The builder may be used again. */
  public Scenario build() {
    return Scenario.checked(parts);
  }

  private Ideals.Finite finite(Location at) {
    if (parts.ideals instanceof Ideals.Finite finite) return finite;
    throw at.error(at.path() + " of a linear plant must be normal", "Give a mean and a covariance");
  }

  private Ideals.Normal linear(Location at) {
    if (parts.ideals instanceof Ideals.Normal linear) return linear;
    throw at.error(
        "only a linear plant takes a mean and a covariance",
        "Give the distribution's factors, such as a normal for each variable");
  }
}
