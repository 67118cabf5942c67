package dev.formiga.simulator.metrics;

import dev.formiga.control.model.Reference;
import dev.formiga.control.solve.TargetTrajectory;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.result.Series;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the steps' tallies into series. */
public final class SeriesBuilder {
  private static final double DEVIATIONS = 2;

  private final TrialContext world;
  private final StepStats[] tallies;
  private final ModelPrediction forecast;

  public SeriesBuilder(TrialContext world, StepStats[] tallies, ModelPrediction forecast) {
    this.world = world;
    this.tallies = tallies;
    this.forecast = forecast;
  }

  public static double[] unknown(int length) {
    double[] values = new double[length];
    Arrays.fill(values, Double.NaN);
    return values;
  }

  public List<Series> series() {
    Channels channels = world.channels;
    List<Series> all = new ArrayList<>();
    Reference signal = world.signal;
    if (signal != null)
      all.add(
          ofRuns(
              Series.Kind.OUTPUT,
              "output",
              channels.output,
              bySteps(t -> t == 0 ? Double.NaN : signal.at(t))));
    if (world.density != null)
      all.add(ofRuns(Series.Kind.DISTANCE, "total variation", channels.distance, null));
    double[][] targets = targets();
    for (int v = 0; v < channels.states; v++) {
      double[] target = targets == null ? null : targets[v];
      double[] shown = world.aims.concern(v) ? target : null;
      all.add(
          world.states instanceof NamedSpace
              ? ofRuns(Series.Kind.STATE_SHARE, world.states.name(v), v, shown)
              : ofPlants(v, target, shown));
    }
    for (int v = 0; v < channels.actions; v++) {
      Space actions = world.actions;
      all.add(
          actions instanceof NamedSpace
              ? ofRuns(Series.Kind.ACTION_SHARE, actions.name(v), channels.states + v, null)
              : ofRuns(Series.Kind.ACTION, actions.variables().get(v), channels.states + v, null));
    }
    if (world.hasFeedback())
      all.add(ofRuns(Series.Kind.FEEDBACK, "feedback", channels.feedback, null));
    Series idle = ofRuns(Series.Kind.IDLE, "idle share", channels.idle, null);
    if (world.faults.any() || Arrays.stream(idle.mean()).anyMatch(share -> share > 0))
      all.add(idle);
    return List.copyOf(all);
  }

  /** The ideal's value of each state channel, as [channel][step]. */
  private double @Nullable [][] targets() {
    if (!world.aims.exist()) return null;
    double[][] targets = new double[world.channels.states][tallies.length];
    for (int t = 0; t < tallies.length; t++) {
      TargetTrajectory.StepTarget aim = world.aims.at(t);
      for (int v = 0; v < targets.length; v++) {
        targets[v][t] =
            aim == null
                ? Double.NaN
                : world.states instanceof NamedSpace ? aim.chances()[v] : aim.mean()[v];
      }
    }
    return targets;
  }

  /** A state variable, which was tallied as its distance from the target. */
  private Series ofPlants(int v, double @Nullable [] target, double @Nullable [] shown) {
    IntToDoubleFunction centre = t -> target == null || t == 0 ? 0 : target[t];
    boolean twoValued =
        world.states instanceof ProductSpace grid
            && grid.axes().get(v).size() == 2
            && !grid.axes().get(v).isRange();
    boolean several = world.plants > 1 || world.runs > 1;
    return new Series(
        Series.Kind.STATE,
        world.states.variables().get(v),
        bySteps(t -> centre.applyAsDouble(t) + tallies[t].mean(v)),
        several && !twoValued ? band(world.plants > 1 ? "agents" : "runs", v, centre) : null,
        shown,
        forecast.means(v));
  }

  private Series ofRuns(Series.Kind kind, String name, int channel, double @Nullable [] target) {
    return new Series(
        kind,
        name,
        bySteps(t -> tallies[t].mean(channel)),
        world.runs > 1 ? band("runs", channel, t -> 0) : null,
        target,
        forecast.means(channel));
  }

  private Series.Band band(String over, int channel, IntToDoubleFunction centre) {
    return new Series.Band(
        "±2 std over " + over,
        bySteps(t -> centre.applyAsDouble(t) + tallies[t].clampedBand(channel, -DEVIATIONS)),
        bySteps(t -> centre.applyAsDouble(t) + tallies[t].clampedBand(channel, DEVIATIONS)));
  }

  private double[] bySteps(IntToDoubleFunction value) {
    return IntStream.range(0, tallies.length).mapToDouble(value).toArray();
  }
}
