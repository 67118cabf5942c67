package dev.formiga.fleet.release;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.formiga.agent.release.Standing;
import dev.formiga.agent.status.Report;
import dev.formiga.agent.status.Vitals;
import dev.formiga.fleet.status.Member;
import dev.formiga.fleet.status.Tally;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SwitchoverTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private Controller old;
  private Controller next;
  private Controller running;
  private long now;
  private final Switchover switchover =
      new Switchover(c -> {}, c -> running = c, () -> running, PATIENCE, () -> now);

  @BeforeEach
  void stage(@TempDir Path folder) throws IOException {
    for (int seed = 1; seed <= 2; seed++) Depot.upload(folder, seed, 10);
    old = Controller.load(folder.resolve("1.fpc"));
    next = Controller.load(folder.resolve("2.fpc"));
    running = old;
    switchover.stage(next);
  }

  @Test
  void itWaitsForEveryAgentThatTakesItsReleases() {
    consider(agents(99, "0a", next), agents(1, "0a", old));
    assertSame(old, running);
    consider(agents(99, "0a", next)); // the last one misses this call
    assertSame(old, running);
    consider(agents(99, "0a", next), agents(1, "0a", next), agents(500, "0b", old));
    assertSame(next, running);
  }

  @Test
  void inTheEndItLeavesAMinorityBehindButNeverHalf() {
    now += PATIENCE.toNanos();
    consider(agents(50, "0a", next), agents(50, "0a", old));
    assertSame(old, running);
    consider(agents(51, "0a", next), agents(49, "0a", old));
    assertSame(next, running);
  }

  @Test
  void aStandbySwitchesWithTheLeader() {
    for (Controller named : List.of(old, next)) {
      Frame frame = new Frame().at(1, 1, 1_000_000).meantFor(Frame.prefix(named.digest()));
      switchover.hear(frame.encode());
      assertSame(named, running);
    }
  }

  @Test
  void aRollbackBeforeTheSwitchCancelsIt() {
    switchover.stage(old);
    assertFalse(switchover.isWaiting());
  }

  private void consider(Member... members) {
    switchover.consider(new Tally(List.of(members)), List.of("0a"));
  }

  private Member agents(int count, String key, Controller holds) {
    Standing standing = new Standing(List.of(key), 1, holds.digest(), -1, 0, 0, "");
    return new Member(
        "a" + count, new Report("", 0, new Vitals(count, 0, old.digest(), 0, 0), standing));
  }
}
