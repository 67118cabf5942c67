package dev.formiga.simulator.metrics;

import dev.formiga.simulator.result.Figure;
import java.util.Optional;

/** Computes one of a trial's figures from its runs. Every figure comes from one of these. */
interface FigureMetric {
  /** The figure's name in JSON and in {@code simulation.require}. */
  String name();

  /** Takes in a run that has ended. Runs come in order, on one thread. */
  void add(RunTotals run);

  /** Returns the figure over the runs so far, or nothing if it is not worth showing. */
  Optional<Figure> figure(ModelPrediction prediction);

  /** The number of independent values behind the figure's standard error. */
  double samples();
}
