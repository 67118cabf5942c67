package dev.formiga.fleet.release;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.release.Release;
import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.agent.status.StatusReport;
import dev.formiga.agent.status.Vitals;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.scenario.ScenarioBuilder;
import dev.formiga.fleet.status.ConnectionStatus;
import dev.formiga.fleet.status.FleetStatus;
import dev.formiga.runtime.Controller;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** A release must serve every class that is running. */
class ClassReleaseTest {
  private static final Scenario SWITCH =
      Scenario.parse(
          """
          plant: {type: markov, states: 1, actions: 2, transitions: {0: [[1]], 1: [[1]]}}
          cost: action
          safe_action: nominal
          """);

  private static Controller fleet(String... classes) {
    ScenarioBuilder builder = Scenario.fleet().horizon(2);
    for (String name : classes) builder.agentClass(name, SWITCH, 10);
    return Synthesizer.synthesize(builder.build()).controller();
  }

  @Test
  void aRunMayGainAClassButNotLoseOne() {
    assertEquals(Optional.empty(), Compatibility.conflict(fleet("a", "b"), fleet("c", "b", "a")));
    assertEquals(
        Optional.of("it lacks the running class b"),
        Compatibility.conflict(fleet("a", "b"), fleet("a")));
  }

  @Test
  void theCanariesIncludeARareClassWhateverTheirShare() throws IOException {
    UpdateStatus trusting = new UpdateStatus(List.of("ab"), 0, "", -1, 0, 0, "", 0);
    List<ConnectionStatus> all = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      Vitals vitals = new Vitals(1, 0, "cd", 0, 0, i == 0 ? "rare" : "common", Map.of());
      byte[] report = new StatusReport("ef", 1, vitals, trusting).encode();
      all.add(
          new ConnectionStatus("agent" + i, Objects.requireNonNull(StatusReport.decode(report))));
    }
    FleetStatus status = new FleetStatus(all);
    assertEquals(1, Objects.requireNonNull(status.byClass().get("rare")).agents());
    for (long number = 1; number <= 20; number++) {
      Canaries canaries = new Canaries(() -> status, 0, Duration.ZERO, () -> 0);
      canaries.pollFleet("ab");
      assertTrue(Release.rank("agent0", number) < canaries.choose(number));
    }
  }
}
