package dev.formiga.fleet.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.agent.status.Vitals;
import dev.formiga.agent.transport.Transport;
import dev.formiga.fleet.planner.PlannerStatus;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.runtime.wire.Order;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the page says of a shared plant's fleet, on a virtual clock. */
class BannerTest {
  private static final String TANK =
      """
      plant:
        type: equations
        state: {level: {range: [0, 10], points: 21}}
        action: {pump: {values: [0, 1]}}
        next: {level: {mean: 0.7*level + 3*pump, std: 0.3}}
      swarm: {agents: 210, coupling: shared}
      ideal: {state: {normal: {level: {mean: 5, std: 0.5}}}}
      horizon: 2
      then: repeat
      period: 0.5
      safe_action: {pump: 0}
      simulation: {require: {never: {overdose: level > 8.5}}}
      """;
  private static final Controller USUAL = VirtualWatch.design(TANK);
  private static final String GREEN = "GOOD Running";
  private static final String LEVEL = "level/level";

  private static VirtualWatch healthy() {
    VirtualWatch watch = new VirtualWatch(USUAL).reading("level", 5).pass(10);
    assertEquals(List.of(GREEN), watch.lines());
    watch.headlines.clear();
    return watch;
  }

  @Test
  void anOutageLeavesAGapAndNoCountOutlivesIt() {
    VirtualWatch watch = healthy();
    watch.state.disconnected();
    assertEquals("BAD No broker", watch.pass(5).headline());
    assertEquals(Double.NaN, watch.drawn("fleet", "alive"));
    assertEquals(Double.NaN, watch.drawn(LEVEL, "target"));
    assertNull(watch.view("frame"));
    // The roll call that is under way still holds the answers from before.
    watch.agents = 0;
    watch.state.connected();
    assertEquals("BAD No agents", watch.pass(8).headline());
    assertFalse(watch.headlines.contains(GREEN), watch.headlines.toString());
  }

  @Test
  void aRefusedLoginIsNotAMissingBroker() {
    VirtualWatch watch = healthy();
    watch.state.disconnected();
    watch.state.explain(new Transport.Outage("not authorized", true));
    assertEquals(List.of("BAD Login refused"), watch.lines());
  }

  @Test
  void eachFaultOfTheReadingsHasItsOwnHeadline() {
    VirtualWatch watch = healthy();
    assertEquals("BAD Must never happen: overdose", watch.reading("level", 9).pass(1).headline());
    assertEquals(8.5, watch.drawn(LEVEL, "neverAbove"));
    assertEquals("BAD Out of range: level", watch.reading("level", -13.5).pass(1).headline());
    assertEquals(-13.5, watch.drawn(LEVEL, "readingLow"), 1e-3);
    assertEquals(
        List.of("BAD Silent sensor", "BAD Nothing to act on"), watch.sending().pass(3).lines());
    assertEquals(Double.NaN, watch.drawn(LEVEL, "readingLow"));
    assertEquals("BAD Readings are malformed", watch.sending("{\"levl\": 5}").pass(1).headline());
    assertEquals("WARN Some readings are malformed", watch.reading("level", 5).pass(1).headline());
    assertEquals(List.of(GREEN), watch.pass(10).lines());
    assertEquals(
        "BAD Readings are refused for their time",
        watch.sending("{\"level\": 5, \"time\": 1}").pass(3).headline());
  }

  @Test
  void readingsAreDrawnAndJudgedThroughAPauseAndAStop() {
    String filtered =
        TANK + "sensor: {probe: {mean: level, std: 0.2}, other: {mean: 2*level, std: 1}}";
    VirtualWatch watch =
        new VirtualWatch(VirtualWatch.design(filtered)).reading("probe", 5).pass(6);
    assertEquals("WARN Silent sensor: other", watch.headline());
    assertEquals(5, watch.drawn(LEVEL, "estimate"), 0.5);
    assertEquals(
        "WARN Paused", watch.order(Order.Verb.PAUSE).reading("probe", 3).pass(2).headline());
    assertEquals(3, watch.drawn(LEVEL, "readingHigh"), 1e-3);
    assertEquals(Double.NaN, watch.drawn(LEVEL, "estimate"));
    assertEquals("BAD Must never happen: overdose", watch.reading("probe", 9).pass(1).headline());
    assertEquals("BAD Stopped", watch.order(Order.Verb.STOP).pass(1).headline());
    assertEquals(9, watch.drawn(LEVEL, "readingHigh"), 1e-3);
  }

  @Test
  void missingAgentsAreNoticedAgainstTheDesignAndAgainstEarlierCounts() {
    VirtualWatch watch = healthy();
    watch.agents = 5;
    assertEquals("BAD Agents are missing", watch.pass(5).headline());
    assertEquals("5 of 210 answered the last roll call.", watch.detail());
    watch.agents = 300;
    assertEquals(GREEN, watch.pass(9).headline());
    watch.agents = 210;
    assertEquals("WARN Agents are missing", watch.pass(5).headline());
  }

  @ParameterizedTest
  @ValueSource(ints = {15, 3600})
  void aSlowFleetIsDescribedWithinSeconds(int period) {
    VirtualWatch watch =
        new VirtualWatch(VirtualWatch.design(TANK.replace("period: 0.5", "period: " + period)));
    watch.state.disconnected();
    watch.reading("level", 5).pass(2).state.connected();
    assertEquals(GREEN, watch.pass(4).headline());
    assertEquals("BAD Stopped", watch.order(Order.Verb.STOP).pass(0.25).headline());
    assertEquals("NEUTRAL Starting", watch.order(Order.Verb.START).pass(0.25).headline());
    assertTrue(
        watch.detail().endsWith(period == 15 ? "due in 9 s." : "due in 60 min."), watch.detail());
    watch.broadcasterLives = false;
    assertEquals("BAD No broadcaster", watch.pass(3).headline());
    assertNull(watch.view("figures"));
  }

  @Test
  void aBroadcasterThatStartsIsGivenTimeToAnswer() {
    VirtualWatch watch = new VirtualWatch(USUAL).reading("level", 5);
    watch.broadcasterLives = false;
    assertEquals("BAD No broadcaster", watch.pass(5).headline());
    watch.broadcasterLives = true;
    watch.broadcasterAnswers = false;
    assertEquals("NEUTRAL Connecting…", watch.pass(2).headline());
  }

  @Test
  void framesAloneAreNotEnoughForGreen() {
    VirtualWatch watch = healthy();
    watch.broadcasterAnswers = false;
    for (String bad :
        List.of(
            "",
            "[1]",
            "null",
            "{\"values\": 7}",
            "{\"a\":".repeat(5000),
            "{\"pictures\":".repeat(400) + 1 + "}".repeat(400)))
      watch.state.onBulletin(bad.getBytes(UTF_8));
    assertNull(watch.view("drawn"));
    assertEquals("WARN The readings cannot be checked", watch.pass(5).headline());
  }

  @Test
  void repeatedAndMalformedFramesAreNoSignOfLife() {
    HeardFrames frames = new HeardFrames();
    byte[] message = new Frame().at(7, 3, 1_000_000_000).putLaw(0.25, 0.75).encode();
    frames.add(message, 0);
    frames.add(message, 5_000_000_000L);
    frames.add(new byte[60], 5_000_000_000L);
    assertTrue(frames.isLate(5_000_000_000L));
    frames.add(new Frame().at(8, 4, 1_000_000_000).encode(), 6_000_000_000L);
    frames.add(new Frame().at(9, 5, 1_000_000_000).encode(), 7_000_000_000L);
    assertEquals(6, frames.takeLongestWait(7_000_000_000L));
    assertEquals(1, frames.takeLongestWait(7_000_000_000L));
  }

  @Test
  void aHealthySwitchStaysGreenAndBringsItsTarget() {
    Controller next = VirtualWatch.design(TANK.replace("mean: 5", "mean: 4"));
    for (double phase = 0; phase < 3.5; phase += 0.25) {
      VirtualWatch watch = healthy().pass(phase);
      watch.broadcaster.use(next);
      watch.pass(0.25).controller = next;
      for (int tick = 0; tick < 24; tick++)
        assertFalse(watch.pass(0.25).view("agents").toString().contains("warn"));
      assertEquals(Set.of(GREEN), Set.copyOf(watch.headlines));
      assertEquals(4, watch.drawn(LEVEL, "target"), 1e-6);
    }
  }

  @Test
  void agentsThatCannotFollowEachHaveARowAndALine() {
    VirtualWatch watch = healthy();
    UpdateStatus holding = new UpdateStatus(List.of(), 7, "beef", -1, 0, 0, "", 7);
    watch.answers =
        () ->
            List.of(
                VirtualWatch.answer("a", new Vitals(205, 0, USUAL.digest(), 0, 0), holding),
                VirtualWatch.answer("b", new Vitals(3, 3, "", 0, 0), UpdateStatus.NONE),
                VirtualWatch.answer("c", new Vitals(2, 2, "abcd", 0, 0), UpdateStatus.NONE),
                VirtualWatch.answer(
                    "hub",
                    new Vitals(0, 0, USUAL.digest(), -1, 0),
                    holding.refusing("its period differs")));
    assertEquals(
        List.of(
            "WARN Agents with no controller",
            "WARN Agents with another controller",
            "WARN A release was refused",
            GREEN),
        watch.pass(5).lines());
    assertEquals(
        List.of(
            "205 in use",
            "2 not the one that frames name",
            "205 refused by a broadcaster",
            "3 no controller"),
        ((List<?>) watch.view("agents", "controllers"))
            .stream()
                .map(row -> (Map<?, ?>) row)
                .map(row -> row.get("agents") + " " + ((Map<?, ?>) row.get("state")).get("title"))
                .toList());
  }

  @Test
  void aGatewaysDevicesWarnUnlessAFewAreOnlySwitchedByHand() {
    VirtualWatch watch = healthy();
    Map<String, Long> devices = new HashMap<>(Map.of("served", 207L, "manual", 3L));
    Vitals vitals = new Vitals(210, 3, USUAL.digest(), 0, 0);
    watch.answers =
        () ->
            List.of(
                VirtualWatch.answer(
                    "hub", vitals.withDevices(Map.copyOf(devices)), UpdateStatus.NONE));
    assertEquals(List.of(GREEN), watch.pass(5).lines());
    devices.putAll(Map.of("served", 205L, "disobeying", 2L));
    assertEquals(List.of("WARN Devices are not served", GREEN), watch.pass(5).lines());
  }

  @Test
  void aPlannerThatFailsIsAWarning() {
    VirtualWatch watch = healthy();
    watch.state.onPlanner(
        new PlannerStatus(
            PlannerStatus.State.FAILED,
            "No forecast.",
            -1,
            "",
            0,
            1,
            Instant.EPOCH,
            Instant.EPOCH));
    assertEquals("WARN No new plan", watch.headline());
  }
}
