package dev.formiga.cli.simulate;

import dev.formiga.cli.output.Output;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.simulator.result.Breach;
import dev.formiga.simulator.result.FaultInterval;
import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.RequirementResult;
import dev.formiga.simulator.result.Setup;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A trial's outcome, for the terminal and as JSON. */
final class OutcomePrinter {
  private OutcomePrinter() {}

  static Map<String, @Nullable Object> json(Outcome outcome, double seconds) {
    Setup setup = outcome.setup();
    Map<String, @Nullable Object> result = new LinkedHashMap<>();
    result.put("passed", outcome.passed());
    result.put("verdict", outcome.conclusion().text());
    result.put("requirements", outcome.requirements().stream().map(OutcomePrinter::json).toList());
    result.put("breaches", outcome.breaches().stream().map(OutcomePrinter::json).toList());
    for (Figure figure : outcome.figures()) {
      result.put(figure.name(), finite(figure.value()));
      result.put(figure.name() + "_stderr", finite(figure.stderr()));
      if (!Double.isNaN(figure.predicted()))
        result.put(figure.name() + "_predicted", finite(figure.predicted()));
    }
    result.put("engine", setup.engine());
    result.put("plant", setup.onModel() ? "model" : "true");
    result.put("agents", setup.agents());
    result.put("runs", setup.runs());
    result.put("steps", setup.steps());
    result.put("seed", setup.seed());
    result.put("seconds", seconds);
    result.put("notes", outcome.notes());
    return result;
  }

  static Map<String, @Nullable Object> json(RequirementResult verdict) {
    Map<String, @Nullable Object> entry = new LinkedHashMap<>();
    entry.put("name", verdict.name());
    entry.put("met", verdict.met());
    entry.put("rule", verdict.rule());
    entry.put("value", finite(verdict.value()));
    entry.put("bound", finite(verdict.bound()));
    entry.put("evidence", verdict.evidence());
    if (verdict.run() >= 0) {
      entry.put("run", verdict.run() + 1);
      entry.put("step", verdict.step());
    }
    return entry;
  }

  private static Map<String, Object> json(Breach breach) {
    Map<String, Object> entry = new LinkedHashMap<>();
    entry.put("name", breach.name());
    entry.put("condition", breach.condition());
    entry.put("count", breach.count());
    entry.put("deep_count", breach.deepCount());
    entry.put("runs", breach.runs());
    entry.put("step", breach.step());
    return entry;
  }

  /** Returns null for an infinite or unknown number, which JSON cannot hold. */
  static @Nullable Double finite(double value) {
    return Double.isFinite(value) ? value : null;
  }

  static void print(Outcome outcome, double seconds, Output print) {
    print.line("%s", headline(outcome));
    for (RequirementResult verdict : outcome.requirements()) {
      print.line(
          "  %-4s  %s (%s): %s",
          verdict.met() ? "ok" : "FAIL",
          verdict.name(),
          verdict.rule().strip(),
          verdict.evidence());
    }
    Setup setup = outcome.setup();
    print.line(
        "%s, %s of %s, on the %s (engine %s, seed %d, %.3f s).",
        Numbers.count(setup.agents(), "agent"),
        Numbers.count(setup.runs(), "run"),
        Numbers.count(setup.steps(), "step"),
        setup.onModel() ? "design model" : "true plant",
        setup.engine(),
        setup.seed(),
        seconds);
    printIntervals("Faults", false, outcome, print);
    printIntervals("Events", true, outcome, print);
    for (Figure figure : outcome.figures())
      print.line("  %-16s %s%s", figure.name(), measured(figure), predicted(figure));
    outcome.notes().forEach(note -> print.line("%s", note));
  }

  private static void printIntervals(String title, boolean events, Outcome outcome, Output print) {
    String listed =
        outcome.faults().stream()
            .filter(each -> each.kind().equals(FaultInterval.EVENT) == events)
            .map(each -> each.description() + when(each, outcome.setup().steps()))
            .collect(Collectors.joining("; "));
    if (!listed.isEmpty()) print.line("%s: %s.", title, listed);
  }

  private static String when(FaultInterval interval, int steps) {
    if (interval.first() == 0 && interval.last() == steps - 1) return "";
    if (interval.first() == interval.last()) return " (step " + interval.first() + ")";
    return " (steps " + interval.first() + " to " + interval.last() + ")";
  }

  private static String headline(Outcome outcome) {
    int failed = outcome.failures().size();
    String all = Numbers.count(outcome.requirements().size(), "requirement");
    return switch (outcome.conclusion()) {
      case NONE -> "No verdict: the scenario has no simulation.require.";
      case GO -> "GO: " + all + " met.";
      case NO_GO -> "NO-GO: " + failed + " of " + all + " failed.";
      case TOO_FEW_RUNS ->
          "No verdict: too few runs. No requirement failed, but "
              + Numbers.count(outcome.setup().runs(), "run")
              + " cannot bound the chance that one will.";
    };
  }

  private static String predicted(Figure figure) {
    if (Double.isNaN(figure.predicted())) return "";
    return "; the design model predicts "
        + Numbers.show(figure.predicted(), 5)
        + (figure.predictsInfiniteFleet() ? " for an infinite fleet" : "");
  }

  static String measured(Figure figure) {
    return Numbers.show(figure.value(), 5)
        + (figure.stderr() > 0 ? " ± " + Numbers.show(figure.stderr(), 2) : "");
  }
}
