package dev.formiga.control.scenario;

import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.Faults;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.Objective;
import dev.formiga.control.model.Simulation;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.List;

/** Refuses the parts of a scenario that do not fit each other. */
final class ScenarioChecks {
  private ScenarioChecks() {}

  static void require(Scenario scenario) {
    scenario.objective().ifPresent(objective -> requireObjective(objective, scenario));
    requireSimulation(scenario.simulation(), scenario);
  }

  private static void requireObjective(Objective objective, Scenario scenario) {
    Objective.requireSupported(objective.location(), scenario.plant(), scenario.schedule());
    objective.requireSteps(scenario.schedule().horizon());
    boolean density = objective instanceof Objective.Density;
    Ideals.Finite ideals = (Ideals.Finite) scenario.ideals();
    Distribution state = ideals.state();
    if (scenario.isAveraged()) {
      throw scenario.unsupported(
          "swarm",
          "an objective on a shared plant",
          "Use coupling: independent, or remove the objective");
    }
    Family family = scenario.family();
    if (!(family instanceof Family.Free || (family instanceof Family.Bounds && density))) {
      throw scenario.unsupported(
          "controller",
          "this family with a " + (density ? "density" : "track") + " objective",
          "Remove controller; only a density can have one, and only the categorical family");
    }
    if (state == null) {
      if (!density) return;
      throw objective
          .location()
          .error(
              "a density objective has no target", "Give the wanted distribution as ideal.state");
    }
    if (!density) {
      throw state
          .location()
          .error(
              "ideal.state with a track objective is not supported",
              "Remove it, and keep agents in bounds with cost or forbid in ideal.action");
    }
    if (ideals.conditional()) {
      throw state
          .location()
          .error(
              "a density's target that names the step before or the action is not supported",
              "Use only the state's variables and t");
    }
  }

  private static void requireSimulation(Simulation simulation, Scenario scenario) {
    Objective objective = scenario.objective().orElse(null);
    boolean tracks = objective instanceof Objective.Track;
    simulation
        .reference()
        .ifPresent(
            reference -> {
              if (!tracks) throw Simulation.untracked(reference.location());
              reference.requireSteps(scenario.schedule().horizon());
            });
    List<String> readings = new ArrayList<>(scenario.plant().states().variables());
    scenario.sensors().ifPresent(sensors -> readings.addAll(sensors.names()));
    if (tracks) readings.add("output");
    Faults.Sensing sensing = simulation.faults().sensing();
    if (sensing.noise() != null) sensing.noise().requireNames(readings);
    if (sensing.bias() != null) sensing.bias().requireNames(readings);
    for (Simulation.Requirement rule : simulation.requirements()) {
      if (!(rule instanceof Simulation.Limit)) continue;
      if (rule.name().equals("tracking_rms") && !tracks) {
        throw rule.location()
            .error(
                "tracking_rms needs a track objective",
                "To limit a variable's distance from its ideal mean, write NAME_rms");
      }
      if (rule.name().equals("total_variation") && !(objective instanceof Objective.Density)) {
        throw rule.location()
            .error("total_variation needs a density objective", "Add one, or limit cost");
      }
    }
  }

  /** Refuses a safe action that is not among a plant's actions. */
  static void requireAction(double[] point, Space actions, Location at) {
    Checks.count(at, point.length, actions.dimension());
    for (double value : point) Checks.finite(at, value);
    if (actions instanceof NamedSpace) Checks.whole(at, point[0], 0, actions.size() - 1);
    if (!(actions instanceof ProductSpace product)) return;
    for (int i = 0; i < point.length; i++) {
      Axis axis = product.axes().get(i);
      boolean allowed =
          axis.isRange()
              ? point[i] >= axis.min() && point[i] <= axis.max()
              : point[i] == axis.value(axis.nearest(point[i]));
      if (!allowed)
        throw at.error(
            "safe_action gives " + axis.name() + " a value that it cannot take",
            "Choose one that plant.action allows");
    }
  }
}
