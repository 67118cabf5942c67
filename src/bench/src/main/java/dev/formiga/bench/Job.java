package dev.formiga.bench;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.filter.FilterOptions;
import dev.formiga.control.filter.Filters;
import dev.formiga.control.filter.ReadingSeries;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.simulator.Plan;
import dev.formiga.simulator.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * One piece of work, as a command and as the same calls to the Java API.
 *
 * @param size what grows tenfold, such as "20,000 states"
 * @param command may end with {@code <} and a file for its standard input
 * @param setUp what must be done first, which is not timed
 */
record Job(String feature, String size, List<Object> command, Call api, Call setUp) {
  /** Calls to the API, from reading the inputs to writing the outputs. */
  interface Call {
    void run() throws IOException, InterruptedException;
  }

  Job(String feature, String size, List<Object> command, Call api) {
    this(feature, size, command, api, () -> {});
  }

  static Job synthesize(String feature, String size, Path scenario) {
    return new Job(
        "synthesize: " + feature,
        size,
        List.of("synthesize", scenario, "-o", controllerOf(scenario)),
        () -> design(scenario));
  }

  /** Simulates a controller that was designed before. */
  static Job simulate(String feature, String size, Path scenario) {
    return new Job(
        "simulate: " + feature,
        size,
        List.of("simulate", scenario, "--controller", controllerOf(scenario)),
        () -> trial(scenario).simulate(Progress.NONE).brief(),
        () -> design(scenario));
  }

  /** Filters a log with this many particles, or with 0 by the default method. */
  static Job filter(String feature, String size, Path scenario, Path log, int particles) {
    List<Object> command =
        new ArrayList<>(
            List.of("filter", scenario, log, "-o", log.resolveSibling("estimates.csv")));
    if (particles > 0) command.addAll(List.of("--particles", particles));
    return new Job(
        "filter: " + feature,
        size,
        command,
        () -> {
          ReadingSeries series = new ReadingSeries(Scenario.load(scenario), log);
          series.forEach(
              Filters.of(series.scenario(), FilterOptions.DEFAULT.withParticles(particles))::next);
        });
  }

  /** Where {@link #design} saves a scenario's controller. */
  static Path controllerOf(Path scenario) {
    return scenario.resolveSibling(scenario.getFileName() + ".fpc");
  }

  /** Designs and saves a scenario's controller, and returns its file. */
  static Path design(Path scenario) throws IOException {
    Synthesizer.synthesize(Scenario.load(scenario)).controller().save(controllerOf(scenario));
    return controllerOf(scenario);
  }

  /** A trial of the controller that {@link #design} saved. */
  static Trial trial(Path scenario) throws IOException {
    return new Trial(Scenario.load(scenario), Controller.load(controllerOf(scenario)), Plan.of(1));
  }
}
