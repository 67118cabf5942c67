package dev.formiga.simulator.run;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.context.TrialStreams;
import dev.formiga.simulator.metrics.Measurements;
import dev.formiga.simulator.metrics.SnapshotRecorder;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * What one class is given for one run.
 *
 * @param number which run it is, from 0
 * @param common the parts that all the classes of this run share, by their type
 */
public record RunContext(
    TrialContext context,
    Measurements measurements,
    Workspace.Pool workspaces,
    SnapshotRecorder snapshots,
    int number,
    Map<Class<?>, Object> common) {
  /**
   * The one part of a type that all the classes of this run share. The first class to ask makes it.
   */
  public <T> T common(Class<T> type, Supplier<T> maker) {
    if (!common.containsKey(type)) common.put(type, maker.get());
    return type.cast(Objects.requireNonNull(common.get(type)));
  }

  /** Returns one of this run's random streams. */
  public Noise noise(TrialStreams.Use use, int index) {
    return context.streams.noise(number, use, index);
  }
}
