package dev.formiga.control.solve.linear;

import dev.formiga.control.model.Family;
import dev.formiga.control.model.density.NormalIdeal;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.law.PlannedPath;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/**
 * A law's path, and how far from it an agent may be. A linear plant has no ranges, so a default
 * limit comes from the spread of the runs and from the extent of the path and of the ideal.
 */
public final class LinearLimits {
  /** A limit is at least so many stds at its step, which leaves room for unforeseen noise. */
  private static final double STDS = 20;

  /** It is also at least this share of the extent of the ideal, the path and so many stds. */
  private static final double SHARE_OF_EXTENT = 0.2;

  /** An extent is at least this share of the largest value in it. */
  private static final double LEAST_EXTENT = 1e-3;

  private final Scenario scenario;
  private final LinearStages stages;
  private final Space states;
  private final Map<String, Double> stated;
  private final List<Step> steps = new ArrayList<>();

  /** A point of the path, each variable's std there, and how far its mean may be from the point. */
  @SuppressWarnings("ArrayRecordComponent") // Steps are never compared.
  private record Step(double[] point, double[] stds, double[] offsets) {}

  /** Starts a path with no points. */
  public LinearLimits(Scenario scenario, LinearStages stages) {
    this.scenario = scenario;
    this.stages = stages;
    states = scenario.plant().states();
    stated = scenario.family() instanceof Family.AboutPath own ? own.maxDeviation() : Map.of();
  }

  /** A variable's {@code max_deviation}, if the scenario gives one. */
  public OptionalDouble stated(int variable) {
    Double limit = stated.get(states.variables().get(variable));
    return limit == null ? OptionalDouble.empty() : OptionalDouble.of(limit);
  }

  /** Whether the scenario gives any. */
  public boolean areStated() {
    return !stated.isEmpty();
  }

  /** Adds the path's next point. Each array begins with an entry for each state variable. */
  public void add(double[] point, double[] stds, double[] offsets) {
    steps.add(new Step(point, stds, offsets));
  }

  /** The path through the points so far, of which the last is only where it ends. */
  public PlannedPath path() {
    int n = states.dimension();
    double[] points = new double[steps.size() * n];
    float[] deviations = new float[points.length - n];
    for (int v = 0; v < n; v++) {
      double least = SHARE_OF_EXTENT * extent(v);
      for (int t = 0; t < steps.size(); t++) {
        Step step = steps.get(t);
        points[t * n + v] = step.point[v];
        double limit = stated(v).orElse(step.offsets[v] + Math.max(least, STDS * step.stds[v]));
        if (t + 1 < steps.size())
          deviations[t * n + v] =
              (float) Math.max(Float.MIN_NORMAL, Math.min(limit, Float.MAX_VALUE));
      }
    }
    return new PlannedPath(states, points, deviations);
  }

  /** A variable that is always 0 has no scale, and gets an extent of 1. */
  private double extent(int v) {
    DoubleSummaryStatistics values = new DoubleSummaryStatistics();
    for (Step step : steps) {
      values.accept(step.point[v] - STDS * step.stds[v]);
      values.accept(step.point[v] + STDS * step.stds[v]);
    }
    for (int t = 0; t < (stages.varies() ? scenario.schedule().steps() : 1); t++) {
      NormalIdeal ideal = stages.at(t).state();
      if (ideal == null || Double.isInfinite(ideal.std(v))) continue;
      values.accept(ideal.mean().get(v) - ideal.std(v));
      values.accept(ideal.mean().get(v) + ideal.std(v));
    }
    double size = Math.max(Math.abs(values.getMin()), Math.abs(values.getMax()));
    return size == 0 ? 1 : Math.max(values.getMax() - values.getMin(), LEAST_EXTENT * size);
  }
}
