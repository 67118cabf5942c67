package dev.formiga.simulator;

import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.metrics.Measurements;
import dev.formiga.simulator.metrics.ModelPrediction;
import dev.formiga.simulator.metrics.SeriesBuilder;
import dev.formiga.simulator.metrics.SnapshotHistograms;
import dev.formiga.simulator.metrics.SnapshotRecorder;
import dev.formiga.simulator.metrics.StepStats;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.Series;
import dev.formiga.simulator.result.Setup;
import dev.formiga.simulator.result.StateDistribution;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What one class did in a trial's runs. */
final class ClassRecording {
  final TrialContext context;
  final Measurements measurements;
  final SnapshotRecorder snapshots;
  private final Worlds worlds;
  private final Setup setup;
  private final StepStats[] stepStats;

  /** Takes the setup of the whole fleet. */
  ClassRecording(Worlds worlds, int agentClass, Setup setup) {
    this.worlds = worlds;
    context = worlds.first().contexts().get(agentClass);
    measurements = worlds.first().measurements().get(agentClass);
    this.setup = setup;
    snapshots =
        new SnapshotRecorder(
            context.plant.states, context.size.plants, setup.runs(), setup.steps());
    stepStats = new StepStats[setup.steps() + 1];
  }

  void add(int t, StepStats stats) {
    if (stepStats[t] == null) stepStats[t] = stats;
    else stepStats[t].merge(stats);
  }

  /** Some of its series. The targets and limits at each step come from the world of that step. */
  List<Series> series(ModelPrediction prediction, Function<SeriesBuilder, List<Series>> which) {
    return joined(
        own ->
            which.apply(new SeriesBuilder(own, measurements, setup.runs(), stepStats, prediction)),
        WorldJoins::series);
  }

  private <T> List<T> joined(Function<TrialContext, List<T>> ofWorld, WorldJoins.Join<T> join) {
    List<T> all = ofWorld.apply(context);
    for (Worlds.World world : worlds.all.subList(1, worlds.all.size()))
      all = join.apply(all, ofWorld.apply(world.contexts().get(context.agentClass)), world.from());
    return all;
  }

  List<StateDistribution> distributions(ModelPrediction prediction) {
    return joined(
        own -> new SnapshotHistograms(own, setup.runs(), snapshots, prediction).distributions(),
        WorldJoins::distributions);
  }

  /** This class's part of a mixed fleet's outcome. Verdicts, figures and notes are the fleet's. */
  Outcome outcome(ModelPrediction prediction) {
    return new Outcome(
        context.scenario,
        context.controller.given.forClass(context.className()),
        new Setup(
            setup.engine(),
            setup.onModel(),
            context.size.agents,
            setup.runs(),
            setup.steps(),
            setup.seed()),
        List.of(),
        List.of(),
        List.of(),
        series(prediction, SeriesBuilder::ofClass),
        distributions(prediction),
        snapshots.paths(),
        List.of(),
        List.of(),
        Map.of());
  }
}
