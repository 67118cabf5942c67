package dev.formiga.cli.simulate;

import dev.formiga.cli.output.Output;
import dev.formiga.simulator.result.Conclusion;
import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.RequirementResult;
import dev.formiga.simulator.result.SweepOutcome;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints the trials of a sweep, for the terminal and as JSON. */
final class SweepPrinter {
  private final SweepOutcome sweep;
  private final List<String> values;
  private final List<Outcome> outcomes;
  private final Output print;

  SweepPrinter(SweepOutcome sweep, Output print) {
    this.sweep = sweep;
    this.print = print;
    values = sweep.values();
    outcomes = sweep.outcomes();
  }

  /** Prints the trials, each of which took the given time. */
  void print(List<Double> seconds, Set<String> warnings) {
    List<Map<String, @Nullable Object>> trials = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      Map<String, @Nullable Object> trial = new LinkedHashMap<>(Map.of("value", values.get(i)));
      trial.putAll(OutcomePrinter.json(outcomes.get(i), seconds.get(i)));
      trials.add(trial);
    }
    Map<String, Object> result = new LinkedHashMap<>();
    result.put("passed", sweep.passed());
    result.put("key", sweep.key());
    result.put("designed_again", sweep.designedAgain());
    result.put("sweep", trials);
    result.put("seconds", seconds.stream().mapToDouble(each -> each).sum());
    result.put("warnings", warnings);
    print.json(result);
    table();
    notes();
  }

  /** Prints each note once, after the values that it concerns unless it concerns them all. */
  private void notes() {
    Map<String, List<String>> valuesByNote = new LinkedHashMap<>();
    for (int i = 0; i < values.size(); i++) {
      for (String note : outcomes.get(i).notes())
        valuesByNote.computeIfAbsent(note, text -> new ArrayList<>()).add(values.get(i));
    }
    valuesByNote.forEach(
        (note, some) ->
            print.line(
                "%s%s", some.equals(values) ? "" : "At " + String.join(", ", some) + ": ", note));
  }

  private void table() {
    List<String> figures =
        outcomes.stream()
            .flatMap(outcome -> outcome.figures().stream())
            .map(Figure::name)
            .distinct()
            .toList();
    List<List<String>> rows = new ArrayList<>();
    rows.add(row(sweep.key(), figures, "verdict"));
    for (int i = 0; i < values.size(); i++) {
      Outcome outcome = outcomes.get(i);
      rows.add(
          row(
              values.get(i) + (sweep.designedAgain() ? " (designed again)" : ""),
              figures.stream()
                  .map(name -> outcome.find(name).map(OutcomePrinter::measured).orElse(""))
                  .toList(),
              verdict(outcome)));
    }
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int k = 0; k < row.size(); k++) {
        int column = k;
        int width = rows.stream().mapToInt(each -> each.get(column).length()).max().orElseThrow();
        line.append(row.get(k)).append(" ".repeat(width + 3 - row.get(k).length()));
      }
      print.line("%s", line.toString().stripTrailing());
    }
  }

  private static List<String> row(String first, List<String> middle, String last) {
    List<String> cells = new ArrayList<>(middle);
    cells.add(0, first);
    cells.add(last);
    return cells;
  }

  private static String verdict(Outcome outcome) {
    if (outcome.requirements().isEmpty()) return "none asked";
    if (outcome.conclusion() == Conclusion.TOO_FEW_RUNS) return "too few runs";
    if (outcome.passed()) return "GO";
    return outcome.failures().stream()
        .map(RequirementResult::name)
        .collect(Collectors.joining(", ", "NO-GO: ", ""));
  }
}
