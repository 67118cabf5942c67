package dev.formiga.control.scenario;

import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Cost;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.Objective;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.model.Simulation;
import dev.formiga.control.yaml.Node;
import dev.formiga.control.yaml.SafeActionReader;
import dev.formiga.control.yaml.SimulationReader;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.Swarm;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A checked scenario: one description for the synthesizer, the filters, the broadcaster and the
 * simulator. docs/scenarios.md gives its keys.
 */
public final class Scenario {
  private final Node root;
  private final Plant plant;
  private final Ideals ideals;
  private final Schedule schedule;
  private final Swarm swarm;
  private final double effort;
  private final Optional<SafeAction> safeAction;
  private final Family family;
  private final Optional<Objective> objective;
  private final Optional<Cost> cost;
  private final Optional<Sensors> sensors;
  private final Simulation simulation;
  private final Map<String, Double> truth;

  /**
   * Reads every key.
   *
   * @param designed the scenario whose ideals and reference stay, if this one has other constants
   */
  private Scenario(Node root, @Nullable Scenario designed, Optional<Cost> cost) {
    this.root = root;
    this.cost = cost;
    ErrorCollector problems = new ErrorCollector();
    problems.check(
        () ->
            root.allow(
                "plant",
                "ideal",
                "initial",
                "horizon",
                "effort",
                "controller",
                "swarm",
                "objective",
                "sensor",
                "safe_action",
                "period",
                "then",
                "simulation"));
    schedule =
        new Schedule(
            problems.read(
                () -> root.find("horizon").map(Scenario::horizon).orElse(Schedule.ENDLESS), 1),
            problems.read(
                () ->
                    root.find("then")
                        .map(node -> node.choice("stop", "repeat").equals("repeat"))
                        .orElse(false),
                false),
            problems.read(() -> root.find("period").map(Node::positive).orElse(0.0), 0.0));
    Swarm alone = new Swarm(1, false);
    swarm = problems.read(() -> root.find("swarm").map(Scenario::swarm).orElse(alone), alone);
    effort = problems.read(() -> root.find("effort").map(Node::positive).orElse(1.0), 1.0);
    Plant read = problems.require(() -> Plant.read(root.get("plant")));
    plant = read;
    if (root.has("horizon"))
      Memory.require(
          root.get("plant").place(), 32.0 * read.states().size(), "just reading this scenario");
    Optional<SafeAction> unset = Optional.of(new SafeAction.Unset());
    safeAction =
        root.has("safe_action")
            ? problems.read(
                () -> SafeActionReader.read(root.get("safe_action"), read.actions()), unset)
            : unset;
    family =
        problems.read(
            () -> root.find("controller").map(node -> Family.read(node, read)).orElse(Family.FREE),
            Family.FREE);
    Schedule steps = schedule;
    Optional<Objective> written =
        problems.read(
            () -> root.find("objective").map(node -> Objective.read(node, read, steps)),
            Optional.empty());
    objective = designed == null ? written : written.map(designed::withOwnReference);
    sensors =
        problems.read(
            () -> root.find("sensor").map(node -> Sensors.read(node, read)), Optional.empty());
    simulation =
        problems.read(
            () ->
                root.find("simulation")
                    .map(node -> SimulationReader.read(node, read))
                    .orElse(Simulation.PLAIN),
            Simulation.PLAIN);
    truth = problems.read(() -> SimulationReader.truth(root, read), Map.of());
    Ideals own = problems.require(() -> Ideals.read(root, read));
    ideals = designed == null ? own : designed.withOwnIdeals(own);
    problems.throwIfAny();
    objective.ifPresent(goal -> goal.check(this));
    simulation.check(this);
  }

  /**
   * Reads a scenario file.
   *
   * @throws InputException with every problem that can be found in one pass
   */
  public static Scenario load(Path file) {
    return of(Node.read(file));
  }

  /** Reads a scenario from text. Files that it names are relative to the working folder. */
  public static Scenario parse(String yaml) {
    return of(Node.parse(Path.of("scenario.yaml"), yaml));
  }

  /** Reads a scenario from parsed YAML, such as another's {@link #root} with a value changed. */
  public static Scenario of(Node root) {
    return new Scenario(root, null, Optional.empty());
  }

  /** Reads a changed copy of {@link #root}, and keeps this scenario's cost. */
  public Scenario withRoot(Node changed) {
    return new Scenario(changed, null, cost);
  }

  /** This scenario with a cost of the user's own. The plant must have finitely many states. */
  public Scenario withCost(Cost cost) {
    if (!(plant instanceof FinitePlant))
      throw unsupported("plant", "a cost on a linear plant", "Write the plant as equations");
    return new Scenario(root, null, Optional.of(cost));
  }

  /**
   * This scenario with other values for some constants, such as those of its {@link #truth}. The
   * plant, its start, its sensors and its output feel them. What is wanted stays as it is: the
   * ideals and the reference.
   */
  public Scenario withConstants(Map<String, Double> values) {
    if (values.isEmpty()) return this;
    Node changed = root;
    for (Map.Entry<String, Double> value : values.entrySet())
      changed = changed.with("plant.constants." + value.getKey(), value.getValue().toString());
    Optional<Node> rest = root.find("simulation").map(block -> block.without("truth"));
    return new Scenario(
        rest.isPresent() ? changed.with("simulation", rest.get()) : changed, this, cost);
  }

  private Objective withOwnReference(Objective other) {
    return other instanceof Objective.Track track
            && objective.orElse(null) instanceof Objective.Track own
        ? new Objective.Track(track.node(), track.output(), own.reference(), track.weight())
        : other;
  }

  private Ideals withOwnIdeals(Ideals other) {
    return other instanceof Ideals.Finite finite && ideals instanceof Ideals.Finite own
        ? new Ideals.Finite(own.state(), own.action(), finite.initial(), own.conditional())
        : other;
  }

  /** This scenario with the {@code sensor} of another, which must have one. */
  public Scenario withSensorsOf(Scenario other) {
    return withRoot(root.with("sensor", other.root.get("sensor")));
  }

  private static int horizon(Node node) {
    if (node.text().matches("\\p{L}+")) node.choice("infinite");
    return node.is("infinite") ? Schedule.ENDLESS : node.integer(1, Limits.HORIZON);
  }

  private static Swarm swarm(Node node) {
    node.allow("agents", "coupling");
    boolean shared =
        node.find("coupling")
            .map(value -> value.choice("independent", "shared").equals("shared"))
            .orElse(false);
    return new Swarm(
        shared || node.has("agents") ? node.get("agents").integer(1, Limits.AGENTS) : 1, shared);
  }

  /** The top of the YAML file, for messages that point into it. */
  public Node root() {
    return root;
  }

  /** Where the scenario was stated. {@link Location#near} leads from it to each key. */
  public Location location() {
    return root;
  }

  /** This scenario with no restriction on the family of laws. */
  public Scenario withFreeFamily() {
    return withRoot(root.without("controller"));
  }

  /**
   * This scenario as a single agent sees it. The objective and its target are the population's, so
   * they are left out, and so is the simulation.
   */
  public Scenario forOneAgent() {
    return withRoot(root.without("objective").without("simulation").with("ideal.state", "plant"));
  }

  /** The plant. */
  public Plant plant() {
    return plant;
  }

  /** The ideals and the first state's distribution, of the kind that fits the plant. */
  public Ideals ideals() {
    return ideals;
  }

  /** Whether it has a horizon, and so asks for a controller and not only for a filter. */
  public boolean hasHorizon() {
    return root.has("horizon");
  }

  /** The horizon, what follows it, and the period. With no horizon it is endless. */
  public Schedule schedule() {
    return schedule;
  }

  /** The fleet. */
  public Swarm swarm() {
    return swarm;
  }

  /** Whether one plant feels the mean action of more than one agent. */
  public boolean isAveraged() {
    return swarm.shared() && swarm.agents() > 1;
  }

  /** The weight w on the actions' part of the divergence. */
  public double effort() {
    return effort;
  }

  /** The safe action, or nothing if it is {@code nominal}, which synthesis supplies. */
  public Optional<SafeAction> safeAction() {
    return safeAction;
  }

  /** The family of laws to choose from. */
  public Family family() {
    return family;
  }

  /** The user's own cost of each step, if there is one. */
  public Optional<Cost> cost() {
    return cost;
  }

  /** The goal for the population, if there is one. */
  public Optional<Objective> objective() {
    return objective;
  }

  /** What is measured, if the state is not known exactly. */
  public Optional<Sensors> sensors() {
    return sensors;
  }

  /** How a simulation's world differs from the model, and what it must show. */
  public Simulation simulation() {
    return simulation;
  }

  /** The constants of {@code simulation.truth}, which only a simulated plant feels. */
  public Map<String, Double> truth() {
    return truth;
  }

  /** A refusal of a key in combination with something else, to throw. */
  public InputException unsupported(String key, String combination, String fix) {
    return root.near(key).error(combination + " is not supported", fix);
  }
}
