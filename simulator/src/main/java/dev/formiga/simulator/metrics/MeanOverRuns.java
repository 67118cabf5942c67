package dev.formiga.simulator.metrics;

import dev.formiga.simulator.result.Figure;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.function.ToDoubleFunction;

/** A figure that is the mean of one value from each run. */
final class MeanOverRuns implements FigureMetric {
  private final String name;
  private final String meaning;
  private final ToDoubleFunction<RunTotals> value;
  private final DoublePredicate shown;
  private final RunningStats values = new RunningStats();

  MeanOverRuns(String name, String meaning, ToDoubleFunction<RunTotals> value) {
    this(name, meaning, value, mean -> true);
  }

  /** Makes a figure that is shown only if its mean passes a test. */
  MeanOverRuns(
      String name, String meaning, ToDoubleFunction<RunTotals> value, DoublePredicate shown) {
    this.name = name;
    this.meaning = meaning;
    this.value = value;
    this.shown = shown;
  }

  @Override
  public String name() {
    return name;
  }

  double valueOf(RunTotals run) {
    return value.applyAsDouble(run);
  }

  @Override
  public void add(RunTotals run) {
    values.add(valueOf(run));
  }

  @Override
  public Optional<Figure> figure(ModelPrediction prediction) {
    return shown.test(values.mean())
        ? Optional.of(prediction.figure(name, meaning, values.mean(), values.stderr()))
        : Optional.empty();
  }

  @Override
  public double samples() {
    return (double) values.count();
  }
}
