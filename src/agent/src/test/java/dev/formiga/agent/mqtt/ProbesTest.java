package dev.formiga.agent.mqtt;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class ProbesTest {
  private long now = 5000;
  private final Probes probes = new Probes(() -> now);

  private void probe() {
    probes.sent();
    now += 1;
    probes.answered();
  }

  @Test
  void aStallBetweenProbesCountsAsADelayThatFadesGradually() {
    probe();
    now += 2998;
    assertEquals(1, probes.roundTrip());
    assertEquals(2999, probes.maxDelay());
    probe();
    assertEquals(3000, probes.maxDelay());
    for (int i = 1; i <= 10; i++) {
      now += 99;
      probe();
      assertEquals(Math.max(100, 3000 - 400 * i), probes.maxDelay());
    }
  }
}
