package dev.formiga.fleet.planner;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.io.InputException;
import dev.formiga.control.replan.FleetPlan;
import dev.formiga.control.replan.FleetReport;
import dev.formiga.control.replan.Planner;
import dev.formiga.control.scenario.ReplanTiming;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.fleet.release.Compatibility;
import dev.formiga.fleet.release.PlanReleases;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.wire.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Designs each plan from the scenario's files as they are now, and from the plan in force. */
final class PlanDesigner {
  private static final Logger LOG = LoggerFactory.getLogger(PlanDesigner.class);

  private final Path file;
  private final PlanReleases releases;

  /** The prefix by which frames last named a controller, or 0 if they have named none. */
  private long named;

  /** The controller that is in force, if it is known. */
  private @Nullable Controller controller;

  /** The plan in force, or the best guess at it. */
  private @Nullable FleetPlan inForce;

  private @Nullable FleetPlan released;

  PlanDesigner(Path file, PlanReleases releases) {
    this.file = file;
    this.releases = releases;
  }

  ReplanTiming timing() {
    return ScenarioFile.read(file).replanTiming();
  }

  /** Finds the plan that frames name: the last that it released, or else one on the broker. */
  void follow(long prefix) throws IOException {
    if (prefix == named) return;
    if (released != null && Frame.prefix(released.controller().digest()) == prefix) {
      assumeInForce(released);
    } else {
      Controller fetched = releases.fetch(prefix).orElse(null);
      controller = fetched;
      inForce =
          Optional.ofNullable(fetched)
              .flatMap(its -> StoredModel.read(its).map(model -> FleetPlan.of(model, its)))
              .or(this::guess)
              .orElse(null);
    }
    named = prefix;
  }

  /**
   * A fleet whose plan is not to be had is taken to run the scenario's own design from step 0, as
   * one does that was started with a synthesized file.
   */
  private Optional<FleetPlan> guess() {
    if (controller != null && controller.schedule().first() > 0) return Optional.empty();
    try {
      return Optional.of(Planner.first(ScenarioFile.read(file).toScenarioFrom(0), 0));
    } catch (InputException | NotConvergedException e) {
      LOG.warn("The plan in force is unknown, so the next one starts from the scenario's initial.");
      return Optional.empty();
    }
  }

  void assumeInForce(FleetPlan plan) {
    inForce = plan;
    controller = plan.controller();
  }

  /** The schedule of the controller in force, if that is known. */
  Optional<Schedule> knownSchedule() {
    return Optional.ofNullable(controller).map(Controller::schedule);
  }

  /** The {@link #knownSchedule}, or else the schedule of the best guess at the plan in force. */
  Optional<Schedule> likelySchedule() {
    return knownSchedule()
        .or(() -> Optional.ofNullable(inForce).map(plan -> plan.controller().schedule()));
  }

  /**
   * Whether the plan in force took over a run that was under way. A law with no end always begins
   * at step 0, but its filter would start from where the plant was when it took over.
   */
  boolean beginsMidRun() {
    return knownSchedule().filter(plan -> plan.first() > 0).isPresent()
        || Optional.ofNullable(inForce)
            .flatMap(plan -> plan.model().planStart())
            .filter(start -> start.classes().get(0).spread().length > 0)
            .isPresent();
  }

  /** Whether frames last named this prefix. */
  boolean isNamedBy(long prefix) {
    return prefix == named;
  }

  /**
   * The plan from a step on.
   *
   * @throws InputException if it cannot be designed, or could not take over the run
   */
  FleetPlan design(long step, FleetReport report) {
    Scenario scenario = ScenarioFile.read(file).toScenarioFrom(step);
    FleetPlan plan =
        inForce == null || step == 0
            ? Planner.first(scenario, step)
            : Planner.next(inForce, scenario, step, report);
    if (!plan.controller().hasSafeAction())
      throw scenario
          .location()
          .error("the plan has no safe action, so it may not run live", "Add safe_action");
    Optional<String> conflict =
        controller == null
            ? Optional.empty()
            : Compatibility.conflict(controller, plan.controller());
    if (conflict.isPresent())
      throw scenario
          .location()
          .error(
              "the plan cannot take over the run: " + conflict.get(),
              "Undo that change, or stop the fleet and deploy a controller of this scenario");
    return plan;
  }

  void release(FleetPlan plan) throws IOException {
    released = plan; // The fleet may get it even if the broker does not confirm it.
    releases.release(plan.controller(), named);
  }
}
