package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.release.Release;
import dev.formiga.agent.release.TrustedKey;
import dev.formiga.agent.release.transfer.ReleaseTopics;
import dev.formiga.fleet.planner.PlannerListener;
import dev.formiga.testing.Await;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplanCommandTest {
  /** Its first plan ended long ago, so the planner has no multiple to wait for. */
  private static final String SCENARIO =
      """
      plant: {type: grid, rows: ["..."]}
      cost: col*sin(t)
      start: 2020-01-01T00:00Z
      period: 1 min
      horizon: 120
      safe_action: stay
      replan: {every: 60}
      """;

  @TempDir Path folder;

  @Test
  void itReleasesUnderTheShippedAclAndStatusSaysWhenItHasDied() throws Exception {
    Path scenario = Files.writeString(folder.resolve("s.yaml"), SCENARIO);
    Run.formiga("keygen", "-o", folder.resolve("k")).succeeded();
    TrustedKey key = TrustedKey.load(folder.resolve("k.pub"));
    try (Site site = new Site(folder)) {
      String url = site.mosquitto();
      CompletableFuture<byte[]> signed = new CompletableFuture<>();
      site.link(url, "a1")
          .subscribe(
              new ReleaseTopics(key.id()).release(),
              (topic, message, old) -> signed.complete(message));
      Object[] replan =
          with(
              site.arguments(url, "planner"), "replan", scenario, "--key", folder.resolve("k.key"));
      try (PlannerListener listener = new PlannerListener(site.link(url, "viewer"));
          Child unused = Child.formiga(folder, replan)) {
        Await.until(
            "it has released a plan",
            () -> listener.status().filter(its -> its.plans() > 0).isPresent());
      }
      Run status = Run.formiga(with(site.arguments(url, "viewer"), "status", "--json"));
      assertTrue(status.json().get("planner") instanceof Map<?, ?>, status.out());
      Map<?, ?> planner = (Map<?, ?>) status.json().get("planner");
      assertEquals("silent", planner.get("state"));
      Release release =
          Release.open(signed.get(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS), key, Site.FLEET);
      assertEquals(release.manifest().digest(), planner.get("digest"));
    }
  }

  @Test
  void aScenarioWithNoReplanIsRefusedAtOnce() {
    Run.formiga("replan", Run.example("dosing"), "--key", "k.key", "--fleet", "ward")
        .refused("dosing.yaml", "replan: {every: 10}");
  }

  private static Object[] with(List<Object> connection, Object... command) {
    List<Object> all = new ArrayList<>(List.of(command));
    all.addAll(connection);
    return all.toArray();
  }
}
