package dev.formiga.control.fit;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.fit.GlobalSearch.Optimum;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Finds the values of a scenario's unknown constants under which some logs are likeliest. */
public final class Fitter {
  /** The usual number of starts, counting the guess. */
  public static final int DEFAULT_STARTS = 8;

  private static final int MAX_STARTS = 10_000;

  private final FitEquations equations;

  /**
   * Reads the model.
   *
   * @throws InputException if the scenario has no unknown constant, or a part that a Gaussian
   *     filter cannot follow
   */
  public Fitter(Scenario scenario) {
    equations = new FitEquations(scenario);
  }

  /** Fits a scenario to CSV files. */
  public static Fit fit(Scenario scenario, Path... files) {
    return new Fitter(scenario)
        .fit(
            Arrays.stream(files).map(file -> FitLog.read(scenario, file)).toList(),
            DEFAULT_STARTS,
            Progress.NONE);
  }

  /**
   * Fits logs that were made for this scenario. Each is a run of its own from {@code initial}.
   *
   * @param starts the number of points to search from, the first of which is the guess. If there
   *     are several and few of them agree, up to four times as many are used
   */
  public Fit fit(List<FitLog> logs, int starts, Progress progress) {
    if (starts < 1 || starts > MAX_STARTS)
      throw new InputException(
          "`starts`", starts + " is not a number of starts", "Give 1 to " + MAX_STARTS);
    requireEnough(logs);
    LogLikelihood likelihood = new LogLikelihood(equations, logs);
    double[] guess = new double[equations.unknowns.size()];
    Arrays.setAll(guess, k -> likelihood.space.coordinate(k, equations.unknowns.get(k).guess()));
    GlobalSearch search = new GlobalSearch(likelihood, guess);
    List<Optimum> optima = search.run(starts, progress);
    if (optima.isEmpty())
      throw equations
          .scenario
          .location()
          .near("plant")
          .error(
              "the logs have no likelihood from any start; from the guess, "
                  + Objects.requireNonNullElse(search.failure(), "the search fails"),
              "Keep the equations defined and bounded, as with sqrt(max(x, 0)), and check that rates are for each second");
    return new Fit(equations, logs, likelihood, search, optima);
  }

  private void requireEnough(List<FitLog> logs) {
    long readings = logs.stream().mapToLong(log -> log.readingsFrom(0)).sum();
    if (readings <= equations.unknowns.size())
      throw new InputException(
          logs.isEmpty() ? "logs" : logs.get(0).name(),
          Numbers.count(readings, "reading")
              + " cannot determine "
              + Numbers.count(equations.unknowns.size(), "constant"),
          "Give a longer log");
  }
}
