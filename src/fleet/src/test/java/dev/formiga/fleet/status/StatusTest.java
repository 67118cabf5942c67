package dev.formiga.fleet.status;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.agent.status.Reporter;
import dev.formiga.agent.status.StatusReport;
import dev.formiga.agent.status.StatusRequest;
import dev.formiga.agent.status.Vitals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class StatusTest {
  private static final Vitals VITALS = new Vitals(5, 2, "ab12", 40, 3);

  private final SplittableRandom random = new SplittableRandom(5);
  private final StatusCollector collector = new StatusCollector();
  private long now;

  @Test
  void tenThousandConnectionsSpreadTheirAnswersOverTheWindow() {
    List<Reporter> fleet = new ArrayList<>();
    for (int i = 0; i < 10_000; i++) fleet.add(reporter());
    for (Reporter reporter : fleet) reporter.onStatusRequest(new StatusRequest(10_000, 1).encode());
    for (int second = 1; second <= 10; second++) {
      now = 1000L * second;
      int before = collector.size();
      for (int i = 0; i < fleet.size(); i++) {
        byte[] report = fleet.get(i).poll();
        if (report != null) collector.onReport("a" + i, report, now);
      }
      // Binomial(10000, 0.1) has σ = 30; ten draws miss 5σ for under 1 seed in 10⁵.
      assertEquals(1000, collector.size() - before, 150);
    }
    assertEquals(Map.of("ab12", 50_000L), collector.status().controllers());
    assertEquals(20_000, collector.status().safe());
  }

  @Test
  void aFloodOfRollCallsGetsOneAnswerASecond() {
    Reporter reporter = reporter();
    int answers = 0;
    for (; now < 10_000; now++) {
      reporter.onStatusRequest(new StatusRequest(100, 1).encode());
      if (reporter.poll() != null) answers++;
    }
    assertEquals(10, answers);
  }

  @Test
  void leftAloneItReportsEveryTwentyToFortySeconds() {
    Reporter reporter = reporter();
    long last = 0;
    for (; now < 600_000; now += 100) {
      assertTrue(now - last <= 40_000);
      if (reporter.poll() == null) continue;
      assertTrue(now - last >= 20_000);
      last = now;
    }
  }

  @Test
  void twoWithOneIdBothLearnOfItAndThenFallQuiet() {
    List<Reporter> both = List.of(reporter(), reporter());
    both.get(1).connected();
    int messages = 0;
    for (; now < 15_000; now += 100) {
      for (Reporter reporter : both) {
        byte[] report = reporter.poll();
        if (report == null) continue;
        messages++;
        collector.onReport("a1", report, now);
        for (Reporter listener : both) listener.onReport(report);
      }
    }
    assertTrue(both.get(0).hasClash() && both.get(1).hasClash());
    assertEquals(3, messages);
    assertEquals(Set.of("a1"), collector.status().clashes());
  }

  @Test
  void aRestartIsNoClash() {
    collector.onReport(
        "a1", new StatusReport("01", 9000, VITALS, UpdateStatus.NONE).encode(), 10_000);
    collector.onReport(
        "a1", new StatusReport("02", 300, VITALS, UpdateStatus.NONE).encode(), 11_000);
    assertEquals(Set.of(), collector.status().clashes());
    assertEquals(5, collector.status().agents());
  }

  @Test
  void aReportComesBackAsItWentButForWhatCannotBePrinted() {
    UpdateStatus sent =
        new UpdateStatus(List.of("0a", "0b"), 7, "cd", 50, 6, 5, "bad\n\033[2Jagents 9", 8);
    UpdateStatus read =
        new UpdateStatus(List.of("0a", "0b"), 7, "cd", 50, 6, 5, "bad [2Jagents 9", 8);
    assertEquals(
        new StatusReport("ff", 1, VITALS, read),
        StatusReport.decode(new StatusReport("ff", 1, VITALS, sent).encode()));
  }

  @Test
  void whatIsNoReportIsSkipped() {
    for (String line :
        List.of("agents -1", "agents x", "safe 1", "controller <b>", "x".repeat(3000))) {
      assertNull(StatusReport.decode(("formiga-status 1\n" + line).getBytes(UTF_8)), line);
    }
    assertNull(StatusReport.decode(new byte[0]));
    StatusReport least =
        StatusReport.decode("formiga-status 1\nagents 1\nnew thing".getBytes(UTF_8));
    assertFalse(new ConnectionStatus("a1", least).isBroadcaster());
  }

  private Reporter reporter() {
    return new Reporter(() -> VITALS, () -> UpdateStatus.NONE, () -> now, random.split());
  }
}
