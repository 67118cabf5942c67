package dev.formiga.cli.release;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.release.TrustedKey;
import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.cli.options.Arguments;
import dev.formiga.cli.options.ConnectionOptions;
import dev.formiga.cli.options.Flags;
import dev.formiga.fleet.broadcast.Broadcaster;
import dev.formiga.fleet.metrics.Metrics;
import dev.formiga.fleet.node.BroadcasterReporting;
import dev.formiga.fleet.release.Rollouts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin that gives a broadcaster its releases, reports and metrics. */
public final class BroadcastReleaseOptions extends ReleaseOptions {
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

  /** Starts to take releases, report and serve metrics. Call it before the broadcaster starts. */
  public void start(Link link, ConnectionOptions connection, Broadcaster broadcaster)
      throws IOException {
    String id = connection.id(givenId);
    Supplier<UpdateStatus> updateStatus = followReleases(link, broadcaster);
    closeLater(BroadcasterReporting.start(link, id, broadcaster, updateStatus));
    serveMetrics(() -> Metrics.of(broadcaster, updateStatus));
  }

  private Supplier<UpdateStatus> followReleases(Link link, Broadcaster broadcaster)
      throws IOException {
    Duration switchAfter = Arguments.seconds("--switch-after", seconds);
    List<TrustedKey> keys = keys();
    if (keys.isEmpty()) return () -> UpdateStatus.NONE;
    // Agents guard against a replay themselves, so a broadcaster can do without lasting state.
    Path folder = state != null ? state : closeLater(ScratchFolder.create()).path();
    return closeLater(
            new Rollouts(
                link,
                () -> Link.open(link.options()),
                keys,
                folder,
                broadcaster,
                switchAfter,
                Flags::message))
        ::updateStatus;
  }
}
