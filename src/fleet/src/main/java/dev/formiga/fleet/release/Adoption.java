package dev.formiga.fleet.release;

import dev.formiga.agent.release.Release;
import dev.formiga.fleet.status.ConnectionStatus;
import dev.formiga.fleet.status.FleetStatus;
import dev.formiga.fleet.status.StatusPoll;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** Waits for a fleet to run a release. */
public final class Adoption {
  private static final String STANDS =
      "\n  The release stands. See formiga status, or take it back with formiga rollback.";

  private Adoption() {}

  /**
   * Returns the number of agents, once every agent and broadcaster that answers and trusts the key
   * runs the release.
   *
   * @throws IOException if an agent or a broadcaster refuses it, or the time is over
   */
  public static long await(StatusPoll poll, String keyId, Release release, Duration timeout)
      throws IOException {
    long began = System.nanoTime();
    Predicate<ConnectionStatus> follows = connection -> connection.trusts(keyId);
    Predicate<ConnectionStatus> runs = connection -> connection.runs(release.manifest().digest());
    while (true) {
      FleetStatus fleetStatus = poll.poll();
      for (ConnectionStatus connection : fleetStatus.connections()) {
        if (connection.report().updateStatus().refused() != release.number()) continue;
        throw new IOException(
            connection.id() + ": " + connection.report().updateStatus().problem() + STANDS);
      }
      long all = fleetStatus.agents(follows);
      long running = fleetStatus.agents(follows.and(runs));
      List<ConnectionStatus> broadcasters =
          fleetStatus.connections().stream().filter(ConnectionStatus::isBroadcaster).toList();
      List<ConnectionStatus> behind = broadcasters.stream().filter(runs.negate()).toList();
      if (all > 0 && running == all && behind.stream().noneMatch(follows)) return all;
      if (System.nanoTime() - began >= timeout.toNanos()) {
        throw new IOException(
            "%d of the %d agents that trust this key run the release.%s%s"
                .formatted(running, all, cause(broadcasters, behind, keyId), STANDS));
      }
    }
  }

  private static String cause(
      List<ConnectionStatus> broadcasters, List<ConnectionStatus> behind, String keyId) {
    if (broadcasters.isEmpty()) return " No broadcaster answers.";
    if (behind.isEmpty()) return "";
    ConnectionStatus first = behind.get(0);
    return " The broadcaster %s %s."
        .formatted(first.id(), first.trusts(keyId) ? "has not switched" : "does not trust the key");
  }
}
