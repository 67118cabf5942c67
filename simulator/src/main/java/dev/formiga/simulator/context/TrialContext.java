package dev.formiga.simulator.context;

import dev.formiga.control.model.Faults;
import dev.formiga.control.model.Objective;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.TargetTrajectory;
import dev.formiga.fleet.source.ControllerMatch;
import dev.formiga.fleet.source.PayloadSourceFactory;
import dev.formiga.runtime.Controller;
import org.jspecify.annotations.Nullable;

/** The parts that are the same in every run of a trial. Threads may share them. */
public final class TrialContext {
  /** The scenario with its true constants. */
  public final Scenario scenario;

  public final SimulatedPlant plant;
  public final FleetSize size;
  public final Timeline timeline;
  public final AdaptedController controller;
  public final BroadcasterModel broadcaster;
  public final Faults faults;
  public final TargetTrajectory targets;
  public final TrialStreams streams;

  public final Objective.@Nullable Track track;
  public final Objective.@Nullable Density density;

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
    scenario = written.withConstants(written.truth());
    faults = scenario.simulation().faults();
    targets = new TargetTrajectory(scenario);
    size = new FleetSize(scenario);
    streams = new TrialStreams(seed);
    ControllerMatch.require(given, scenario);
    plant = new SimulatedPlant(written, scenario, onModel);
    controller = new AdaptedController(given, plant);
    broadcaster = new BroadcasterModel(given, written, scenario, payloads);
    Objective objective = scenario.objective().orElse(null);
    track = objective instanceof Objective.Track goal ? goal : null;
    density = objective instanceof Objective.Density goal ? goal : null;
    // A population's cost is defined on the design model, so elsewhere it must be asked for.
    boolean hasCost = plant.onGrid || objective == null || scenario.simulation().limits("cost");
    timeline = new Timeline(scenario.schedule(), steps, hasCost);
  }
}
