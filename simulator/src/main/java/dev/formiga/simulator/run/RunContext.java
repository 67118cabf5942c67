package dev.formiga.simulator.run;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.metrics.SnapshotRecorder;

/**
 * What one run is given.
 *
 * @param number which run it is, from 0
 */
public record RunContext(
    TrialContext context, Workspace.Pool workspaces, SnapshotRecorder snapshots, int number) {
  public Noise noise(TrialContext.Use use, int index) {
    return context.noise(number, use, index);
  }
}
