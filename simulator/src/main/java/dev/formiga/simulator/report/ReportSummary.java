package dev.formiga.simulator.report;

import static dev.formiga.fleet.page.PageData.clip;

import dev.formiga.control.model.Simulation;
import dev.formiga.fleet.page.Bins;
import dev.formiga.simulator.result.Conclusion;
import dev.formiga.simulator.result.FaultInterval;
import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.RequirementResult;
import dev.formiga.simulator.result.Setup;
import dev.formiga.simulator.result.SweepOutcome;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The parts of a report that are words and single numbers. */
final class ReportSummary {
  private static final int REQUIREMENTS = 50;
  private static final int FAULTS = 100;
  private static final int TRIALS = 100;
  private static final int NOTES = 10;
  private static final int NAME = 80;
  private static final int PHRASE = 200;
  private static final int NOTE = 2000;

  private ReportSummary() {}

  static Map<String, Object> setup(Outcome outcome) {
    Setup setup = outcome.setup();
    return Map.of(
        "engine", setup.engine(),
        "onModel", setup.onModel(),
        "agents", setup.agents(),
        "runs", setup.runs(),
        "steps", setup.steps(),
        "period", outcome.controller().schedule().period(),
        "seed", Long.toString(setup.seed())); // JavaScript's numbers have only 53 bits.
  }

  /** Failed requirements come first, so that none is hidden by those that were met. */
  static Map<String, Object> of(Outcome outcome) {
    return Map.of(
        "total", outcome.requirements().size(),
        "tooFewRuns", outcome.conclusion() == Conclusion.TOO_FEW_RUNS,
        "failed", outcome.failures().size(),
        "requirements",
            outcome.requirements().stream()
                .sorted(Comparator.comparing(RequirementResult::met))
                .limit(REQUIREMENTS)
                .map(ReportSummary::requirement)
                .toList(),
        "figures", outcome.figures().stream().map(ReportSummary::figure).toList(),
        "notes", outcome.notes().stream().limit(NOTES).map(note -> clip(note, NOTE)).toList());
  }

  static Map<String, Object> faults(Outcome outcome) {
    return Map.of(
        "total", outcome.faults().size(),
        "episodes", outcome.faults().stream().limit(FAULTS).map(ReportSummary::interval).toList());
  }

  static Map<String, Object> sweep(SweepOutcome sweep, int detailed) {
    List<Outcome> outcomes = sweep.outcomes();
    List<Map<String, Object>> trials = new ArrayList<>();
    for (int i : Bins.pick(outcomes.size(), TRIALS)) {
      Outcome outcome = outcomes.get(i);
      List<String> failed = outcome.failures().stream().map(RequirementResult::name).toList();
      Map<String, double[]> figures = new HashMap<>();
      outcome
          .figures()
          .forEach(one -> figures.put(one.name(), new double[] {one.value(), one.stderr()}));
      trials.add(
          Map.of(
              "value",
              clip(sweep.values().get(i), NAME / 2),
              "passed",
              outcome.passed(),
              "tooFewRuns",
              outcome.conclusion() == Conclusion.TOO_FEW_RUNS,
              "failed",
              clip(String.join(", ", failed), NAME),
              "figures",
              figures));
    }
    return Map.of(
        "key", clip(sweep.key(), NAME),
        "trials", trials,
        "limits", limits(outcomes.get(detailed)),
        "total", outcomes.size(),
        "failed", outcomes.stream().filter(outcome -> !outcome.passed()).count(),
        "unbounded",
            outcomes.stream()
                .filter(outcome -> outcome.conclusion() == Conclusion.TOO_FEW_RUNS)
                .count(),
        "unjudged",
            outcomes.stream().filter(outcome -> outcome.conclusion() == Conclusion.NONE).count(),
        "detailed", clip(sweep.values().get(detailed), NAME / 2));
  }

  /** The least and the greatest value that is required of each figure. */
  private static Map<String, Object> limits(Outcome outcome) {
    Map<String, Object> limits = new HashMap<>();
    for (Simulation.Requirement rule : outcome.scenario().simulation().requirements()) {
      if (rule instanceof Simulation.Limit limit)
        limits.put(limit.name(), Map.of("min", limit.min(), "max", limit.max()));
    }
    return limits;
  }

  private static Map<String, Object> requirement(RequirementResult verdict) {
    return Map.of(
        "name", clip(verdict.name(), NAME),
        "rule", clip(verdict.rule(), PHRASE),
        "met", verdict.met(),
        "evidence", clip(verdict.evidence(), PHRASE),
        "step", verdict.step());
  }

  private static Map<String, Object> figure(Figure figure) {
    return Map.of(
        "name",
        figure.name(),
        "meaning",
        clip(figure.meaning(), PHRASE),
        "value",
        figure.value(),
        "infinite",
        Double.isInfinite(figure.value()),
        "stderr",
        figure.stderr(),
        "predicted",
        figure.predicted(),
        "predictsInfiniteFleet",
        figure.predictsInfiniteFleet());
  }

  private static Map<String, Object> interval(FaultInterval interval) {
    return Map.of(
        "kind", interval.kind(),
        "description", clip(interval.description(), PHRASE),
        "first", interval.first(),
        "last", interval.last());
  }
}
