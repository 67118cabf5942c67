package dev.formiga.simulator;

import dev.formiga.runtime.Schedule;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.metrics.FigureAggregator;
import dev.formiga.simulator.metrics.Measurements;
import dev.formiga.simulator.metrics.ModelPrediction;
import dev.formiga.simulator.metrics.PathRecorder;
import dev.formiga.simulator.metrics.PredictionGaps;
import dev.formiga.simulator.metrics.RequirementChecker;
import dev.formiga.simulator.metrics.RunTotals;
import dev.formiga.simulator.metrics.SeriesBuilder;
import dev.formiga.simulator.metrics.StepStats;
import dev.formiga.simulator.metrics.TrialNotes;
import dev.formiga.simulator.result.AgentPaths;
import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.SamplePaths;
import dev.formiga.simulator.result.Setup;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a trial's runs did, before it is judged. */
public final class Recording {
  final List<ClassRecording> classes = new ArrayList<>();

  private final List<TrialContext> contexts;
  private final List<Measurements> measurements;

  /** The context of the first class, which records what concerns the whole fleet. */
  private final TrialContext context;

  private final double designedCost;
  private final Setup setup;
  private final FigureAggregator figures;
  private final RequirementChecker checker;

  private final Worlds worlds;
  final SimulatedPlanner planner;

  Recording(Worlds worlds, Setup setup, double designedCost, SimulatedPlanner planner) {
    this.planner = planner;
    this.worlds = worlds;
    contexts = worlds.first().contexts();
    measurements = worlds.first().measurements();
    this.setup = setup;
    context = contexts.get(0);
    this.designedCost = runsAsDesigned() ? designedCost : Double.NaN;
    for (int c = 0; c < contexts.size(); c++) classes.add(new ClassRecording(worlds, c, setup));
    figures = new FigureAggregator(context, measurements.get(0));
    checker = new RequirementChecker(contexts, measurements);
  }

  /** Whether the runs are charged for what the design's cost covers, and for nothing else. */
  private boolean runsAsDesigned() {
    Schedule schedule = context.fleet.schedule();
    // An objective that repeats is designed for the long run, but a trial charges its first cycle.
    boolean isOfLongRun =
        context.fleet.objective().isPresent() && !schedule.ends() && !schedule.isEndless();
    boolean coversHorizon = schedule.isEndless() || setup.steps() >= schedule.horizon();
    // A design knows that robots block each other only if it was rehearsed.
    boolean blocksAsDesigned = context.fleet.robotsBlock() == context.fleet.isRehearsed();
    return coversHorizon
        && blocksAsDesigned
        && !isOfLongRun
        && !worlds.change()
        && !context.objective.hasLiveReference;
  }

  /** Takes in each class's statistics of a step. */
  void add(int t, StepStats[] stats) {
    for (int c = 0; c < stats.length; c++) classes.get(c).add(t, stats[c]);
  }

  /** Takes in each class's totals of a run. */
  void add(List<RunTotals> totals) {
    checker.add(totals);
    figures.add(RunTotals.merge(totals));
  }

  /** Each class's paths, if the trial {@linkplain Trial#withPaths recorded} them. */
  public List<AgentPaths> paths() {
    return classes.stream()
        .flatMap(each -> Stream.ofNullable(each.snapshots.pathRecorder()))
        .map(PathRecorder::paths)
        .toList();
  }

  /** The verdicts and figures, with all that a report or a trace shows. */
  public Outcome outcome() {
    return outcome(predictions(), true);
  }

  /** The verdicts and figures alone, which may be much quicker. */
  public Outcome brief() {
    boolean known = !Double.isNaN(designedCost) && context.fleet.objective().isEmpty();
    return outcome(
        known ? List.of(new ModelPrediction(context, measurements.get(0).channels)) : predictions(),
        false);
  }

  private List<ModelPrediction> predictions() {
    if (worlds.change())
      return IntStream.range(0, contexts.size())
          .mapToObj(c -> new ModelPrediction(contexts.get(c), measurements.get(c).channels))
          .toList();
    return ModelPrediction.of(
        contexts, measurements, classes.stream().map(each -> each.snapshots).toList());
  }

  private Outcome outcome(List<ModelPrediction> predictions, boolean whole) {
    ModelPrediction prediction = predictions.get(0);
    if (!Double.isNaN(designedCost)) prediction.setCost(designedCost);
    List<Figure> found = figures.list(prediction);
    List<String> notes = new ArrayList<>(TrialNotes.notes(contexts, setup, found, figures));
    notes.addAll(measurements.get(0).concerns.notes());
    notes.addAll(checker.notes());
    notes.addAll(worlds.notes());
    notes.addAll(planner.notes());
    notes.addAll(PredictionGaps.notes(contexts, found, figures));
    ClassRecording first = classes.get(0);
    boolean byClass = whole && context.fleet.isMixed();
    boolean alone = whole && !byClass;
    Map<String, Outcome> parts = new LinkedHashMap<>();
    for (int c = 0; byClass && c < classes.size(); c++)
      parts.put(contexts.get(c).className(), classes.get(c).outcome(predictions.get(c)));
    return new Outcome(
        context.fleet,
        context.controller.given,
        setup,
        checker.verdicts(found, figures),
        checker.breaches(),
        found,
        alone
            ? first.series(prediction, SeriesBuilder::series)
            : byClass ? first.series(prediction, SeriesBuilder::ofFleet) : List.of(),
        alone ? first.distributions(prediction) : List.of(),
        alone ? first.snapshots.paths() : SamplePaths.NONE,
        Stream.concat(
                TrialNotes.faultIntervals(context.faults, setup.steps()).stream(),
                worlds.intervals(setup.steps()).stream())
            .toList(),
        List.copyOf(notes),
        Collections.unmodifiableMap(parts));
  }
}
