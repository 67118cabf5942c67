package dev.formiga.control.scenario;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.internal.input.Lists;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Plant;
import dev.formiga.runtime.expr.Expression;
import java.util.Optional;

/** Something that happens in a simulation, before the move from a step. */
public sealed interface Event {
  /** The step. */
  int at();

  /** What happens, in a few words for a report. */
  String label();

  /** Where it was stated. */
  Location location();

  /** Each agent for which a condition on its state and t holds leaves for good, with a chance. */
  static Event removal(int at, String where, double share) {
    Location location = Location.inCode("simulation.events.remove");
    return new Removal(
        location, at, Optional.empty(), Formula.parse(where, location.near("where")), share);
  }

  /** Another scenario, with the same states and actions, holds from a step on. */
  static Event change(int at, String label, Scenario scenario) {
    return new Change(Location.inCode("simulation.events.set"), at, label, scenario);
  }

  /**
   * Agents leave for good.
   *
   * @param agentClass the one class that it concerns, if not every class that has the condition's
   *     names
   * @param share the chance that an agent leaves if the condition holds for it
   */
  @SuppressWarnings("exports") // Users state the condition as text.
  record Removal(
      Location location, int at, Optional<String> agentClass, Formula where, double share)
      implements Event {
    @Override
    public String label() {
      String who =
          agentClass.orElse("agents") + (where.text().equals("1") ? "" : " with " + where.text());
      return (share == 1 ? "all " : Numbers.show(100 * share) + "% of ") + who + " leave";
    }

    /**
     * The condition for one class, bound to its state's variables and then t, if it concerns that
     * class.
     */
    public Optional<Expression> conditionFor(AgentClass each) {
      if (agentClass.filter(name -> !name.equals(each.name())).isPresent()) return Optional.empty();
      try {
        return Optional.of(bind(each));
      } catch (InputException notOfThisClass) {
        return Optional.empty();
      }
    }

    Expression bind(AgentClass each) {
      Plant plant = each.scenario().plant();
      return where.bind(Lists.plus(plant.states().variables(), "t"), plant.scope());
    }
  }

  /** The scenario changes. The world feels that at once, and a planner at its next turn. */
  record Change(Location location, int at, String label, Scenario scenario) implements Event {}
}
