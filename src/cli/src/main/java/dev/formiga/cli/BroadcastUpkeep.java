package dev.formiga.cli;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.Topics;
import dev.formiga.agent.release.Standing;
import dev.formiga.agent.release.TrustedKey;
import dev.formiga.agent.status.Reporting;
import dev.formiga.agent.status.Vitals;
import dev.formiga.fleet.broadcast.Broadcaster;
import dev.formiga.fleet.metrics.Metrics;
import dev.formiga.fleet.release.Rollouts;
import dev.formiga.runtime.RandomStreams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin that gives a broadcaster its releases, reports and metrics. */
final class BroadcastUpkeep extends Upkeep {
  @Option(
      names = "--id",
      paramLabel = "ID",
      order = 29,
      description = "Its name in status. Default: its user name, or a random one.")
  private @Nullable String givenId;

  @Option(
      names = "--switch-after",
      paramLabel = "SECONDS",
      order = 32,
      description =
          "Wait this long for all agents to hold a release; then most will do. Default: 60.")
  private double seconds = 60;

  /** Call it before the station starts. */
  void start(Link link, @Nullable String user, Broadcaster broadcaster) throws IOException {
    if (givenId != null) Connection.requireName("--id", givenId);
    String fallback = user != null && Topics.isName(user) ? user : RandomStreams.newId();
    Supplier<Standing> standing = follow(link, broadcaster);
    Supplier<Vitals> vitals =
        () -> new Vitals(0, 0, broadcaster.status().controller().digest(), -1, 0);
    keep(new Reporting(link, givenId == null ? fallback : givenId, vitals, standing));
    serve(() -> Metrics.of(broadcaster, standing));
  }

  private Supplier<Standing> follow(Link link, Broadcaster broadcaster) throws IOException {
    Duration patience = Live.seconds("--switch-after", seconds);
    List<TrustedKey> keys = keys();
    if (keys.isEmpty()) return () -> Standing.NONE;
    Path folder = state != null ? state : scratch();
    return keep(new Rollouts(link.options(), keys, folder, broadcaster, patience))::standing;
  }

  /** Agents guard against a replay themselves, so a broadcaster can do without lasting state. */
  private Path scratch() throws IOException {
    Path folder = Files.createTempDirectory("formiga-state-");
    keep(
        () -> {
          try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) Files.delete(file);
          }
        });
    return folder;
  }
}
