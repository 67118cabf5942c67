package dev.formiga.simulator;

import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.metrics.Measurements;
import dev.formiga.simulator.metrics.ModelPrediction;
import dev.formiga.simulator.metrics.SeriesBuilder;
import dev.formiga.simulator.metrics.SnapshotHistograms;
import dev.formiga.simulator.metrics.SnapshotRecorder;
import dev.formiga.simulator.metrics.StepStats;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.Setup;
import dev.formiga.simulator.result.StateDistribution;
import java.util.List;

/** What one class did in a trial's runs. */
final class ClassRecording {
  final TrialContext context;
  final Measurements measurements;
  final SnapshotRecorder snapshots;
  private final Setup setup;
  private final StepStats[] stepStats;

  /** Takes the setup of the whole fleet. */
  ClassRecording(TrialContext context, Measurements measurements, Setup setup) {
    this.context = context;
    this.measurements = measurements;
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

  SeriesBuilder series(ModelPrediction prediction) {
    return new SeriesBuilder(context, measurements.channels, setup.runs(), stepStats, prediction);
  }

  List<StateDistribution> distributions(ModelPrediction prediction) {
    return new SnapshotHistograms(context, setup.runs(), snapshots, prediction).distributions();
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
        series(prediction).ofClass(),
        distributions(prediction),
        snapshots.paths(),
        List.of(),
        List.of());
  }
}
