package dev.formiga.fleet.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.formiga.runtime.wire.Frame;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DashboardStateTest {
  private static final long SECOND = 1_000_000_000;

  private long now;
  private final DashboardState board = new DashboardState(() -> now);

  @Test
  void repeatedAndMalformedFramesAreNoSignOfLife() {
    byte[] message = new Frame().at(7, 3, SECOND).putLaw(0.25, 0, 0.75).encode();
    board.hearFrame(message);
    now += 5 * SECOND;
    board.hearFrame(message);
    board.hearFrame(new byte[60]);

    Map<?, ?> frame = (Map<?, ?>) board.view().get("frame");
    assertEquals(5.0, frame.get("age"));
    assertEquals(3L, frame.get("step"));
    assertArrayEquals(new double[] {0.25, 0, 0.75}, (double[]) frame.get("chances"), 1e-6);
  }

  @Test
  void aLateFrameBetweenTwoViewsIsSeenOnce() {
    int sequence = 0;
    for (int wait : new int[] {1, 4, 1}) {
      now += wait * SECOND;
      board.hearFrame(new Frame().at(sequence++, 0, SECOND).encode());
    }
    assertEquals(4.0, ((Map<?, ?>) board.view().get("frame")).get("gap"));
    now += SECOND;
    board.hearFrame(new Frame().at(sequence, 0, SECOND).encode());
    assertEquals(1.0, ((Map<?, ?>) board.view().get("frame")).get("gap"));
  }

  @Test
  void oldAndMalformedBulletinsAreNotShown() {
    board.hearBulletin("{\"overruns\": 2}".getBytes(UTF_8));
    assertEquals(Map.of("overruns", 2), board.view().get("bulletin"));
    now += 5 * SECOND;
    assertNull(board.view().get("bulletin"));
    for (String bad :
        new String[] {
          "", "[1]", "{\"a\":".repeat(5000), "null", "{\"a\":".repeat(500) + 1 + "}".repeat(500)
        }) {
      board.hearBulletin(bad.getBytes(UTF_8));
      assertNull(board.view().get("bulletin"));
    }
  }
}
