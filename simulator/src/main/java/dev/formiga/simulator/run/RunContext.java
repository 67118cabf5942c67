package dev.formiga.simulator.run;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.metrics.SnapshotRecorder;

/**
 * What one run is given.
 *
 * @param run its number, from 0
 */
public record RunContext(
    TrialContext world, Workspace.Pool benches, SnapshotRecorder album, int run) {
  public Noise noise(TrialContext.Use use, int index) {
    return world.noise(run, use, index);
  }
}
