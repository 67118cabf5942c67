package dev.formiga.simulator.context;

import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.model.Faults;
import dev.formiga.control.replan.FleetPlan;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.TargetTrajectory;
import dev.formiga.fleet.source.ControllerMatch;
import dev.formiga.fleet.source.PayloadSourceFactory;
import dev.formiga.runtime.Controller;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The parts that are the same in every run of a trial, for one class of agents. Threads may share
 * them. What concerns the whole fleet, such as its objective, is recorded with the first class.
 */
public final class TrialContext {
  /**
   * The whole fleet's scenario with its true constants. It is the class's own unless the fleet is
   * mixed.
   */
  public final Scenario fleet;

  /** The class's position in the fleet. */
  public final int agentClass;

  /** The class's scenario with its true constants. */
  public final Scenario scenario;

  /** The class's scenario before its true constants and signals are applied. */
  public final Scenario written;

  public final SimulatedPlant plant;
  public final FleetSize size;
  public final Timeline timeline;
  public final AdaptedController controller;
  public final BroadcasterModel broadcaster;
  public final Faults faults;
  public final TargetTrajectory targets;
  public final TrialStreams streams;

  public final SimulatedObjective objective;

  /** The kernel of a plant on its grid as a table, if the trial has enough plants to need one. */
  final PerStep<Optional<MoveTable>> moveTables;

  /** What all the classes of a trial have in common. */
  private record Common(
      Scenario written,
      Scenario truth,
      SimulatedObjective objective,
      BroadcasterModel broadcaster,
      Timeline timeline,
      long seed) {}

  /**
   * Builds the parts of each class.
   *
   * @param written the scenario before its true constants are applied
   * @param designed the scenario that the controller is taken to be for, which differs from that
   *     one once an event has changed it
   * @param onModel true for the design model, false for the true plant
   * @param payloads what the broadcaster reads and sends
   */
  public static List<TrialContext> ofClasses(
      Scenario written,
      Scenario designed,
      Controller given,
      boolean onModel,
      int steps,
      PayloadSourceFactory.Options payloads,
      long seed) {
    Scenario truth = written.inTruth();
    ControllerMatch.require(given, truth);
    List<SimulatedPlant> plants =
        IntStream.range(0, truth.classes().size())
            .mapToObj(
                c ->
                    new SimulatedPlant(
                        written.classes().get(c).scenario(),
                        truth.classes().get(c).scenario(),
                        onModel))
            .toList();
    List<AdaptedController> controllers = AdaptedController.ofClasses(given, truth, plants);
    SimulatedObjective objective = new SimulatedObjective(written, truth);
    // A population's cost is defined on the design model, so elsewhere it must be asked for.
    boolean hasCost =
        plants.stream().allMatch(plant -> plant.onGrid)
            || objective.terms.isEmpty()
            || written.population().isContinuous()
            || (written.isRehearsed() && !objective.hasLosses())
            || truth.simulation().limits("cost");
    Common common =
        new Common(
            written,
            truth,
            objective,
            new BroadcasterModel(given, designed, truth, objective.isSteered(), payloads),
            new Timeline(truth.schedule(), steps, hasCost),
            seed);
    return IntStream.range(0, plants.size())
        .mapToObj(c -> new TrialContext(common, c, plants.get(c), controllers.get(c)))
        .toList();
  }

  private TrialContext(
      Common common, int agentClass, SimulatedPlant plant, AdaptedController controller) {
    this.agentClass = agentClass;
    this.plant = plant;
    this.controller = controller;
    fleet = common.truth;
    written = common.written.classes().get(agentClass).scenario();
    scenario = plant.scenario;
    faults = fleet.simulation().faults();
    targets = new TargetTrajectory(scenario);
    size = new FleetSize(scenario, fleet);
    streams = new TrialStreams(common.seed, agentClass);
    objective = common.objective;
    broadcaster = common.broadcaster;
    timeline = common.timeline;
    boolean varies = plant.onGrid && plant.mdp().plant().changesWithTime();
    double moves = (double) size.plants * (varies ? 1 : timeline.steps);
    moveTables =
        new PerStep<>(
            varies, tick -> Optional.ofNullable(MoveTable.of(plant.mdp().kernel(tick), moves)));
  }

  /** The contexts of a fleet's classes once a plan has taken over. */
  public static List<TrialContext> under(FleetPlan plan, List<TrialContext> classes) {
    TrialContext first = classes.get(0);
    List<AdaptedController> controllers =
        AdaptedController.ofClasses(
            plan.controller(), first.fleet, classes.stream().map(each -> each.plant).toList());
    BroadcasterModel broadcaster = new BroadcasterModel(first.broadcaster, plan.model());
    return classes.stream()
        .map(each -> new TrialContext(each, controllers.get(each.agentClass), broadcaster))
        .toList();
  }

  private TrialContext(
      TrialContext world, AdaptedController controller, BroadcasterModel broadcaster) {
    this.controller = controller;
    this.broadcaster = broadcaster;
    fleet = world.fleet;
    agentClass = world.agentClass;
    scenario = world.scenario;
    written = world.written;
    plant = world.plant;
    size = world.size;
    timeline = world.timeline;
    faults = world.faults;
    targets = world.targets;
    streams = world.streams;
    objective = world.objective;
    moveTables = world.moveTables;
  }

  /** The class's name, which is empty unless the fleet is mixed. */
  public String className() {
    return fleet.classes().get(agentClass).name();
  }

  /** A name or a sentence about this class, which begins with the class's name if it has one. */
  public String label(String text) {
    return fleet.isMixed() ? className() + ": " + text : text;
  }
}
