package dev.formiga.control.solve.traffic;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.objective.BoundOutput;
import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.model.population.PlannedSeries;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.finite.TableBuilder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns a measured law into what a design gives: its figures, its notes and its series. */
final class TrafficSummary {
  private final TrafficTerms terms;
  private final Measurement measured;
  private final Map<String, Object> figures = new LinkedHashMap<>();
  private final Map<String, double[]> series = new LinkedHashMap<>();
  private final List<String> notes = new ArrayList<>();

  /** Takes a sign that is not 0 for each {@linkplain LimitCheck#binding binding} number. */
  TrafficSummary(TrafficTerms terms, Measurement measured, double[][] binding) {
    this.terms = terms;
    this.measured = measured;
    figures.put("longest_wait", measured.longestWait());
    figures.put("rehearsed_steps", measured.count() * measured.steps);
    addTotals();
    addFloorNotes();
    Objective objective = terms.fleet.objective().orElseThrow();
    for (int k = 0; k < terms.count(); k++) addTerm(objective, k, binding[k]);
    if (objective.steered().isPresent()) {
      notes.add(
          "The fleet follows its law with no feedback, which is computed for robots that do not"
              + " block each other. Simulate with vary and faults to see how far it may drift.");
    }
  }

  /** The law of each class, each with the whole fleet's cost, figures and notes. */
  List<Solution> solutions() {
    List<Solution> solutions = new ArrayList<>();
    for (TrafficClass each : terms.model.classes) {
      TableBuilder table =
          new TableBuilder(each.mdp.plant().states(), each.mdp.plant().actions(), 1);
      table.add(0, each.partOf(measured.law));
      solutions.add(
          new Solution(
              table.build(), measured.cost(), null, figures, notes, new PlannedSeries(series)));
    }
    return solutions;
  }

  private void addTotals() {
    Map<String, Object> totals = new LinkedHashMap<>();
    List<NamedOutput> outputs = terms.fleet.outputs();
    for (int i = 0; i < outputs.size(); i++) {
      totals.put(outputs.get(i).name(), measured.total(i));
      series.put(outputs.get(i).name(), new double[] {measured.total(i)});
    }
    if (!totals.isEmpty()) figures.put("planned", totals);
  }

  private void addFloorNotes() {
    if (measured.metForbidden()) {
      notes.add(
          "Blocked robots did what the scenario forbids in a rehearsal, which the cost leaves out."
              + " Use fewer robots, or add a cost that keeps them further from what is forbidden.");
    }
    if (measured.longestWait() > measured.steps / 4) {
      notes.add(
          "A robot stayed in one cell for "
              + measured.longestWait()
              + " of a rehearsal's "
              + measured.steps
              + " steps. Unless it should, use fewer robots, or widen the passages that must be used both ways.");
    }
  }

  private void addTerm(Objective objective, int k, double[] binding) {
    BoundTerm term = terms.term(k);
    BoundTerm.Summary summary =
        term.summarize(
            new BoundTerm.Planned(
                List.of(measured.statistics[k]), List.of(binding), terms.lossOf(k)));
    for (Map.Entry<String, ?> figure : summary.figures())
      figures.put(objective.nameOf(figure.getKey(), k), figure.getValue());
    String label = objective.label(k);
    BoundOutput output = term.output().orElse(null);
    if (output == null) return;
    String mean = Numbers.show((measured.statistics[k][0] + output.least()) * output.scale(), 3);
    // A term's own note says that no law does better, which a search cannot know.
    if (!summary.notes().isEmpty()) {
      notes.add(
          "%s: The mean is %s, which misses the reference. No better law was found at this weight: raise it, or, if that does not help, ask for less."
              .formatted(label, mean));
    }
    if (term.term().risk().isPresent() && binding[0] != 0) {
      notes.add(
          "%s: The limit is kept at every step of a run, and the mean is %s. If the limit is only for the mean, write risk: expected."
              .formatted(label, mean));
    }
    term.levels().forEach((key, level) -> series.put(PlannedSeries.key(label, key), level));
    term.baseline().ifPresent(values -> series.put(PlannedSeries.key(label, "baseline"), values));
  }
}
