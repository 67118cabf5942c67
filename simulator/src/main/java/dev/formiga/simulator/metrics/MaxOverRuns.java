package dev.formiga.simulator.metrics;

import dev.formiga.simulator.result.Figure;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/**
 * A figure that is the greatest of one value from each run. Its standard error is the spread of
 * those values, which is about how much the greatest varies from one trial to the next.
 */
final class MaxOverRuns implements FigureMetric {
  private final String name;
  private final String meaning;
  private final ToDoubleFunction<RunTotals> value;
  private final RunningStats values = new RunningStats();
  private double greatest = Double.NEGATIVE_INFINITY;

  MaxOverRuns(String name, String meaning, ToDoubleFunction<RunTotals> value) {
    this.name = name;
    this.meaning = meaning;
    this.value = value;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public void add(RunTotals run) {
    double ofRun = value.applyAsDouble(run);
    values.add(ofRun);
    greatest = Math.max(greatest, ofRun);
  }

  @Override
  public Optional<Figure> figure(ModelPrediction prediction) {
    return Optional.of(prediction.figure(name, meaning, greatest, Math.sqrt(values.variance())));
  }

  @Override
  public double samples() {
    return (double) values.count();
  }
}
