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

  LogLikelihood(FitEquations equations, List<FitLog> logs) {
    space = new SearchSpace(equations.unknowns);
    this.logs = logs;
    Map<List<String>, FitModel> compiled = new HashMap<>();
    for (FitLog log : logs)
      models.add(
          compiled.computeIfAbsent(
              log.signalForms, forms -> new FitModel(equations, log.scope, log.signalNames)));
  }

  /** The number of readings that the logs would have if none were missing. */
  double size() {
    return logs.stream().mapToDouble(log -> (double) log.steps() * log.readings.length).sum();
  }

  /** For each log, substeps that the next pass will choose. */
  List<Substeps> substeps(double error, double budget) {
    return logs.stream().map(log -> new Substeps(log.steps(), error, budget)).toList();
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
    for (int i = 0; i < logs.size() && score.isDefined(); i++) {
      String failure =
          filters
              .computeIfAbsent(models.get(i), GaussianFilter::new)
              .run(logs.get(i), constants, logs.get(i).steps(), substeps.get(i), listener);
      if (failure != null) score.failure = failure + " of " + logs.get(i).name();
    }
    score.finish(space.slopes(score.point));
  }

  /** The compiled model of a log, by its position. */
  FitModel model(int log) {
    return models.get(log);
  }
}
