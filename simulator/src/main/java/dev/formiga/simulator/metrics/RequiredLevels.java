package dev.formiga.simulator.metrics;

import dev.formiga.control.expr.Boundary;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Simulation;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.simulator.context.Timeline;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.result.Series;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Gives a series the limits that the requirements and the forbidden sets put on its quantity. */
final class RequiredLevels {
  private static final List<String> FIGURES_OF_A_TOTAL = List.of("_mean", "_peak", "_last");

  private final TrialContext context;
  private final Measurements measurements;
  private final Timeline timeline;

  RequiredLevels(TrialContext context, Measurements measurements) {
    this.context = context;
    this.measurements = measurements;
    timeline = context.timeline;
  }

  /** The series of a state variable, with its limits. */
  Series ofState(Series series) {
    Map<String, double[]> levels = new LinkedHashMap<>(series.levels());
    for (Simulation.Never rule : measurements.conditions)
      add(levels, rule.name(), rule.condition(), series.name());
    for (ForbiddenSet set : measurements.forbidden) {
      if (set.condition != null && set.trigger == ForbiddenSet.Trigger.STATE)
        add(levels, set.name, set.condition, series.name());
    }
    return series.withLevels(levels);
  }

  /** The series of the fleet's total of an output, with its limits. */
  Series ofTotal(Series series) {
    Map<String, double[]> levels = new LinkedHashMap<>(series.levels());
    Simulation simulation = context.fleet.simulation();
    for (Simulation.FleetNever rule : simulation.fleetConditions()) {
      Expression condition = rule.bind(measurements.channels.totals(), context.fleet.plant());
      add(levels, rule.name(), condition, series.name());
    }
    for (Simulation.Requirement rule : simulation.requirements()) {
      if (rule instanceof Simulation.Limit limit
          && FIGURES_OF_A_TOTAL.stream().anyMatch(end -> rule.name().equals(series.name() + end))) {
        if (Double.isFinite(limit.min())) levels.put(rule.name() + " min", constant(limit.min()));
        if (Double.isFinite(limit.max())) levels.put(rule.name() + " max", constant(limit.max()));
      }
    }
    return series.withLevels(levels);
  }

  private void add(
      Map<String, double[]> levels, String name, Expression condition, String variable) {
    for (Boundary boundary : Boundary.allOf(condition, variable)) {
      String key = name + " limit";
      for (int n = 2; levels.containsKey(key); n++) key = name + " limit " + n;
      levels.put(
          key,
          IntStream.rangeClosed(0, timeline.steps).mapToDouble(t -> at(boundary, t)).toArray());
    }
  }

  /** A signal need not cover a step at which no condition reads it. The line then has a gap. */
  private double at(Boundary boundary, int step) {
    try {
      return boundary.at(timeline.arrivalTick(step));
    } catch (InputException notCovered) {
      return Double.NaN;
    }
  }

  private double[] constant(double value) {
    return Vectors.filled(timeline.steps + 1, value);
  }
}
