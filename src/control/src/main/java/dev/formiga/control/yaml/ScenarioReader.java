package dev.formiga.control.yaml;

import dev.formiga.control.expr.Scope;
import dev.formiga.control.expr.Signal;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Simulation;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.plants.mixed.MixedPlant;
import dev.formiga.control.scenario.PlanStart;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.scenario.ScenarioBuilder;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.Swarm;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;

/** Reads the top of a scenario file, and gives each part to a {@link ScenarioBuilder}. */
final class ScenarioReader {
  /** The keys at the top of a scenario. */
  static final List<String> KEYS =
      List.of(
          "plant",
          "ideal",
          "initial",
          "horizon",
          "effort",
          "cost",
          "final_cost",
          "forbid",
          "outputs",
          "controller",
          "swarm",
          "objective",
          "sensor",
          "safe_action",
          "period",
          "start",
          "log",
          "signals",
          "then",
          "replan",
          "simulation");

  private ScenarioReader() {}

  /** Reads every key, and reports together all the problems that one pass can find. */
  static Scenario read(Node root) {
    return read(root, ReplanReader.storedStart(root), Optional.empty());
  }

  /**
   * Reads the scenario for a part of a run. It then has no {@code replan} of its own.
   *
   * @param takeOver where the part begins, if it is one plan
   * @param wholeRun the window, if the part is all of the run
   */
  static Scenario read(Node root, Optional<PlanStart> takeOver, Optional<RunWindow> wholeRun) {
    return read(root, takeOver.map(PlanStart::step).orElse(0L), takeOver, wholeRun);
  }

  /** Reads the scenario with its {@code replan}, and with its steps counted from one of a run. */
  static Scenario readFrom(Node root, long step) {
    return read(root, step, Optional.empty(), Optional.empty());
  }

  private static Scenario read(
      Node root, long first, Optional<PlanStart> takeOver, Optional<RunWindow> wholeRun) {
    KeyReader keys = new KeyReader(root).allow(KEYS);
    // These keys are read before the plant, so that their problems are reported even if it has one.
    String then = keys.read("then", node -> node.choice("stop", "repeat", "hold"), "stop");
    Schedule schedule =
        new Schedule(
            keys.read(
                "horizon", ScenarioReader::horizon, root.has("horizon") ? 1 : Schedule.ENDLESS),
            then.equals("repeat"),
            keys.read("period", TimeReader::seconds, 0.0));
    Optional<ZonedDateTime> start =
        keys.read("start", node -> Optional.of(TimeReader.moment(node)), Optional.empty());
    RunWindow window = wholeRun.orElse(RunWindow.ofPlan(first, schedule));
    StepTimes steps = new StepTimes(schedule, start.orElse(null), window, root.has("replan"));
    boolean isMixed = ClassReader.statesClasses(root);
    Swarm one = new Swarm(1, false);
    Swarm swarm = isMixed ? one : keys.read("swarm", ScenarioReader::swarm, one);
    double effort = keys.read("effort", Node::positive, 1.0);
    // Without the signals, every expression that names one would be refused too.
    List<Signal> signals =
        keys.problems()
            .require(
                () ->
                    root.find("signals")
                        .map(node -> SignalReader.readAll(node, steps))
                        .orElse(List.of()));
    ClassReader classes =
        isMixed ? keys.problems().require(() -> new ClassReader(root, signals, steps)) : null;
    Plant plant =
        window.apply(
            isMixed
                ? new MixedPlant(root.get("swarm").get("classes"), Scope.EMPTY.withSignals(signals))
                : keys.problems().require(() -> PlantReader.read(root, signals, steps)));

    ScenarioBuilder builder = Scenario.builder(plant, root).effort(effort);
    if (root.has("horizon")) {
      if (!isMixed)
        Memory.require(
            root.get("plant").place(), 32.0 * plant.states().size(), "just reading this scenario");
      if (schedule.isEndless()) builder.infiniteHorizon();
      else builder.horizon(schedule.horizon());
    }
    if (schedule.repeats()) builder.repeat();
    if (then.equals("hold")) builder.hold();
    if (schedule.period() > 0) builder.period(schedule.period());
    start.ifPresent(time -> builder.start(time.toOffsetDateTime()));
    if (classes != null) keys.problems().check(() -> classes.addTo(builder));
    else if (swarm.shared()) builder.sharedPlant((int) swarm.agents());
    else builder.independentAgents((int) swarm.agents());
    AgentReader.readChoices(keys, plant, builder);
    Optional<Objective> objective =
        keys.read(
            "objective",
            node ->
                Optional.of(
                    ObjectiveReader.read(
                        node, classes == null ? plant : classes.firstPlant(), plant, steps)),
            Optional.empty());
    objective.ifPresent(builder::objective);
    keys.read("log", node -> builder.log(ColumnReader.log(node, steps)));
    keys.read("sensor", node -> new SensorReader(plant, builder).read(node));
    keys.read(
        "simulation",
        node ->
            builder.simulation(
                settings ->
                    SimulationReader.read(
                        classes == null ? node : classes.fleetSimulation(node),
                        plant,
                        steps,
                        tracks(root),
                        Simulation.figures(
                            plant,
                            classes == null ? AgentReader.outputNames(root) : classes.outputNames(),
                            Objective.figureNames(objective)),
                        settings)));
    if (!isMixed) keys.problems().check(() -> AgentReader.readIdeals(root, plant, builder));
    if (takeOver.isEmpty() && wholeRun.isEmpty())
      keys.read("replan", node -> builder.replan(ReplanReader.read(root, schedule)));
    keys.throwIfAny();
    takeOver.ifPresent(builder::takeOver);
    EventsReader.read(root).forEach(builder::event);
    return builder.build();
  }

  private static boolean tracks(Node root) {
    return root.find("objective").stream()
        .flatMap(node -> node.oneOrMore().stream())
        .anyMatch(term -> term.near("type").is("track"));
  }

  private static int horizon(Node node) {
    if (node.text().matches("\\p{L}+")) node.choice("infinite");
    return node.is("infinite") ? Schedule.ENDLESS : node.integer(1, Limits.HORIZON);
  }

  private static Swarm swarm(Node node) {
    node.allow("agents", "coupling", "classes");
    boolean shared =
        node.find("coupling")
            .map(value -> value.choice("independent", "shared").equals("shared"))
            .orElse(false);
    return new Swarm(
        shared || node.has("agents") ? node.get("agents").integer(1, Limits.AGENTS) : 1, shared);
  }
}
