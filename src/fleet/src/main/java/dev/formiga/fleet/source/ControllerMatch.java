package dev.formiga.fleet.source;

import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.AgentClass;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.space.Space;
import java.util.List;
import java.util.Set;

/** Checks a controller against a scenario, which need not be the one that it was made from. */
public final class ControllerMatch {
  private ControllerMatch() {}

  /** Throws an {@link InputException} unless they have the same classes, states and actions. */
  public static void require(Controller controller, Scenario scenario) {
    List<String> names = scenario.classes().stream().map(AgentClass::name).toList();
    if (!Set.copyOf(names).equals(Set.copyOf(controller.classNames()))) {
      throw misfit(
          scenario,
          "swarm",
          "the controller has "
              + describe(controller.classNames())
              + ", and the scenario has "
              + describe(names));
    }
    for (AgentClass each : scenario.classes()) {
      Controller own = controller.forClass(each.name());
      Scenario member = each.scenario();
      requireSame("states", own.states(), member.plant().states(), member);
      requireSame("actions", own.actions(), member.plant().actions(), member);
    }
  }

  private static String describe(List<String> classes) {
    return classes.get(0).isEmpty() ? "no classes" : "the classes " + String.join(", ", classes);
  }

  /**
   * Requires the same states, actions and coupling, and the same period if both give one. If the
   * controller says what it was designed from, that must also be the scenario as it is now.
   */
  public static void requireDesignedFrom(Controller controller, Scenario scenario) {
    require(controller, scenario);
    if (controller.swarm().shared() != scenario.swarm().shared()) {
      throw misfit(
          scenario,
          "swarm",
          "the controller is for "
              + (controller.swarm().shared() ? "a shared plant" : "independent agents")
              + ", and the scenario is not");
    }
    double own = controller.schedule().period();
    double wanted = scenario.schedule().period();
    if (own > 0 && wanted > 0 && own != wanted) {
      throw misfit(
          scenario, "period", "the controller has a period of " + Space.format(own) + " s");
    }

    if (controller.origin() == null) return;
    if (controller.swarm().equals(scenario.swarm()) && StoredModel.matches(controller, scenario))
      return;
    throw new InputException(
        scenario.location().file().toString(),
        "the controller was designed from another scenario, or this one or a file that it names has changed since",
        "Synthesize it again, or leave the scenario out to run the controller as it was designed");
  }

  private static void requireSame(String what, Space law, Space plant, Scenario scenario) {
    if (law.equals(plant)) return;
    String difference =
        law.variables().equals(plant.variables()) && law.size() == plant.size()
            ? "their names or ranges differ"
            : "it has " + describe(law) + ", and the plant has " + describe(plant);
    throw misfit(scenario, "plant", "the controller is for other " + what + ": " + difference);
  }

  private static InputException misfit(Scenario scenario, String key, String cause) {
    return scenario
        .location()
        .near(key)
        .error(cause, "Use a controller that was synthesized from this scenario");
  }

  private static String describe(Space space) {
    return (space.size() > 0 ? space.size() + " values of " : "")
        + String.join(", ", space.variables());
  }
}
