package dev.formiga.control.solve.population;

import dev.formiga.control.model.Family;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.objective.Term;
import dev.formiga.control.scenario.AgentClass;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.parametric.Families;
import java.util.OptionalInt;

/** Which of an objective's terms a design leaves feedback to help with. */
final class Steering {
  private Steering() {}

  /**
   * The position of the term whose output the controller's tilt is for, if it has a tilt. A
   * reference gets one if every class's law may take any probabilities, or can be kept in its
   * family by bounds. A limit alone gets one only if its margins may count on it.
   */
  static OptionalInt steered(Scenario scenario) {
    OptionalInt first = scenario.objective().map(Objective::steered).orElse(OptionalInt.empty());
    boolean tilts =
        hasReference(scenario)
            ? scenario.classes().stream().map(AgentClass::scenario).allMatch(Steering::canTilt)
            : isFullyMetered(scenario);
    return tilts ? first : OptionalInt.empty();
  }

  static boolean hasReference(Scenario scenario) {
    return scenario.objective().stream()
        .flatMap(objective -> objective.terms().stream())
        .anyMatch(term -> term.reference().isPresent());
  }

  static boolean canTilt(Scenario own) {
    return own.family() instanceof Family.Free
        || own.family() instanceof Family.Exponential
        || Families.projection(own).bounds(0).isPresent();
  }

  /** Whether there is a meter, and no family limits what feedback can do with its readings. */
  private static boolean isFullyMetered(Scenario scenario) {
    return scenario.simulation().feedback()
        && scenario.classes().stream()
            .allMatch(each -> each.scenario().family() instanceof Family.Free);
  }

  /** Whether a term is about the output that the tilt is for. */
  static boolean steers(Scenario scenario, Term term) {
    OptionalInt steered = steered(scenario);
    if (steered.isEmpty()) return false;
    Term first = scenario.objective().orElseThrow().terms().get(steered.getAsInt());
    return term.output().filter(first.output().orElseThrow()::isSameAs).isPresent();
  }

  /** Whether a term's margins may count on a meter and on feedback. */
  static boolean meters(Scenario scenario, Term term) {
    return isFullyMetered(scenario) && steers(scenario, term);
  }
}
