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
  final SnapshotRecorder album;
  private final TrialContext world;
  private final Controller controller;
  private final double designedCost;
  private final String engine;
  private final StepStats[] tallies;
  private final FigureAggregator figures;
  private final RequirementChecker judge;

  Recording(TrialContext world, Controller controller, double designedCost, String engine) {
    this.world = world;
    this.controller = controller;
    this.engine = engine;
    boolean whole =
        world.scenario.schedule().isEndless() || world.steps >= world.scenario.schedule().horizon();
    this.designedCost = whole && !world.hasLiveReference() ? designedCost : Double.NaN;
    album = new SnapshotRecorder(world);
    tallies = new StepStats[world.steps + 1];
    figures = new FigureAggregator(world);
    judge = new RequirementChecker(world);
  }

  void add(int t, StepStats tally) {
    if (tallies[t] == null) tallies[t] = tally;
    else tallies[t].merge(tally);
  }

  void add(RunTotals score) {
    figures.add(score);
    judge.add(score);
  }

  /** The verdicts and figures, with all that a report or a trace shows. */
  public Outcome outcome() {
    return outcome(ModelPrediction.of(world, album), true);
  }

  /** The verdicts and figures alone, which may be much quicker. */
  public Outcome brief() {
    boolean known = !Double.isNaN(designedCost) && world.scenario.objective().isEmpty();
    return outcome(known ? new ModelPrediction(world) : ModelPrediction.of(world, album), false);
  }

  private Outcome outcome(ModelPrediction forecast, boolean whole) {
    List<Figure> found = figures.list(forecast, designedCost);
    List<String> notes = new ArrayList<>(TrialNotes.notes(world, controller, figures));
    notes.addAll(judge.notes());
    notes.addAll(PredictionGaps.notes(world, found, figures.idle.mean() > 0));
    return new Outcome(
        world.scenario,
        controller,
        new Setup(
            engine, world.plan.onModel(), world.agents, world.runs, world.steps, world.plan.seed()),
        judge.verdicts(found),
        judge.breaches(),
        found,
        whole ? new SeriesBuilder(world, tallies, forecast).series() : List.of(),
        whole ? new SnapshotHistograms(world, album, forecast).spreads() : List.of(),
        whole ? album.paths() : SamplePaths.NONE,
        TrialNotes.episodes(world),
        List.copyOf(notes));
  }
}
