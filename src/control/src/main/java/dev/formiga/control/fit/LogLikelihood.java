package dev.formiga.control.fit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The likelihood of some logs as a function of the unknown constants. Threads may share it. */
final class LogLikelihood {
  final SearchSpace space;
  private final List<FitLog> logs;
  private final List<FitModel> models = new ArrayList<>();

  /** How many steps of each log count. */
  private final int[] steps;

  LogLikelihood(FitEquations equations, List<FitLog> logs) {
    space = new SearchSpace(equations.unknowns);
    this.logs = logs;
    Map<List<String>, FitModel> compiled = new HashMap<>();
    for (FitLog log : logs)
      models.add(
          compiled.computeIfAbsent(
              log.signalForms, forms -> new FitModel(equations, log.scope, log.signalNames)));
    steps = logs.stream().mapToInt(FitLog::steps).toArray();
  }

  /** The number of readings that it could sum over at most. */
  double size() {
    double size = 0;
    for (int i = 0; i < steps.length; i++) size += (double) steps[i] * logs.get(i).readings.length;
    return size;
  }

  /** For each log, substeps that the next pass will choose. */
  List<Substeps> substeps(double error, double budget) {
    List<Substeps> substeps = new ArrayList<>();
    for (int count : steps) substeps.add(new Substeps(count, error, budget));
    return substeps;
  }

  /** Filters every log at a point of the search space. */
  Score at(double[] point, List<Substeps> substeps) {
    Score score = new Score(point);
    filter(score, substeps, score);
    return score;
  }

  /** The gradient's term for each step that has a reading, through all the logs in order. */
  List<double[]> gradientsOfSteps(double[] point, List<Substeps> substeps) {
    Score score = new Score(point);
    StepGradients gradients = new StepGradients(score, space.slopes(point));
    filter(score, substeps, gradients);
    return gradients.steps;
  }

  /** Fills in a score, through a listener that passes each prediction on to it. */
  private void filter(Score score, List<Substeps> substeps, GaussianFilter.Listener listener) {
    double[] constants = space.values(score.point);
    Map<FitModel, GaussianFilter> filters = new HashMap<>();
    for (int i = 0; i < steps.length && score.isDefined(); i++) {
      String failure =
          filters
              .computeIfAbsent(models.get(i), GaussianFilter::new)
              .run(logs.get(i), constants, steps[i], steps[i], substeps.get(i), listener);
      if (failure != null) score.failure = failure + " of " + logs.get(i).name();
    }
    score.finish(space.slopes(score.point));
  }

  /** The compiled model of a log, by its position. */
  FitModel model(int log) {
    return models.get(log);
  }
}
