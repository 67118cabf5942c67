package dev.formiga.simulator;

import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.metrics.FigureAggregator;
import dev.formiga.simulator.metrics.Measurements;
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
  private final Measurements measurements;
  private final double designedCost;
  private final Setup setup;
  private final StepStats[] stepStats;
  private final FigureAggregator figures;
  private final RequirementChecker checker;

  Recording(TrialContext context, Measurements measurements, Setup setup, double designedCost) {
    this.context = context;
    this.measurements = measurements;
    this.setup = setup;
    // The cost of such a design is that of its long run, and a trial charges its first steps.
    boolean isOfLongRun =
        context.scenario.objective().isPresent()
            && !context.scenario.schedule().ends()
            && !context.scenario.schedule().isEndless();
    boolean whole =
        context.scenario.schedule().isEndless()
            || setup.steps() >= context.scenario.schedule().horizon();
    this.designedCost =
        whole && !context.objective.hasLiveReference && !isOfLongRun ? designedCost : Double.NaN;
    snapshots =
        new SnapshotRecorder(
            context.plant.states, context.size.plants, setup.runs(), setup.steps());
    stepStats = new StepStats[setup.steps() + 1];
    figures = new FigureAggregator(context, measurements);
    checker = new RequirementChecker(context.scenario.simulation().requirements(), measurements);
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
    return outcome(ModelPrediction.of(context, measurements, snapshots), true);
  }

  /** The verdicts and figures alone, which may be much quicker. */
  public Outcome brief() {
    boolean known = !Double.isNaN(designedCost) && context.scenario.objective().isEmpty();
    return outcome(
        known
            ? new ModelPrediction(context, measurements.channels)
            : ModelPrediction.of(context, measurements, snapshots),
        false);
  }

  private Outcome outcome(ModelPrediction prediction, boolean whole) {
    if (!Double.isNaN(designedCost)) prediction.setCost(designedCost);
    List<Figure> found = figures.list(prediction);
    List<String> notes = new ArrayList<>(TrialNotes.notes(context, found, figures));
    notes.addAll(checker.notes());
    notes.addAll(PredictionGaps.notes(context, found, figures));
    return new Outcome(
        context.scenario,
        context.controller.given,
        setup,
        checker.verdicts(found, figures),
        checker.breaches(),
        found,
        whole
            ? new SeriesBuilder(context, measurements.channels, setup.runs(), stepStats, prediction)
                .series()
            : List.of(),
        whole
            ? new SnapshotHistograms(context, setup.runs(), snapshots, prediction).distributions()
            : List.of(),
        whole ? snapshots.paths() : SamplePaths.NONE,
        TrialNotes.faultIntervals(context.faults, setup.steps()),
        List.copyOf(notes));
  }
}
