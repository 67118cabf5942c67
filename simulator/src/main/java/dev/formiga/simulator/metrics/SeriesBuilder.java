package dev.formiga.simulator.metrics;

import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.objective.ObjectiveFigure;
import dev.formiga.control.solve.TargetTrajectory;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.result.Series;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the statistics of each step into series. */
public final class SeriesBuilder {
  private static final double DEVIATIONS = 2;

  private final TrialContext context;
  private final Channels channels;
  private final RequiredLevels required;
  private final int runs;
  private final StepStats[] stepStats;
  private final ModelPrediction prediction;

  public SeriesBuilder(
      TrialContext context,
      Measurements measurements,
      int runs,
      StepStats[] stepStats,
      ModelPrediction prediction) {
    this.context = context;
    channels = measurements.channels;
    required = new RequiredLevels(context, measurements);
    this.runs = runs;
    this.stepStats = stepStats;
    this.prediction = prediction;
  }

  /** The name of the series of a term that is about an output. */
  public static String nameOfTerm(Objective objective, int term) {
    return objective.steered().orElse(-1) == term ? "output" : objective.label(term);
  }

  /** The series of a fleet that has one class. */
  public List<Series> series() {
    return Stream.of(outputs(), statesAndActions(), feedback(), idle(), SignalSeries.of(context))
        .flatMap(List::stream)
        .toList();
  }

  /** The series of a whole mixed fleet, which its first class has gathered. */
  public List<Series> ofFleet() {
    return Stream.of(outputs(), feedback(), SignalSeries.of(context))
        .flatMap(List::stream)
        .toList();
  }

  /** The series of one class in a mixed fleet. Its totals are its own part of the fleet's. */
  public List<Series> ofClass() {
    List<Series> parts =
        context.scenario.outputs().stream()
            .map(
                output ->
                    ofRuns(Series.Kind.TOTAL, output.name(), channels.ofPart(output.name()), null))
            .toList();
    return Stream.of(parts, statesAndActions(), idle()).flatMap(List::stream).toList();
  }

  private List<Series> outputs() {
    List<Series> all = new ArrayList<>();
    for (int k = 0; k < context.objective.terms.size(); k++) ofTerm(k).ifPresent(all::add);
    for (String name : channels.totals())
      all.add(
          required.ofTotal(
              ofRuns(Series.Kind.TOTAL, name, channels.ofTotal(name), null)
                  .withLevels(levelsOfTotal(name))));
    return all;
  }

  /** The references and limits of all the terms on a named output, as totals. */
  private Map<String, double[]> levelsOfTotal(String name) {
    Map<String, double[]> levels = new LinkedHashMap<>();
    for (int k = 0; k < context.objective.terms.size(); k++) {
      BoundTerm term = context.objective.terms.get(k);
      if (term.term()
          .output()
          .flatMap(output -> output.among(context.fleet.outputs()))
          .filter(output -> output.name().equals(name))
          .isEmpty()) continue;
      String label = context.fleet.objective().orElseThrow().label(k);
      levels(term, context.size.fleetPlants / term.output().orElseThrow().scale())
          .forEach(
              (key, values) ->
                  levels.put(levels.containsKey(key) ? label + " " + key : key, values));
    }
    return levels;
  }

  /** A term's reference or limits at each step of the run, times a factor. */
  private Map<String, double[]> levels(BoundTerm term, double factor) {
    int firstStep = term.output().orElseThrow().firstStep();
    Map<String, double[]> levels = new LinkedHashMap<>();
    term.levels()
        .forEach(
            (key, level) ->
                levels.put(
                    key,
                    bySteps(
                        t ->
                            t < firstStep || t - firstStep == context.timeline.steps
                                ? Double.NaN
                                : factor * level[context.timeline.move(t - firstStep)])));
    return levels;
  }

  private List<Series> statesAndActions() {
    List<Series> all = new ArrayList<>();
    double[][] targets = targets();
    for (int v = 0; v < channels.states; v++) {
      double[] target = targets == null ? null : targets[v];
      double[] shown = context.targets.concerns(v) ? target : null;
      all.add(
          context.plant.states instanceof NamedSpace
              ? ofRuns(Series.Kind.STATE_SHARE, context.plant.states.name(v), v, shown)
              : required.ofState(ofPlants(v, target, shown)));
    }
    for (int v = 0; v < channels.actions; v++) {
      Space actions = context.plant.actions;
      CircleChannel circle = channels.circle(channels.states + v);
      if (circle != null) {
        all.add(aroundCircle(Series.Kind.ACTION, circle, context.size.agents, null));
        continue;
      }
      all.add(
          actions instanceof NamedSpace
              ? ofRuns(Series.Kind.ACTION_SHARE, actions.name(v), channels.states + v, null)
              : ofRuns(Series.Kind.ACTION, actions.variables().get(v), channels.states + v, null));
    }
    return all;
  }

  private List<Series> feedback() {
    return context.broadcaster.hasFeedback
        ? List.of(ofRuns(Series.Kind.FEEDBACK, "feedback", channels.feedback, null))
        : List.of();
  }

  private List<Series> idle() {
    Series idle = ofRuns(Series.Kind.IDLE, "idle share", channels.idle, null);
    return context.faults.any() || Arrays.stream(idle.mean()).anyMatch(share -> share > 0)
        ? List.of(idle)
        : List.of();
  }

  /** A term's output beside its reference or limit, or else its first figure, if that is drawn. */
  private Optional<Series> ofTerm(int k) {
    BoundTerm term = context.objective.terms.get(k);
    Objective objective = context.fleet.objective().orElseThrow();
    String label = objective.label(k);
    if (term.output().isEmpty()) {
      return term.term().figures().stream()
          .findFirst()
          .flatMap(ObjectiveFigure::series)
          .map(title -> objective.terms().size() == 1 ? title : label + " " + title)
          .map(title -> ofRuns(Series.Kind.DISTANCE, title, channels.ofTerm(k), null));
    }
    Map<String, double[]> levels = levels(term, 1);
    double[] target = List.copyOf(levels.values()).get(levels.size() - 1);
    String name = nameOfTerm(objective, k);
    return Optional.of(
        ofRuns(Series.Kind.OUTPUT, name, channels.ofTerm(k), target).withLevels(levels));
  }

  /** The ideal's value of each state channel, as [channel][step]. */
  private double @Nullable [][] targets() {
    if (!context.targets.exists()) return null;
    double[][] targets = new double[channels.states][stepStats.length];
    for (int t = 0; t < stepStats.length; t++) {
      TargetTrajectory.StepTarget ideal = context.targets.at(t);
      for (int v = 0; v < targets.length; v++) {
        targets[v][t] =
            ideal == null
                ? Double.NaN
                : context.plant.states instanceof NamedSpace
                    ? ideal.probabilities()[v]
                    : ideal.mean()[v];
      }
    }
    return targets;
  }

  /** The series of a state variable, which was recorded as its distance from the target. */
  private Series ofPlants(int v, double @Nullable [] target, double @Nullable [] shown) {
    CircleChannel circle = channels.circle(v);
    if (circle != null) return aroundCircle(Series.Kind.STATE, circle, context.size.plants, shown);
    IntToDoubleFunction centre = t -> target == null || t == 0 ? 0 : target[t];
    Axis axis = context.plant.states.axis(v);
    boolean twoValued = axis != null && axis.size() == 2 && !axis.isRange();
    boolean several = context.size.plants > 1 || runs > 1;
    return new Series(
        Series.Kind.STATE,
        context.plant.states.variables().get(v),
        bySteps(t -> centre.applyAsDouble(t) + stepStats[t].mean(v)),
        several && !twoValued ? band(context.size.plants > 1 ? "agents" : "runs", v, centre) : null,
        shown,
        prediction.means(v));
  }

  /** The series of a periodic variable, of which a run has {@code count} values at each step. */
  private Series aroundCircle(
      Series.Kind kind, CircleChannel channel, long count, double @Nullable [] target) {
    double[] mean = bySteps(t -> channel.mean(stepStats[t]));
    Series.Band band =
        new Series.Band(
            "±2 std over " + (count > 1 ? "agents" : "runs"),
            bySteps(t -> mean[t] - channel.reach(stepStats[t], DEVIATIONS)),
            bySteps(t -> mean[t] + channel.reach(stepStats[t], DEVIATIONS)));
    return new Series(
        kind,
        channel.circle().name(),
        mean,
        count > 1 || runs > 1 ? band : null,
        target,
        prediction.means(channel.own()),
        channel.circle(),
        Map.of());
  }

  private Series ofRuns(Series.Kind kind, String name, int channel, double @Nullable [] target) {
    return new Series(
        kind,
        name,
        bySteps(t -> stepStats[t].mean(channel)),
        runs > 1 ? band("runs", channel, t -> 0) : null,
        target,
        prediction.means(channel));
  }

  private Series.Band band(String over, int channel, IntToDoubleFunction centre) {
    return new Series.Band(
        "±2 std over " + over,
        bySteps(t -> centre.applyAsDouble(t) + stepStats[t].clampedBand(channel, -DEVIATIONS)),
        bySteps(t -> centre.applyAsDouble(t) + stepStats[t].clampedBand(channel, DEVIATIONS)),
        bySteps(t -> centre.applyAsDouble(t) + stepStats[t].least(channel)),
        bySteps(t -> centre.applyAsDouble(t) + stepStats[t].greatest(channel)));
  }

  private double[] bySteps(IntToDoubleFunction value) {
    return IntStream.range(0, stepStats.length).mapToDouble(value).toArray();
  }
}
