package dev.formiga.fleet.broadcast;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Periods are 100 ms, so a reading is stale after 300 ms. */
class StaleReadingsTest {
  private final Bus bus = new Bus(Bus.controller("repeat"), 1);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1798904750.45                        |
          '"1798904750.45"'                    |
          1798904750                           |
          '"2027-01-02T15:45:50.45Z"'          |
          '"2027-01-02 17:45:50.45+0200"'      |
          '"2027-01-02T10:45:50-05:00"'        |
          1798904750.1                         | stale
          1798904749                           | stale
          '"2027-01-02T15:45:50.45+01:00"'     | stale
          86400                                | stale
          1798904750450                        | future
          '"noon"'                             | neither
          """)
  void aReadingsOwnTimeDecidesWhetherItIsFresh(String time, String problem) {
    bus.reading = null;
    bus.millis = Instant.parse("2027-01-02T15:45:50Z").toEpochMilli();
    Broadcaster one = bus.launch();
    bus.run(500);
    bus.read(one, "{\"x\": 0.5, \"time\": " + time + "}");
    bus.run(100);
    assertEquals(problem == null ? List.of(0L) : List.of(), bus.steps());
    if (problem == null) assertNull(one.status().problem());
    else assertTrue(one.status().problem().contains(problem), one.status().problem());
  }

  @Test
  void aDelayedReadingGoesStaleByItsOwnTime() {
    bus.reading = null;
    Broadcaster one = bus.launch();
    bus.run(540);
    bus.read(one, "{\"x\": 0.5, \"time\": 0.3}");
    bus.run(1000);
    assertEquals(List.of(0L), bus.steps()); // By its arrival it would serve three steps.
  }

  @Test
  void readingsThatQueuedDuringAStallAreDropped() {
    Broadcaster one = bus.launch();
    bus.run(1000);
    bus.cut(one);
    bus.run(5000);
    bus.reading = null; // The sensor died during the stall.
    int before = bus.steps().size();
    bus.thaw(one);
    one.poll();
    for (int i = 0; i < 50; i++) bus.read(one, "{\"x\": 0.5}");
    bus.run(1000);
    assertEquals(before, bus.steps().size());
    assertTrue(one.status().problem().contains("queue"));
    bus.reading = "{\"x\": 0.5}";
    bus.run(200);
    assertFalse(bus.last().safe());
  }

  @Test
  void aBroadcasterBehindASlowLinkSendsNothingToActOn() {
    Broadcaster one = bus.launch();
    assertFalse(one.roundTrip(201 * Bus.MILLI));
    bus.run(2000);
    assertEquals(List.of(), bus.steps());
    assertTrue(one.status().problem().contains("round trip"));
    assertTrue(one.roundTrip(200 * Bus.MILLI));
    bus.run(100);
    assertEquals(List.of(0L), bus.steps());
  }
}
