package dev.formiga.simulator.report;

import static dev.formiga.fleet.page.PageData.clip;

import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.page.Page;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.SweepOutcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Writes what a trial found as one HTML file that works offline. Each part has a budget, so that
 * the file stays under 5 MB, and says on the page what it left out.
 */
public final class Report {
  /** The most classes that get a section of their own, and the most series in each. */
  private static final int CLASSES = 6;

  private static final int SERIES_OF_A_CLASS = 6;

  private Report() {}

  /** Writes the report of a trial, whole or not at all. */
  public static void write(Outcome outcome, Path file) throws IOException {
    page().write(file, data(outcome));
  }

  /**
   * Writes the report of a sweep: every trial's verdict and figures, then one trial in full, which
   * is the first that failed or else the last.
   */
  public static void write(SweepOutcome sweep, Path file) throws IOException {
    List<Outcome> outcomes = sweep.outcomes();
    int detailed = 0;
    while (detailed < outcomes.size() - 1 && outcomes.get(detailed).passed()) detailed++;
    Map<String, Object> data = data(outcomes.get(detailed));
    data.put("sweep", ReportSummary.sweep(sweep, detailed));
    page().write(file, data);
  }

  private static Page page() {
    return new Page(
        Report.class,
        "verdict.js",
        "sweep.js",
        "trajectories.js",
        "swarm.js",
        "floor.js",
        "report.js");
  }

  private static Map<String, Object> data(Outcome outcome) {
    Scenario scenario = outcome.scenario();
    Map<String, Object> data = new LinkedHashMap<>();
    data.put("title", clip(String.valueOf(scenario.location().file().getFileName()), 200));
    data.put("onePlant", Captions.hasOnePlant(outcome));
    data.put("setup", ReportSummary.setup(outcome));
    data.put("findings", ReportSummary.of(outcome));
    data.put("trajectories", Trajectories.of(outcome));
    data.put("faults", ReportSummary.faults(outcome));
    if (!outcome.classes().isEmpty()) {
      data.put(
          "classes",
          outcome.classes().entrySet().stream()
              .limit(CLASSES)
              .map(each -> ofClass(each.getKey(), each.getValue()))
              .toList());
      data.put("classCount", outcome.classes().size());
      // The first class records the floor that all of them share.
      floorOf(outcome.classes().values().iterator().next())
          .ifPresent(floor -> data.put("floor", floor));
      return data;
    }
    data.put("spreads", DistributionCharts.of(outcome));
    floorOf(outcome)
        .ifPresentOrElse(
            floor -> data.put("floor", floor),
            () -> Animation.of(outcome).ifPresent(swarm -> data.put("swarm", swarm)));
    data.put("law", LawFrames.of(outcome, 1));
    return data;
  }

  private static Optional<Map<String, Object>> floorOf(Outcome outcome) {
    return outcome
        .paths()
        .floor()
        .map(use -> FloorCharts.of(use, (CellSpace) outcome.scenario().plant().states()));
  }

  private static Map<String, Object> ofClass(String name, Outcome part) {
    return Map.of(
        "name",
        name,
        "agents",
        part.setup().agents(),
        "trajectories",
        Trajectories.ofClass(part, SERIES_OF_A_CLASS),
        "law",
        LawFrames.of(part, CLASSES));
  }
}
