package dev.formiga.control.scenario;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.Signal;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Cost;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.LogFormat;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.model.Simulation;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.density.NormalIdeal;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.model.output.Quantity;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.Swarm;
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

/** Checks each part of a scenario as it is stated, and keeps it in the {@link ScenarioParts}. */
final class ScenarioBuilder implements Scenario.Builder {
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

  @Override
  public ScenarioBuilder horizon(int steps) {
    return withHorizon(Checks.whole(stated.near("horizon"), steps, 1, Limits.HORIZON));
  }

  @Override
  public ScenarioBuilder infiniteHorizon() {
    return withHorizon(Schedule.ENDLESS);
  }

  private ScenarioBuilder withHorizon(int horizon) {
    parts.hasHorizon = true;
    parts.schedule =
        new Schedule(
            horizon, parts.schedule.repeats(), parts.schedule.period(), parts.schedule.start());
    return this;
  }

  @Override
  public ScenarioBuilder repeat() {
    parts.schedule =
        new Schedule(
            parts.schedule.horizon(), true, parts.schedule.period(), parts.schedule.start());
    parts.holds = false;
    return this;
  }

  @Override
  public ScenarioBuilder hold() {
    parts.schedule =
        new Schedule(
            parts.schedule.horizon(), false, parts.schedule.period(), parts.schedule.start());
    parts.holds = true;
    return this;
  }

  @Override
  public ScenarioBuilder stop() {
    parts.schedule =
        new Schedule(
            parts.schedule.horizon(), false, parts.schedule.period(), parts.schedule.start());
    parts.holds = false;
    return this;
  }

  @Override
  public ScenarioBuilder period(double seconds) {
    parts.schedule =
        new Schedule(
            parts.schedule.horizon(),
            parts.schedule.repeats(),
            Checks.positive(stated.near("period"), seconds),
            parts.schedule.start());
    return this;
  }

  @Override
  public ScenarioBuilder start(OffsetDateTime time) {
    parts.schedule =
        new Schedule(
            parts.schedule.horizon(), parts.schedule.repeats(), parts.schedule.period(), time);
    return this;
  }

  @Override
  public ScenarioBuilder signal(String name, String expression) {
    return signal(Signal.of(name, Formula.parse(expression, stated.near("signals").near(name))));
  }

  @Override
  public ScenarioBuilder signal(String name, IntToDoubleFunction byStep) {
    return signal(Signal.computed(name, stated.near("signals").near(name), byStep));
  }

  private ScenarioBuilder signal(Signal signal) {
    parts.plant = parts.plant.withScope(parts.plant.scope().withSignals(List.of(signal)));
    return this;
  }

  @Override
  public ScenarioBuilder independentAgents(int agents) {
    return withSwarm(agents, false);
  }

  @Override
  public ScenarioBuilder sharedPlant(int agents) {
    return withSwarm(agents, true);
  }

  @Override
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

  @Override
  public ScenarioBuilder effort(double weight) {
    parts.effort = Checks.positive(stated.near("effort"), weight);
    return this;
  }

  @Override
  public ScenarioBuilder idealState(Consumer<Distribution.Builder> factors) {
    Location at = stated.near("ideal").near("state");
    Ideals.Finite finite = finite(at);
    List<String> before = new ArrayList<>();
    for (String name : parts.plant.states().variables()) before.add("prev_" + name);
    before.addAll(parts.plant.actions().variables());
    Distribution state = parts.overStates(at, ScenarioParts.withTime(before), factors);
    parts.ideals =
        new Ideals.Finite(
            state, finite.action(), finite.initial(), before.stream().anyMatch(state::uses));
    parts.hasIdealState = true;
    return this;
  }

  @Override
  public ScenarioBuilder idealState(double[] mean, double[][] covariance) {
    return linearState(
        at -> NormalIdeal.ofCovariance(mean, covariance, parts.plant.states().dimension(), at));
  }

  @Override
  public ScenarioBuilder idealStatePrecision(double[] mean, double[][] precision) {
    return linearState(
        at -> NormalIdeal.ofPrecision(mean, precision, parts.plant.states().dimension(), at));
  }

  private ScenarioBuilder linearState(Function<Location, NormalIdeal> ideal) {
    Location at = stated.near("ideal").near("state");
    Ideals.Normal linear = linear(at);
    parts.ideals = new Ideals.Normal(ideal.apply(at), linear.action(), linear.initial());
    parts.hasIdealState = true;
    return this;
  }

  @Override
  public ScenarioBuilder idealStateIsPlant() {
    parts.takePlantAsIdealState();
    return this;
  }

  @Override
  public ScenarioBuilder idealAction(Consumer<Distribution.Builder> factors) {
    Location at = stated.near("ideal").near("action");
    Ideals.Finite finite = finite(at);
    parts.ideals =
        new Ideals.Finite(
            finite.state(), parts.overActions(at, factors), finite.initial(), finite.conditional());
    return this;
  }

  @Override
  public ScenarioBuilder idealAction(double[] mean, double[][] covariance) {
    return linearAction(
        at -> NormalIdeal.ofCovariance(mean, covariance, parts.plant.actions().dimension(), at));
  }

  @Override
  public ScenarioBuilder idealActionPrecision(double[] mean, double[][] precision) {
    return linearAction(
        at -> NormalIdeal.ofPrecision(mean, precision, parts.plant.actions().dimension(), at));
  }

  private ScenarioBuilder linearAction(Function<Location, NormalIdeal> ideal) {
    Location at = stated.near("ideal").near("action");
    Ideals.Normal linear = linear(at);
    parts.ideals = new Ideals.Normal(linear.state(), ideal.apply(at), linear.initial());
    return this;
  }

  @Override
  public ScenarioBuilder initial(Consumer<Distribution.Builder> factors) {
    Location at = stated.near("initial");
    parts.ideals = finite(at).withInitial(parts.overStates(at, List.of(), factors));
    return this;
  }

  @Override
  public ScenarioBuilder initial(double[] mean, double[][] covariance) {
    Location at = stated.near("initial");
    Ideals.Normal linear = linear(at);
    parts.ideals =
        new Ideals.Normal(
            linear.state(),
            linear.action(),
            MultivariateNormal.of(mean, covariance, parts.plant.states().dimension(), at));
    return this;
  }

  @Override
  public ScenarioBuilder nominalInitial() {
    parts.ideals = finite(stated.near("initial")).withInitial(null);
    return this;
  }

  @Override
  public ScenarioBuilder family(Function<FamilyBuilder, Family> choice) {
    parts.family = choice.apply(new FamilyBuilder(stated.near("controller"), parts.plant));
    return this;
  }

  @Override
  public ScenarioBuilder cost(Cost cost) {
    parts.costs = parts.costs.withRunning(cost);
    return this;
  }

  @Override
  public ScenarioBuilder cost(String expression) {
    return cost(Quantity.of(Formula.parse(expression, stated.near("cost")), parts.plant));
  }

  @Override
  public ScenarioBuilder finalCost(String expression) {
    Formula formula = Formula.parse(expression, stated.near("final_cost"));
    parts.costs = parts.costs.withTerminal(Quantity.of(formula, parts.plant));
    return this;
  }

  @Override
  public ScenarioBuilder forbid(String condition) {
    Location at = stated.near("forbid").item(parts.costs.forbidden().size());
    parts.costs = parts.costs.withForbidden(Quantity.of(Formula.parse(condition, at), parts.plant));
    return this;
  }

  @Override
  public ScenarioBuilder output(String name, String expression) {
    Formula formula = Formula.parse(expression, stated.near("outputs").near(name));
    parts.outputs =
        Stream.concat(
                parts.outputs.stream().filter(other -> !other.name().equals(name)),
                Stream.of(NamedOutput.of(name, formula, parts.plant)))
            .toList();
    return this;
  }

  @Override
  public ScenarioBuilder objective(Objective goal) {
    parts.objective = Optional.of(goal);
    return this;
  }

  @Override
  public ScenarioBuilder objective(Consumer<ObjectiveBuilder> terms) {
    ObjectiveBuilder builder =
        new ObjectiveBuilder(
            stated.near("objective"),
            parts.classes.isEmpty() ? parts.plant : parts.classes.get(0).scenario().plant(),
            parts.plant.scope());
    terms.accept(builder);
    return objective(builder.build());
  }

  @Override
  public ScenarioBuilder density(int from) {
    return objective(terms -> terms.density().from(from));
  }

  @Override
  public ScenarioBuilder track(String output, double[] reference, double weight) {
    return objective(terms -> terms.track(output, reference, weight));
  }

  @Override
  public ScenarioBuilder sensor(String name, String mean, String std) {
    return sensor(
        Sensors.Scalar.of(
            name,
            NormalFormula.parse(mean, std, stated.near("sensor").near(name)),
            Double.POSITIVE_INFINITY,
            parts.plant));
  }

  @Override
  public ScenarioBuilder sensor(Sensors.Channel channel) {
    return sensor(channel, stated.near("sensor"));
  }

  @Override
  public ScenarioBuilder sensor(Sensors.Channel channel, Location at) {
    parts.sensors = Optional.of(parts.sensors.orElse(new Sensors(List.of())).with(channel, at));
    return this;
  }

  @Override
  public ScenarioBuilder log(LogFormat format) {
    parts.log = format;
    return this;
  }

  @Override
  public ScenarioBuilder safeAction(String name) {
    return safeAction(
        parts
            .plant
            .actions()
            .point(Checks.index(stated.near("safe_action"), name, parts.plant.actions())));
  }

  @Override
  public ScenarioBuilder safeAction(double... point) {
    ScenarioChecks.requireAction(point, parts.plant.actions(), stated.near("safe_action"));
    parts.safeAction = Optional.of(new SafeAction.Fixed(Arrays.stream(point).boxed().toList()));
    return this;
  }

  @Override
  public ScenarioBuilder nominalSafeAction() {
    parts.safeAction = Optional.empty();
    return this;
  }

  @Override
  public ScenarioBuilder silentSafeAction() {
    parts.safeAction = Optional.of(new SafeAction.None());
    return this;
  }

  @Override
  public ScenarioBuilder simulation(Consumer<Simulation.Builder> settings) {
    Simulation.Builder builder = new Simulation.Builder(parts.plant, stated.near("simulation"));
    settings.accept(builder);
    parts.simulation = builder.build();
    return this;
  }

  @Override
  public ScenarioBuilder event(Event event) {
    parts.events =
        Stream.concat(parts.events.stream(), Stream.of(event))
            .sorted(Comparator.comparingInt(Event::at))
            .toList();
    return this;
  }

  @Override
  public ScenarioBuilder replan(Replanning how) {
    parts.replanning = Optional.of(how);
    return this;
  }

  @Override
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
    if (spread.length > 0)
      initial(parts.plant.isGridless() ? normals(spread) : factors -> factors.weights(spread));
    return withSwarm(start.agents(), parts.swarm.shared());
  }

  /** A normal for each state variable, given all their means and then all their stds. */
  private Consumer<Distribution.Builder> normals(double[] moments) {
    List<String> names = parts.plant.states().variables();
    Checks.count(stated.near("replan"), moments.length, 2 * names.size());
    return factors -> {
      for (int v = 0; v < names.size(); v++)
        factors.normal(names.get(v), moments[v], moments[names.size() + v]);
    };
  }

  @Override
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
