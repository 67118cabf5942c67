package dev.formiga.fleet.node;

import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.agent.status.Reporting;
import dev.formiga.agent.status.Vitals;
import dev.formiga.agent.transport.Transport;
import dev.formiga.fleet.broadcast.Broadcaster;
import java.util.function.Supplier;

/** A broadcaster's answers to the roll call. */
public final class BroadcasterReporting {
  private BroadcasterReporting() {}

  /** Answers under an id, as a connection with no agents, until the result is closed. */
  public static Reporting start(
      Transport transport,
      String id,
      Broadcaster broadcaster,
      Supplier<UpdateStatus> updateStatus) {
    return new Reporting(
        transport,
        id,
        () -> new Vitals(0, 0, broadcaster.status().controller().digest(), -1, 0),
        () -> updateStatus.get().orProblem(broadcaster.status().problem()));
  }
}
