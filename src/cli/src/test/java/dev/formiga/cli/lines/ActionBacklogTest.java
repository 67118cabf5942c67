package dev.formiga.cli.lines;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import tools.jackson.jr.ob.JSON;

/** What a consumer is given after it has fallen behind, on a virtual clock. */
class ActionBacklogTest {
  private static final long LONGEST_WAIT = 3;

  private long now;
  private final ActionBacklog backlog = new ActionBacklog(() -> now, () -> LONGEST_WAIT);

  private static String line(int agent, long step, boolean safe) {
    return "{\"agent\": \"a-%d\", \"t\": %d, \"safe\": %b}\n".formatted(agent, step, safe);
  }

  @Test
  void aBriefDelayLosesNothing() {
    for (; now < LONGEST_WAIT; now++) backlog.add(line(1, now, false));
    for (int step = 0; step < LONGEST_WAIT; step++) {
      assertEquals(line(1, step, false), backlog.take());
    }
    assertEquals("", backlog.take());
  }

  @Test
  void aConsumerThatWakesGetsOnlyEachAgentsNewestLine() {
    for (; now < 100; now++) backlog.add(line(1, now, false) + line(10, now, false));
    assertEquals(line(1, 99, false) + line(10, 99, false), backlog.take());
    assertTrue(backlog.isEmpty());
  }

  @Test
  void oneSafeLineForEachAgentOvertakesTheLawsActions() {
    backlog.add(line(1, 0, false) + line(2, 0, false));
    assertEquals("", backlog.takeSafe());
    backlog.add(line(2, 1, true));
    assertEquals(line(2, 1, true), backlog.takeSafe());
    backlog.add(line(2, 2, true));
    assertEquals("", backlog.takeSafe());
    assertEquals(line(1, 0, false) + line(2, 2, true), backlog.take());
  }

  @Test
  void anyConsumerGetsLinesInOrderNoneLongSupersededAndAlwaysTheLast() {
    for (int seed = 0; seed < 100; seed++) {
      SplittableRandom dice = new SplittableRandom(seed);
      Map<Object, Integer> made = new HashMap<>();
      Map<Object, Integer> given = new HashMap<>();
      for (now = 0; now < 60 || !backlog.isEmpty(); now++) {
        if (now < 60) {
          int agent = dice.nextInt(3);
          backlog.add(line(agent, now, dice.nextInt(4) == 0));
          made.put("a-" + agent, (int) now);
        }
        String lines = dice.nextInt(1 + seed % 8) == 0 ? backlog.take() : backlog.takeSafe();
        for (Map<String, Object> line : lines.lines().map(JSON.std::mapFrom).toList()) {
          int step = (int) line.get("t");
          Integer before = given.put(line.get("agent"), step);
          assertTrue(before == null || before < step, "seed " + seed);
          assertTrue(
              now - step <= LONGEST_WAIT || step == made.get(line.get("agent")), "seed " + seed);
        }
      }
      assertEquals(made, given, "seed " + seed);
    }
  }
}
