package dev.formiga.fleet.release;

import dev.formiga.agent.release.Release;
import dev.formiga.agent.release.Standing;
import dev.formiga.fleet.status.Member;
import dev.formiga.fleet.status.Roll;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.LongSupplier;

/** The share of a fleet that first fetches, verifies and loads a file. Broadcasters always do. */
public final class Canaries {
  private static final String UNCHANGED = "\n  Nothing was released: the fleet is as it was.";

  private final Roll roll;
  private final double percent;
  private final Duration patience;
  private final LongSupplier clock;
  private final SortedSet<String> awaited = new TreeSet<>();
  private long agents;

  /** At least this percentage of the agents that answer the roll, on a clock of nanoseconds. */
  public Canaries(Roll roll, double percent, Duration patience, LongSupplier clock) {
    this.roll = roll;
    this.percent = percent;
    this.patience = patience;
    this.clock = clock;
  }

  /** How many agents were chosen. */
  public long agents() {
    return agents;
  }

  /** Chooses them, and returns the rank that they are all below. */
  long choose(String keyId, long number) throws IOException {
    List<Member> able =
        roll.call().members().stream()
            .filter(member -> member.trusts(keyId))
            .sorted(Comparator.comparingLong(member -> Release.rank(member.id(), number)))
            .toList();
    double wanted = able.stream().mapToLong(Member::agents).sum() * percent / 100;
    long below = 0;
    for (Member member : able) {
      if (!member.isBroadcaster() && agents >= wanted) continue;
      if (!member.isBroadcaster()) below = Release.rank(member.id(), number) + 1;
      agents += member.agents();
      awaited.add(member.id());
    }
    if (agents > 0) return below;
    throw new IOException("no agent that trusts this key answered to be a canary." + UNCHANGED);
  }

  /** Returns once every one has passed the trial. */
  void await(Release trial) throws IOException {
    long began = clock.getAsLong();
    while (true) {
      for (Member member : roll.call().members()) {
        Standing standing = member.report().standing();
        if (!awaited.contains(member.id())) continue;
        if (standing.refused() == trial.number()) {
          throw new IOException(
              "the canary " + member.id() + " failed: " + standing.problem() + UNCHANGED);
        }
        if (standing.tried() == trial.number()) awaited.remove(member.id());
      }
      if (awaited.isEmpty()) return;
      if (clock.getAsLong() - began >= patience.toNanos()) {
        throw new IOException(
            "%d of the canaries, such as %s, did not load the file in time.%s"
                .formatted(awaited.size(), awaited.first(), UNCHANGED));
      }
    }
  }
}
