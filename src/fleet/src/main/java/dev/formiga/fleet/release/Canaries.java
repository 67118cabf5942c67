package dev.formiga.fleet.release;

import dev.formiga.agent.release.Release;
import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.agent.release.transfer.FileManifest;
import dev.formiga.fleet.status.ConnectionStatus;
import dev.formiga.fleet.status.StatusPoll;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The share of a fleet that first fetches, verifies and loads a file. Broadcasters always do, and
 * so does one connection of each class that is running.
 */
public final class Canaries {
  private static final Logger LOG = LoggerFactory.getLogger(Canaries.class);
  private static final String UNCHANGED = "\n  Nothing was released: the fleet is as it was.";

  private final StatusPoll poll;
  private final double percent;
  private final Duration timeout;
  private final LongSupplier clock;
  private final SortedSet<String> awaited = new TreeSet<>();
  private List<ConnectionStatus> trusting = List.of();
  private long agents;

  /**
   * Will choose every broadcaster that answers the poll, and at least this percentage of the
   * agents, which may be 0. The clock counts nanoseconds.
   */
  public Canaries(StatusPoll poll, double percent, Duration timeout, LongSupplier clock) {
    this.poll = poll;
    this.percent = percent;
    this.timeout = timeout;
    this.clock = clock;
  }

  /** How many agents were chosen. */
  public long agents() {
    return agents;
  }

  /** Whether a broadcaster is among them. */
  public boolean includeBroadcaster() {
    return trusting.stream().anyMatch(ConnectionStatus::isBroadcaster);
  }

  /** Finds who trusts a key, and returns the highest number of a release or trial among them. */
  long pollFleet(String keyId) throws IOException {
    try {
      trusting =
          poll.poll().connections().stream()
              .filter(connection -> connection.trusts(keyId))
              .toList();
    } catch (IOException e) {
      if (percent > 0 || e instanceof InterruptedIOException) throw e;
      LOG.warn("Going on without the fleet's answers: {}", e.getMessage());
    }
    if (percent > 0 && trusting.stream().allMatch(ConnectionStatus::isBroadcaster)) {
      throw new IOException("no agent that trusts this key answered to be a canary." + UNCHANGED);
    }
    return highestNumber(trusting);
  }

  /** The highest number of a release or a trial that any of these connections knows. */
  static long highestNumber(List<ConnectionStatus> connections) {
    return connections.stream()
        .map(connection -> connection.report().updateStatus())
        .flatMapToLong(its -> LongStream.of(its.release(), its.heard(), its.tried(), its.refused()))
        .max()
        .orElse(0);
  }

  /**
   * A release's files. If every broadcaster has refused the release, those newer than the one that
   * the broadcasters run are left out.
   */
  List<FileManifest> withoutRefused(Release last) {
    List<ConnectionStatus> broadcasters =
        trusting.stream().filter(ConnectionStatus::isBroadcaster).toList();
    List<FileManifest> files = last.manifests();
    if (broadcasters.isEmpty() || !broadcasters.stream().allMatch(b -> hasRefused(b, last))) {
      return files;
    }
    List<FileManifest> fromInUse =
        files.stream().dropWhile(file -> !broadcasters.get(0).runs(file.digest())).toList();
    return fromInUse.isEmpty() ? files.subList(1, files.size()) : fromInUse;
  }

  private static boolean hasRefused(ConnectionStatus connection, Release release) {
    UpdateStatus status = connection.report().updateStatus();
    return status.heard() == release.number()
        && status.refused() >= release.number()
        && status.fetched() < 0
        && !status.holds().equals(release.manifest().digest());
  }

  /**
   * Chooses the canaries. Returns a rank above those of the chosen agents, or 0 if there are none
   * and no broadcaster.
   */
  long choose(long number) {
    List<ConnectionStatus> ranked =
        trusting.stream()
            .sorted(Comparator.comparingLong(connection -> Release.rank(connection.id(), number)))
            .toList();
    double wanted = trusting.stream().mapToLong(ConnectionStatus::agents).sum() * percent / 100;
    long below = 1; // Broadcasters take part in every trial, whatever their rank.
    int reach = positionsToCoverClasses(ranked);
    for (int position = 0; position < ranked.size(); position++) {
      ConnectionStatus connection = ranked.get(position);
      if (!connection.isBroadcaster() && agents >= wanted && position >= reach) continue;
      if (!connection.isBroadcaster()) below = Release.rank(connection.id(), number) + 1;
      agents += connection.agents();
      awaited.add(connection.id());
    }
    return awaited.isEmpty() ? 0 : below;
  }

  /** How many of the first connections it takes to include every class that runs a controller. */
  private static int positionsToCoverClasses(List<ConnectionStatus> ranked) {
    Set<String> seen = new HashSet<>(Set.of(""));
    int positions = 0;
    for (int position = 0; position < ranked.size(); position++) {
      ConnectionStatus connection = ranked.get(position);
      if (!connection.runs("") && seen.add(connection.agentClass())) positions = position + 1;
    }
    return positions;
  }

  /** Returns once every canary has passed the trial. */
  void await(Release trial) throws IOException {
    long began = clock.getAsLong();
    while (true) {
      for (ConnectionStatus connection : poll.poll().connections()) {
        UpdateStatus status = connection.report().updateStatus();
        if (!awaited.contains(connection.id())) continue;
        if (status.refused() == trial.number()) {
          throw new IOException(
              (connection.isBroadcaster()
                      ? "the broadcaster %s refused it: %s%s"
                      : "the canary %s failed: %s%s")
                  .formatted(connection.id(), status.problem(), UNCHANGED));
        }
        if (status.tried() == trial.number()) awaited.remove(connection.id());
      }
      if (awaited.isEmpty()) return;
      if (clock.getAsLong() - began >= timeout.toNanos()) {
        throw new IOException(
            "%d of the broadcasters and canaries, such as %s, did not load the file in time.%s"
                .formatted(awaited.size(), awaited.first(), UNCHANGED));
      }
    }
  }
}
