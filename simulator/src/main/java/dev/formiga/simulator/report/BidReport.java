package dev.formiga.simulator.report;

import dev.formiga.control.model.Simulation;
import dev.formiga.fleet.page.Page;
import dev.formiga.simulator.result.BidOutcome;
import dev.formiga.simulator.result.RequirementResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** Writes the search for a bid as one HTML file that works offline. */
public final class BidReport {
  private BidReport() {}

  /** Writes the page, whole or not at all. It draws each requirement against the scale. */
  public static void write(BidOutcome bid, Path file) throws IOException {
    Map<String, Object> data = new LinkedHashMap<>();
    data.put("title", String.valueOf(bid.scenario().location().file().getFileName()));
    data.put("key", bid.key());
    data.put("summary", bid.summary());
    data.put("found", bid.isFound());
    bid.best().ifPresent(best -> data.put("best", best.scale()));
    data.put("points", bid.points().stream().map(BidReport::point).toList());
    Map<String, String> rules = new LinkedHashMap<>();
    for (BidOutcome.Point point : bid.points())
      point.requirements().forEach(verdict -> rules.putIfAbsent(verdict.name(), verdict.rule()));
    data.put(
        "curves",
        rules.entrySet().stream().map(rule -> curve(bid, rule.getKey(), rule.getValue())).toList());
    new Page(BidReport.class, "verdict.js", "bid.js").write(file, data);
  }

  private static Map<String, Object> point(BidOutcome.Point point) {
    return Map.of(
        "scale", point.scale(),
        "amplitude", point.amplitude(),
        "passed", point.passed(),
        "failed",
            String.join(", ", point.requirements().isEmpty() ? point.notes() : point.failed()));
  }

  private static Map<String, Object> curve(BidOutcome bid, String name, String rule) {
    Optional<Simulation.Limit> limit = bid.scenario().simulation().limit(name);
    return Map.of(
        "name", name,
        "rule", rule,
        "isFigure", limit.isPresent(),
        "min", limit.map(Simulation.Limit::min).filter(Double::isFinite).orElse(Double.NaN),
        "max", limit.map(Simulation.Limit::max).filter(Double::isFinite).orElse(Double.NaN),
        "values", byScale(bid, name, RequirementResult::value),
        "bounds", byScale(bid, name, RequirementResult::bound));
  }

  private static List<Double> byScale(
      BidOutcome bid, String name, ToDoubleFunction<RequirementResult> part) {
    return bid.points().stream()
        .map(
            point ->
                point.requirements().stream()
                    .filter(verdict -> verdict.name().equals(name))
                    .mapToDouble(part)
                    .findFirst()
                    .orElse(Double.NaN))
        .toList();
  }
}
