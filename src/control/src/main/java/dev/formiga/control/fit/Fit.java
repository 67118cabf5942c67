package dev.formiga.control.fit;

import dev.formiga.control.expr.UnknownConstant;
import dev.formiga.control.fit.GlobalSearch.Optimum;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.scenario.Scenario;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/** The constants under which some logs are likeliest, and how far they can be trusted. */
public final class Fit {
  /** Another optimum differs in a constant that lies so many standard errors away. */
  private static final double DIFFERENT = 3;

  private final FitEquations equations;
  private final SearchSpace space;
  private final Score optimum;
  private final Uncertainty uncertainty;
  private final List<FittedConstant> constants = new ArrayList<>();
  private final List<Prediction> predictions = new ArrayList<>();
  private final List<String> warnings;

  /** Takes the optima that a search found, best first. */
  Fit(
      FitEquations equations,
      List<FitLog> logs,
      LogLikelihood likelihood,
      GlobalSearch search,
      List<Optimum> optima) {
    this.equations = equations;
    space = likelihood.space;
    optimum = optima.get(0).score();
    double[] values = space.values(optimum.point);
    for (FitLog log : logs)
      predictions.add(
          new Prediction(likelihood.model(predictions.size()), log, values, log.steps()));
    // The likelihood takes the outcomes of random variables for normal noise, which they are not.
    boolean hasWrongNoises =
        !equations.step.random().isEmpty()
            || IntStream.range(0, equations.sensors.size())
                .anyMatch(s -> residuals(s).contradictNoises());
    uncertainty = new Uncertainty(likelihood, optima.get(0), hasWrongNoises);
    for (int k = 0; k < space.dimension(); k++) constants.add(constant(k));
    FitWarnings sentences = new FitWarnings(constants);
    sentences.addLogs(logs);
    sentences.addConstants(space, optimum, uncertainty);
    for (Optimum found : optima) {
      double gap = optimum.logLikelihood - found.score().logLikelihood;
      Map<String, Double> differing = differences(found.score());
      if (gap > GlobalSearch.NEAR_BEST || differing.isEmpty()) continue;
      sentences.addSecondOptimum(differing, gap);
      break;
    }
    sentences.addSearch(optima.get(0), search.startsReaching(optimum), search.starts());
    for (int s = 0; s < equations.sensors.size(); s++)
      sentences.addResiduals(predictions, s, residuals(s));
    warnings = sentences.sentences();
  }

  /** The interval is symmetric in the coordinate, so that of a positive constant is positive. */
  private FittedConstant constant(int k) {
    UnknownConstant unknown = equations.unknowns.get(k);
    double at = optimum.point[k];
    double stderr = uncertainty.stderr(k);
    double value = space.stated(k, at);
    if (Double.isNaN(stderr))
      return new FittedConstant(
          unknown.name(), value, OptionalDouble.empty(), unknown.min(), unknown.max());
    double error = stderr * space.slopes(optimum.point)[k];
    double reach = uncertainty.reach(k);
    boolean inLogs = space.isLogarithmic(k);
    return new FittedConstant(
        unknown.name(),
        value,
        OptionalDouble.of(error),
        Math.max(unknown.min(), inLogs ? Math.exp(at - reach * stderr) : value - reach * error),
        Math.min(unknown.max(), inLogs ? Math.exp(at + reach * stderr) : value + reach * error));
  }

  /** The constants that are clearly different at another optimum, with their values there. */
  private Map<String, Double> differences(Score other) {
    Map<String, Double> differing = new LinkedHashMap<>();
    for (int k = 0; k < space.dimension(); k++) {
      // A constant at its limit has no standard error, so the information about it alone serves.
      double stderr =
          space.isAtLimit(optimum.point, k) && !uncertainty.isConfounded(k)
              ? 1 / Math.sqrt(optimum.information[k][k])
              : uncertainty.stderr(k);
      if (Math.abs(other.point[k] - optimum.point[k]) > DIFFERENT * stderr)
        differing.put(constants.get(k).name(), space.stated(k, other.point[k]));
    }
    return differing;
  }

  /** What was found for each unknown constant, in the scenario's order. */
  public List<FittedConstant> constants() {
    return List.copyOf(constants);
  }

  /** The fitted values by name. */
  public Map<String, Double> values() {
    Map<String, Double> values = new LinkedHashMap<>();
    constants.forEach(constant -> values.put(constant.name(), constant.value()));
    return values;
  }

  /** The log-likelihood of all the logs under the fitted values. */
  public double logLikelihood() {
    return optimum.logLikelihood;
  }

  /** What was fitted to what, as in "3 constants to 200 readings in 1 log: log-likelihood 81.2". */
  public String summary() {
    long readings = predictions.stream().mapToLong(each -> each.log().readingsFrom(0)).sum();
    return Numbers.count(constants.size(), "constant")
        + " to "
        + Numbers.count(readings, "reading")
        + " in "
        + Numbers.count(predictions.size(), "log")
        + String.format(Locale.ROOT, ": log-likelihood %.3f", logLikelihood());
  }

  /** What makes the fit doubtful, as a sentence or two for each doubt. */
  public List<String> warnings() {
    return warnings;
  }

  /** The scenario with the fitted values, as {@link Scenario#withConstants} gives it. */
  public Scenario scenario() {
    return equations.scenario.withConstants(values());
  }

  /** For each fitted log, the prediction of every reading from all those before it. */
  public List<Prediction> predictions() {
    return List.copyOf(predictions);
  }

  /** The standardised errors of those predictions, for the sensor at a position. */
  public Residuals residuals(int sensor) {
    return new Residuals(predictions, sensor);
  }

  /**
   * Runs the fitted model with no noise on a log's actions and signals.
   *
   * @param warmUp the number of steps whose readings are filtered to find the state first
   */
  public Prediction freeRun(FitLog log, int warmUp) {
    log.requireReadingsAfter(warmUp);
    return new Prediction(
        new FitModel(equations, log.scope, log.signalNames),
        log,
        space.values(optimum.point),
        warmUp);
  }
}
