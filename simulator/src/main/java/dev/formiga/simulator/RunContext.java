package dev.formiga.simulator;

import dev.formiga.control.dynamics.Noise;

/**
 * What one run is given.
 *
 * @param run its number, from 0
 */
record RunContext(TrialContext world, Workspace.Pool benches, SnapshotRecorder album, int run) {
  Noise noise(TrialContext.Use use, int index) {
    return world.noise(run, use, index);
  }
}
