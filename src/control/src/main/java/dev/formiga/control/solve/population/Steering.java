package dev.formiga.control.solve.population;

import dev.formiga.control.model.Family;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.objective.Term;
import dev.formiga.control.scenario.Scenario;
import java.util.OptionalInt;

/** Which of an objective's terms a design leaves feedback to help with. */
final class Steering {
  private Steering() {}

  /**
   * The position of the term whose output the controller's tilt is for, if it has a tilt. A limit
   * alone gets one only if there is a meter. A restricted family gets none, since a tilt would take
   * the law out of it.
   */
  static OptionalInt steered(Scenario scenario) {
    Objective objective = scenario.objective().orElse(null);
    if (objective == null || objective.steered().isEmpty()) return OptionalInt.empty();
    boolean tilts =
        scenario.classes().stream()
                .allMatch(each -> each.scenario().family() instanceof Family.Free)
            && (scenario.simulation().feedback()
                || objective.terms().get(objective.steered().getAsInt()).reference().isPresent());
    return tilts ? objective.steered() : OptionalInt.empty();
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
    return scenario.simulation().feedback() && steers(scenario, term);
  }
}
