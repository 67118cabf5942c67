package dev.formiga.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.runtime.law.Tilt;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.nio.IntBuffer;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** The draw among the actions that are not blocked. */
class FreeDrawTest {
  private static final Space PLACES = new NamedSpace("state", List.of("a", "b"));
  private static final Space MOVES =
      new NamedSpace("action", List.of("stay", "north", "east", "south"));
  private static final double[] HERE = {0};
  private static final boolean[] EAST = {false, false, true, false};
  private static final int DRAWS = 20_000;

  private final SplittableRandom random = new SplittableRandom(5);
  private final double[] action = new double[1];

  @Test
  void freeActionsKeepTheirProportions() {
    assertShare(0.25, decider(null, 0.1, 0.1, 0.6, 0.2), 0, 1);
  }

  @Test
  void aProbabilityOfEToTheMinusTwentyStillRanksAMove() {
    double tiny = Math.exp(-20);
    assertShare(1, decider(null, 0, tiny, 1 - tiny, 0), 0, 1);
  }

  @Test
  void feedbackTiltsTheFreeActions() {
    Tilt tilt = new Tilt(2, 4, List.of(new double[] {0, 1, 100, 0, 0, 0, 0, 0}));
    assertShare(Math.E / (2 + Math.E), decider(tilt, 0.25, 0.25, 0.25, 0.25), 1, 1);
  }

  @Test
  void anAgentStaysIfNoFreeActionHasWeightAndGoesSafeIfItCannot() {
    Decider decider = decider(null, 0, 0, 1, 0);
    assertShare(1, decider, 0, 0);
    boolean[] stayToo = {true, false, true, false};
    assertFalse(decider.decide(0, HERE, 0, stayToo, random, action));
    assertEquals(SafeReason.BLOCKED, decider.reasonForNoAction(0, HERE));
  }

  @Test
  void aNominalSafeActionAvoidsBlockedMovesToo() {
    Decider decider = decider(null, 0, 0.01, 0.99, 0);
    for (int i = 0; i < 100; i++) {
      assertTrue(decider.fallBack(0, HERE, EAST, random, action));
      assertEquals(1, action[0]);
    }
  }

  private void assertShare(double share, Decider decider, double zeta, int expected) {
    int count = 0;
    for (int i = 0; i < DRAWS; i++) {
      assertTrue(decider.decide(0, HERE, zeta, EAST, random, action));
      assertTrue(action[0] != 2);
      if (action[0] == expected) count++;
    }
    // The count is binomial, and misses 5σ for under 1 seed in 10⁶.
    assertEquals(DRAWS * share, count, 5 * Math.sqrt(DRAWS * share * (1 - share)));
  }

  private static Decider decider(Tilt tilt, double... row) {
    int[] totals = new int[6];
    for (int start : new int[] {0, 3}) FixedPointCdf.fill(row, 4, totals, start, 3);
    TableLaw law = new TableLaw(PLACES, MOVES, 2, new int[1], List.of(IntBuffer.wrap(totals)));
    Schedule schedule = new Schedule(1, true, 0.1);
    return new Decider(
        new Controller(law, schedule, new Swarm(1, false), new SafeAction.Nominal(law), tilt));
  }
}
