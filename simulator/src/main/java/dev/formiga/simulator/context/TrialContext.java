package dev.formiga.simulator.context;

import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.model.Faults;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.TargetTrajectory;
import dev.formiga.fleet.source.ControllerMatch;
import dev.formiga.fleet.source.PayloadSourceFactory;
import dev.formiga.runtime.Controller;
import java.util.Optional;

/** The parts that are the same in every run of a trial. Threads may share them. */
public final class TrialContext {
  /** The scenario with its true constants. */
  public final Scenario scenario;

  /** The scenario before its true constants and signals are applied. */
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

  /** The kernel of a plant on its grid as a table, where that pays for the trial's plants. */
  final PerStep<Optional<MoveTable>> moveTables;

  /**
   * Builds the parts.
   *
   * @param written the scenario before its true constants are applied
   * @param onModel true for the design model, false for the true plant
   * @param payloads what the broadcaster reads and sends
   */
  public TrialContext(
      Scenario written,
      Controller given,
      boolean onModel,
      int steps,
      PayloadSourceFactory.Options payloads,
      long seed) {
    this.written = written;
    scenario = written.inTruth();
    faults = scenario.simulation().faults();
    targets = new TargetTrajectory(scenario);
    size = new FleetSize(scenario);
    streams = new TrialStreams(seed);
    ControllerMatch.require(given, scenario);
    plant = new SimulatedPlant(written, scenario, onModel);
    controller = new AdaptedController(given, plant);
    objective = new SimulatedObjective(written, scenario);
    broadcaster = new BroadcasterModel(given, written, scenario, objective.isSteered(), payloads);
    // A population's cost is defined on the design model, so elsewhere it must be asked for.
    boolean hasCost =
        plant.onGrid || objective.terms.isEmpty() || scenario.simulation().limits("cost");
    timeline = new Timeline(scenario.schedule(), steps, hasCost);
    boolean varies = plant.onGrid && plant.mdp().plant().changesWithTime();
    double moves = (double) size.plants * (varies ? 1 : steps);
    moveTables =
        new PerStep<>(
            varies, tick -> Optional.ofNullable(MoveTable.of(plant.mdp().kernel(tick), moves)));
  }
}
