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
  private final DashboardState state = new DashboardState(() -> now);

  @Test
  void repeatedAndMalformedFramesAreNoSignOfLife() {
    byte[] message = new Frame().at(7, 3, SECOND).putLaw(0.25, 0, 0.75).encode();
    state.onFrame(message);
    now += 5 * SECOND;
    state.onFrame(message);
    state.onFrame(new byte[60]);

    Map<?, ?> frame = (Map<?, ?>) state.view().get("frame");
    assertEquals(5.0, frame.get("age"));
    assertEquals(3L, frame.get("step"));
    assertArrayEquals(new double[] {0.25, 0, 0.75}, (double[]) frame.get("chances"), 1e-6);
  }

  @Test
  void aLateFrameBetweenTwoViewsIsSeenOnce() {
    int sequence = 0;
    for (int wait : new int[] {1, 4, 1}) {
      now += wait * SECOND;
      state.onFrame(new Frame().at(sequence++, 0, SECOND).encode());
    }
    assertEquals(4.0, ((Map<?, ?>) state.view().get("frame")).get("gap"));
    now += SECOND;
    state.onFrame(new Frame().at(sequence, 0, SECOND).encode());
    assertEquals(1.0, ((Map<?, ?>) state.view().get("frame")).get("gap"));
  }

  @Test
  void oldAndMalformedBulletinsAreNotShown() {
    state.onTelemetry("{\"overruns\": 2}".getBytes(UTF_8));
    assertEquals(Map.of("overruns", 2), state.view().get("bulletin"));
    now += 5 * SECOND;
    assertNull(state.view().get("bulletin"));
    for (String bad :
        new String[] {
          "", "[1]", "{\"a\":".repeat(5000), "null", "{\"a\":".repeat(500) + 1 + "}".repeat(500)
        }) {
      state.onTelemetry(bad.getBytes(UTF_8));
      assertNull(state.view().get("bulletin"));
    }
  }
}
