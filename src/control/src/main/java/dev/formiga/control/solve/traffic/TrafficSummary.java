package dev.formiga.control.solve.traffic;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.objective.BoundOutput;
import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.population.ObjectiveSummary;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns a measured law into what a design gives: its figures, its notes and its series. */
final class TrafficSummary {
  private final TrafficTerms terms;
  private final MeasuredLaw measured;
  private final ObjectiveSummary summary;

  /** Takes a sign that is not 0 for each {@linkplain LimitCheck#binding binding} number. */
  TrafficSummary(TrafficTerms terms, MeasuredLaw measured, double[][] binding) {
    this.terms = terms;
    this.measured = measured;
    summary = new ObjectiveSummary(terms.fleet, 1, 0);
    summary.put("longest_wait", measured.longestWait());
    summary.put("rehearsed_steps", measured.count() * measured.steps);
    addTotals();
    addFloorNotes();
    Objective objective = terms.fleet.objective().orElseThrow();
    for (int k = 0; k < terms.count(); k++) addTerm(objective, k, binding[k]);
    if (objective.steered().isPresent()) {
      summary.note(
          "The fleet follows its law with no feedback, which is computed for robots that do not"
              + " block each other. Simulate with vary and faults to see how far it may drift.");
    }
  }

  /** The law of each class, each with the whole fleet's cost, figures and notes. */
  List<Solution> solutions() {
    return terms.family.laws(measured.law).stream()
        .map(law -> summary.solution(law, measured.cost(), null, List.of()))
        .toList();
  }

  private void addTotals() {
    Map<String, double[]> totals = new LinkedHashMap<>();
    List<NamedOutput> outputs = terms.fleet.outputs();
    for (int i = 0; i < outputs.size(); i++)
      totals.put(outputs.get(i).name(), new double[] {measured.total(i)});
    summary.addTotals(totals);
  }

  private void addFloorNotes() {
    if (measured.metForbidden()) {
      summary.note(
          "Blocked robots did what the scenario forbids in a rehearsal, which the cost leaves out."
              + " Use fewer robots, or add a cost that keeps them further from what is forbidden.");
    }
    if (measured.longestWait() > measured.steps / 4) {
      summary.note(
          "A robot stayed in one cell for "
              + measured.longestWait()
              + " of a rehearsal's "
              + measured.steps
              + " steps. Unless it should, use fewer robots, or widen the passages that must be used both ways"
              + terms.family.furtherAdvice()
              + ".");
    }
  }

  private void addTerm(Objective objective, int k, double[] binding) {
    BoundTerm term = terms.term(k);
    BoundTerm.Summary own =
        term.summarize(
            new BoundTerm.Planned(
                List.of(measured.statistics[k]), List.of(binding), terms.lossOf(k)));
    summary.addFiguresAndLevels(k, term, own);
    String label = objective.label(k);
    BoundOutput output = term.output().orElse(null);
    if (output == null) return;
    String mean = Numbers.show((measured.statistics[k][0] + output.least()) * output.scale(), 3);
    // A term's own note names steps, so one that gives the rehearsed mean takes its place.
    if (!own.notes().isEmpty()) {
      summary.note(
          "%s: The mean is %s, which misses the reference. No better law was found at this weight: raise it, or, if that does not help, ask for less."
              .formatted(label, mean));
    }
    if (term.term().risk().isPresent() && binding[0] != 0) {
      summary.note(
          "%s: The limit is kept at every step of a run, and the mean is %s. If the limit is only for the mean, write risk: expected."
              .formatted(label, mean));
    }
  }
}
