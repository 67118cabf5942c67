package dev.formiga.fleet.dashboard;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.runtime.Controller;
import org.junit.jupiter.api.Test;

/** What the page says of a metered fleet, on a virtual clock. */
class OutputValuesTest {
  private static final String POWER = "power/total of the fleet";
  private static final Controller HEATERS =
      VirtualWatch.design(
          """
          plant:
            type: equations
            state: {warm: {values: [0, 1]}}
            action: {heat: {values: [0, 1]}}
            next: {warm: heat}
          swarm: {agents: 1000}
          outputs: {power: 2*heat}
          objective:
            - {type: track, output: power, total: true, reference: 800, weight: 0.001}
            - {type: limit, output: power, max: 'if(t < 2, 1.5, 1)', name: feeder}
          horizon: 30
          period: 10
          safe_action: {heat: 0}
          simulation: {require: {fleet_never: {trip: power > 1800}}}
          """);

  @Test
  void aMeterThatFailsIsAWarningThoughFramesGoOn() {
    VirtualWatch watch = new VirtualWatch(HEATERS).reading("power", 800).pass(10);
    assertEquals("GOOD Running", watch.headline());
    assertEquals("WARN Silent meter", watch.sending().pass(31).headline());
    assertEquals(
        "WARN Readings are malformed", watch.sending("{\"powr\": 800}").pass(1).headline());
  }

  @Test
  void anOutputIsDrawnAndJudgedInOneUnitAgainstTheLimitOfItsStep() {
    VirtualWatch watch = new VirtualWatch(HEATERS).reading("power", 1200).pass(19);
    assertEquals(1500, watch.drawn(POWER, "max"));
    assertEquals(800, watch.drawn(POWER, "reference"));
    assertEquals(1800, watch.drawn(POWER, "neverAbove"));
    // The limit falls at 20 s, and the meter gets five seconds to show that.
    assertEquals(1000, watch.pass(5).drawn(POWER, "max"));
    assertFalse(watch.headlines.contains("BAD Above its limit: power"));
    assertEquals("BAD Above its limit: power", watch.pass(2).headline());
    assertEquals("The meter reads 1200, and the max of feeder is 1000.", watch.detail());
    assertTrue(
        watch.reading("power", 1900).pass(1).lines().contains("BAD Must never happen: trip"));
    watch.broadcaster.reference(700);
    assertEquals(700, watch.pass(1).drawn(POWER, "reference"));
  }
}
