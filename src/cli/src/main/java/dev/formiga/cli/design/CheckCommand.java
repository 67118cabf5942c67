package dev.formiga.cli.design;

import dev.formiga.cli.output.Output;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.check.MemoryEstimate;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.expr.Signal;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.scenario.AgentClass;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.Space;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    description = "Validates a scenario, and gives its sizes and the memory that it needs.",
    footer = "  formiga check config/dosing.yaml")
final class CheckCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init")
  @Parameters(paramLabel = "SCENARIO", description = "The scenario file.")
  private Path file;

  @Mixin private final Output print = new Output();

  @Override
  public Integer call() {
    Scenario scenario = Scenario.load(file);
    double memory = MemoryEstimate.bytes(scenario);
    boolean fits = Memory.fitsMore(memory);
    List<String> warnings = new ArrayList<>();
    if (scenario.hasHorizon() || scenario.sensors().isEmpty()) {
      // Building the model finds the errors that reading cannot.
      warnings.addAll(
          fits
              ? new Synthesizer(scenario).warnings()
              : List.of(
                  file
                      + ": synthesis will not fit in the memory that this run may take. "
                      + Memory.advice(memory)
                      + "."));
    }

    Map<String, Object> result = new LinkedHashMap<>();
    if (scenario.isMixed()) {
      Map<String, Object> classes = new LinkedHashMap<>();
      scenario.classes().forEach(each -> classes.put(each.name(), sizes(each)));
      result.put("classes", classes);
    } else {
      result.putAll(sizes(scenario.classes().get(0)));
    }
    Map<String, List<Double>> signals = signalRanges(scenario);
    if (!signals.isEmpty()) result.put("signals", signals);
    result.put("memory_bytes", (long) memory);
    result.put("fits", fits);
    result.put("warnings", warnings);
    print.json(result);
    print.line("%s is valid.", file);
    for (AgentClass each : scenario.classes()) {
      if (scenario.isMixed())
        print.line("class:   %s, %s", each.name(), Numbers.count(each.agents(), "agent"));
      print.line("states:  %s", Descriptions.of(each.scenario().plant().states()));
      print.line("actions: %s", Descriptions.of(each.scenario().plant().actions()));
    }
    signals.forEach((name, range) -> print.line("signal:  %s", Descriptions.signal(name, range)));
    if (scenario.hasHorizon()) {
      print.line("horizon: %s", Descriptions.of(scenario.schedule()));
      print.line("memory:  about %s for synthesis", Memory.show(memory));
    }
    warnings.forEach(print::warn);
    return 0;
  }

  /**
   * The least and the greatest value of each signal, at those steps of the horizon that it covers.
   */
  private static Map<String, List<Double>> signalRanges(Scenario scenario) {
    Map<String, List<Double>> ranges = new LinkedHashMap<>();
    Scope scope = scenario.plant().scope();
    for (Signal signal : scope.signals()) {
      // With no last step, a signal that changes has no range to give.
      if (scenario.schedule().isEndless() && signal.changesWithTime(scope)) continue;
      DoubleSummaryStatistics values =
          Arrays.stream(signal.values(scope, scenario.schedule().horizon()))
              .filter(Double::isFinite)
              .summaryStatistics();
      if (values.getCount() > 0)
        ranges.put(signal.name(), List.of(values.getMin(), values.getMax()));
    }
    return ranges;
  }

  /** Returns the size of a finite space, or the dimension of a continuous one. */
  private static int count(Space space) {
    return space.size() > 0 ? space.size() : space.dimension();
  }

  private static Map<String, Object> sizes(AgentClass each) {
    Map<String, Object> sizes = new LinkedHashMap<>();
    sizes.put("states", count(each.scenario().plant().states()));
    sizes.put("actions", count(each.scenario().plant().actions()));
    sizes.put("agents", each.agents());
    return sizes;
  }
}
