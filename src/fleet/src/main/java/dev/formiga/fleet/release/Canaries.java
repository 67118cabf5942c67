package dev.formiga.fleet.release;

import dev.formiga.agent.release.FileManifest;
import dev.formiga.agent.release.Release;
import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.fleet.status.ConnectionStatus;
import dev.formiga.fleet.status.StatusPoll;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The share of a fleet that first fetches, verifies and loads a file. Broadcasters always do. */
public final class Canaries {
  private static final Logger LOG = LoggerFactory.getLogger(Canaries.class);
  private static final String UNCHANGED = "\n  Nothing was released: the fleet is as it was.";

  private final StatusPoll roll;
  private final double percent;
  private final Duration patience;
  private final LongSupplier clock;
  private final SortedSet<String> awaited = new TreeSet<>();
  private List<ConnectionStatus> able = List.of();
  private long agents;

  /**
   * The broadcasters, and at least this percentage of the agents, that answer the roll. It may be
   * 0. The clock counts nanoseconds.
   */
  public Canaries(StatusPoll roll, double percent, Duration patience, LongSupplier clock) {
    this.roll = roll;
    this.percent = percent;
    this.patience = patience;
    this.clock = clock;
  }

  /** How many agents were chosen. */
  public long agents() {
    return agents;
  }

  /** Whether a broadcaster is among them. */
  public boolean includeBroadcaster() {
    return able.stream().anyMatch(ConnectionStatus::isBroadcaster);
  }

  /** Finds who trusts a key, and returns the highest number of a release or trial among them. */
  long callRoll(String keyId) throws IOException {
    try {
      able = roll.poll().connections().stream().filter(member -> member.trusts(keyId)).toList();
    } catch (IOException e) {
      if (percent > 0 || e instanceof InterruptedIOException) throw e;
      LOG.warn("Going on without the fleet's answers: {}", e.getMessage());
    }
    if (percent > 0 && able.stream().allMatch(ConnectionStatus::isBroadcaster)) {
      throw new IOException("no agent that trusts this key answered to be a canary." + UNCHANGED);
    }
    return able.stream()
        .map(member -> member.report().updateStatus())
        .flatMapToLong(its -> LongStream.of(its.release(), its.heard(), its.tried(), its.refused()))
        .max()
        .orElse(0);
  }

  /** The files of a release, from the one that broadcasters run if they have all refused it. */
  List<FileManifest> withoutRefused(Release last) {
    List<ConnectionStatus> broadcasters =
        able.stream().filter(ConnectionStatus::isBroadcaster).toList();
    List<FileManifest> files = last.manifests();
    if (broadcasters.isEmpty() || !broadcasters.stream().allMatch(b -> hasRefused(b, last))) {
      return files;
    }
    List<FileManifest> fromInUse =
        files.stream().dropWhile(file -> !broadcasters.get(0).runs(file.digest())).toList();
    return fromInUse.isEmpty() ? files.subList(1, files.size()) : fromInUse;
  }

  private static boolean hasRefused(ConnectionStatus member, Release release) {
    UpdateStatus standing = member.report().updateStatus();
    return standing.heard() == release.number()
        && standing.refused() >= release.number()
        && standing.fetched() < 0
        && !standing.holds().equals(release.manifest().digest());
  }

  /** Chooses them, and returns a rank that the agents are all below, or 0 if nobody is chosen. */
  long choose(long number) {
    List<ConnectionStatus> ranked =
        able.stream()
            .sorted(Comparator.comparingLong(member -> Release.rank(member.id(), number)))
            .toList();
    double wanted = able.stream().mapToLong(ConnectionStatus::agents).sum() * percent / 100;
    long below = 1; // Broadcasters take part in every trial, whatever their rank.
    for (ConnectionStatus member : ranked) {
      if (!member.isBroadcaster() && agents >= wanted) continue;
      if (!member.isBroadcaster()) below = Release.rank(member.id(), number) + 1;
      agents += member.agents();
      awaited.add(member.id());
    }
    return awaited.isEmpty() ? 0 : below;
  }

  /** Returns once every one has passed the trial. */
  void await(Release trial) throws IOException {
    long began = clock.getAsLong();
    while (true) {
      for (ConnectionStatus member : roll.poll().connections()) {
        UpdateStatus standing = member.report().updateStatus();
        if (!awaited.contains(member.id())) continue;
        if (standing.refused() == trial.number()) {
          throw new IOException(
              (member.isBroadcaster()
                      ? "the broadcaster %s refused it: %s%s"
                      : "the canary %s failed: %s%s")
                  .formatted(member.id(), standing.problem(), UNCHANGED));
        }
        if (standing.tried() == trial.number()) awaited.remove(member.id());
      }
      if (awaited.isEmpty()) return;
      if (clock.getAsLong() - began >= patience.toNanos()) {
        throw new IOException(
            "%d of the broadcasters and canaries, such as %s, did not load the file in time.%s"
                .formatted(awaited.size(), awaited.first(), UNCHANGED));
      }
    }
  }
}
