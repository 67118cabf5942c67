package dev.formiga.cli.simulate;

import dev.formiga.cli.output.Output;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Faults;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.result.Conclusion;
import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.RequirementResult;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The trials of {@code --sweep}.
 *
 * @param key a scenario's dotted key
 */
record Sweep(String key, List<String> values) {
  private static final int MOST_VALUES = 100;

  /** Reads KEY=A,B,C. The agents, the faults and the truth may go by their short names. */
  static Sweep parse(String text) {
    String[] sides = text.split("=", 2);
    List<String> values =
        sides.length < 2
            ? List.of()
            : Arrays.stream(sides[1].split(",", -1)).map(String::strip).toList();
    String key = sides[0].strip();
    if (!key.matches("[^.]++(\\.[^.]++){0,9}")
        || values.isEmpty()
        || values.contains("")
        || values.size() > MOST_VALUES) {
      throw new InputException(
          "--sweep",
          Names.quote(text) + " is not a key with 1 to " + MOST_VALUES + " values",
          "Write it as loss=0,0.1,0.2");
    }
    String head = key.split("\\.", 2)[0];
    boolean fault =
        Faults.KEYS.contains(head)
            && (!head.equals("sensor") || key.matches("sensor\\.(noise|bias|dropout)\\b.*"));
    String section =
        head.equals("agents")
            ? "swarm."
            : fault
                ? "simulation.faults."
                : List.of("faults", "vary", "truth").contains(head) ? "simulation." : "";
    return new Sweep(section + key, values);
  }

  /** Whether each value needs a controller of its own. */
  boolean changesDesign(Scenario scenario) {
    return !key.startsWith("simulation.")
        && !(key.equals("swarm.agents") && !scenario.swarm().shared());
  }

  /** Says that each value had its own controller, and how to try one controller instead. */
  String designedAgainNote() {
    String constant = "plant.constants.";
    return "The controller was designed again for each value, so each one knew its own "
        + key
        + (key.startsWith(constant)
            ? ". To try one controller on a plant that differs from its model, sweep truth."
                + key.substring(constant.length())
            : "")
        + ".";
  }

  /**
   * Prints the trials.
   *
   * @param designedAgain whether each value had a controller of its own
   */
  void print(
      List<Outcome> outcomes,
      List<Double> seconds,
      boolean designedAgain,
      Set<String> warnings,
      Output print) {
    List<Map<String, @Nullable Object>> trials = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      Map<String, @Nullable Object> trial = new LinkedHashMap<>(Map.of("value", values.get(i)));
      trial.putAll(OutcomePrinter.json(outcomes.get(i), seconds.get(i)));
      trials.add(trial);
    }
    Map<String, Object> result = new LinkedHashMap<>();
    result.put("passed", outcomes.stream().allMatch(Outcome::passed));
    result.put("key", key);
    result.put("designed_again", designedAgain);
    result.put("sweep", trials);
    result.put("seconds", seconds.stream().mapToDouble(each -> each).sum());
    result.put("warnings", warnings);
    print.json(result);
    table(outcomes, designedAgain, print);
    notes(outcomes, print);
  }

  /** Prints each note once, after the values that it concerns unless it concerns them all. */
  private void notes(List<Outcome> outcomes, Output print) {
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

  private void table(List<Outcome> outcomes, boolean designedAgain, Output print) {
    List<String> figures =
        outcomes.stream()
            .flatMap(outcome -> outcome.figures().stream())
            .map(Figure::name)
            .distinct()
            .toList();
    List<List<String>> rows = new ArrayList<>();
    rows.add(row(key, figures, "verdict"));
    for (int i = 0; i < values.size(); i++) {
      Outcome outcome = outcomes.get(i);
      rows.add(
          row(
              values.get(i) + (designedAgain ? " (designed again)" : ""),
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
    return outcome.requirements().stream()
        .filter(verdict -> !verdict.met())
        .map(RequirementResult::name)
        .collect(Collectors.joining(", ", "NO-GO: ", ""));
  }
}
