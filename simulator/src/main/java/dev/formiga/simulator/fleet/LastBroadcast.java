package dev.formiga.simulator.fleet;

import dev.formiga.control.replan.FleetReport;
import dev.formiga.simulator.run.RunContext;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The last frame that a run's broadcaster sent, which its planner hears as the agents do. */
public final class LastBroadcast {
  private @Nullable SentFrames frames;

  private LastBroadcast() {}

  /** The one that all the classes of a run share. */
  public static LastBroadcast of(RunContext run) {
    return run.common(LastBroadcast.class, LastBroadcast::new);
  }

  /** Takes what was sent in a step, which may be nothing. */
  public void hear(SentFrames step) {
    if (!step.sent().isEmpty()) frames = step;
  }

  /** The shared plant's state, if that frame carried one. */
  public Optional<FleetReport.Estimate> estimate() {
    return frames == null ? Optional.empty() : FleetReport.Estimate.of(frames.frame());
  }
}
