package dev.formiga.simulator.run;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.context.TrialStreams;
import dev.formiga.simulator.metrics.Measurements;
import dev.formiga.simulator.metrics.SnapshotRecorder;

/**
 * What one run is given.
 *
 * @param number which run it is, from 0
 */
public record RunContext(
    TrialContext context,
    Measurements measurements,
    Workspace.Pool workspaces,
    SnapshotRecorder snapshots,
    int number) {
  /** Returns one of this run's random streams. */
  public Noise noise(TrialStreams.Use use, int index) {
    return context.streams.noise(number, use, index);
  }
}
