package dev.formiga.simulator;

import dev.formiga.runtime.Controller;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.metrics.FigureAggregator;
import dev.formiga.simulator.metrics.ModelPrediction;
import dev.formiga.simulator.metrics.PredictionGaps;
import dev.formiga.simulator.metrics.RequirementChecker;
import dev.formiga.simulator.metrics.RunTotals;
import dev.formiga.simulator.metrics.SeriesBuilder;
import dev.formiga.simulator.metrics.SnapshotHistograms;
import dev.formiga.simulator.metrics.SnapshotRecorder;
import dev.formiga.simulator.metrics.StepStats;
import dev.formiga.simulator.metrics.TrialNotes;
import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.SamplePaths;
import dev.formiga.simulator.result.Setup;
import java.util.ArrayList;
import java.util.List;

/** What a trial's runs did, before it is judged. */
public final class Recording {
  final SnapshotRecorder snapshots;
  private final TrialContext context;
  private final Controller controller;
  private final double designedCost;
  private final String engine;
  private final StepStats[] stepStats;
  private final FigureAggregator figures;
  private final RequirementChecker checker;

  Recording(TrialContext context, Controller controller, double designedCost, String engine) {
    this.context = context;
    this.controller = controller;
    this.engine = engine;
    boolean whole =
        context.scenario.schedule().isEndless()
            || context.steps >= context.scenario.schedule().horizon();
    this.designedCost = whole && !context.hasLiveReference() ? designedCost : Double.NaN;
    snapshots = new SnapshotRecorder(context);
    stepStats = new StepStats[context.steps + 1];
    figures = new FigureAggregator(context);
    checker = new RequirementChecker(context);
  }

  void add(int t, StepStats stats) {
    if (stepStats[t] == null) stepStats[t] = stats;
    else stepStats[t].merge(stats);
  }

  void add(RunTotals totals) {
    figures.add(totals);
    checker.add(totals);
  }

  /** The verdicts and figures, with all that a report or a trace shows. */
  public Outcome outcome() {
    return outcome(ModelPrediction.of(context, snapshots), true);
  }

  /** The verdicts and figures alone, which may be much quicker. */
  public Outcome brief() {
    boolean known = !Double.isNaN(designedCost) && context.scenario.objective().isEmpty();
    return outcome(
        known ? new ModelPrediction(context) : ModelPrediction.of(context, snapshots), false);
  }

  private Outcome outcome(ModelPrediction prediction, boolean whole) {
    List<Figure> found = figures.list(prediction, designedCost);
    List<String> notes = new ArrayList<>(TrialNotes.notes(context, controller, figures));
    notes.addAll(checker.notes());
    notes.addAll(PredictionGaps.notes(context, found, figures.idle.mean() > 0));
    return new Outcome(
        context.scenario,
        controller,
        new Setup(
            engine,
            context.plan.onModel(),
            context.agents,
            context.runs,
            context.steps,
            context.plan.seed()),
        checker.verdicts(found),
        checker.breaches(),
        found,
        whole ? new SeriesBuilder(context, stepStats, prediction).series() : List.of(),
        whole ? new SnapshotHistograms(context, snapshots, prediction).spreads() : List.of(),
        whole ? snapshots.paths() : SamplePaths.NONE,
        TrialNotes.faultIntervals(context),
        List.copyOf(notes));
  }
}
