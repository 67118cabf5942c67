package dev.formiga.cli.release;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.release.Release;
import dev.formiga.agent.release.SigningKey;
import dev.formiga.cli.options.Arguments;
import dev.formiga.cli.options.ConnectionOptions;
import dev.formiga.cli.output.Output;
import dev.formiga.fleet.release.Adoption;
import dev.formiga.fleet.release.BrokerRetainedStore;
import dev.formiga.fleet.release.Canaries;
import dev.formiga.fleet.release.ReleasePublisher;
import dev.formiga.fleet.status.RollCall;
import dev.formiga.fleet.status.StatusPoll;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** A mixin for what deploy and rollback have in common. */
final class DeployOptions {
  /** Publishes one release. */
  interface ReleaseStep {
    Release run(ReleasePublisher publisher, Canaries canaries) throws IOException;
  }

  @SuppressWarnings("NullAway.Init")
  @Option(
      names = "--key",
      required = true,
      paramLabel = "NAME.key",
      order = 1,
      description = "The private key that signs the release.")
  private Path keyFile;

  @Option(
      names = "--wait",
      order = 10,
      description = "End only when every agent that trusts the key runs the release.")
  private boolean waits;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      order = 11,
      description = "How long to wait for broadcasters and agents. Default: 120.")
  private double seconds = 120;

  /** Publishes a release whose canaries are the broadcasters and this percentage of the agents. */
  int run(ConnectionOptions connection, Output print, double percent, ReleaseStep step)
      throws IOException, InterruptedException {
    Duration timeout = Arguments.seconds("--timeout", seconds);
    SigningKey key = SigningKey.load(keyFile);
    String keyId = key.trusted().id();
    try (Link link = connection.connect()) {
      String fleet = link.options().qualifiedName();
      StatusPoll statusPoll = new RollCall(link);
      BrokerRetainedStore store = new BrokerRetainedStore(link, keyId);
      Canaries canaries = new Canaries(statusPoll, percent, timeout, System::nanoTime);
      Release release =
          step.run(new ReleasePublisher(store, fleet, key, System::currentTimeMillis), canaries);
      if (percent > 0) {
        print.line("Canaries that fetched, verified and loaded it: %d.", canaries.agents());
      }

      Map<String, Object> result = new LinkedHashMap<>();
      result.put("release", release.number());
      result.put("digest", release.manifest().digest());
      result.put("bytes", release.manifest().bytes());
      result.put("key", keyId);
      if (release.manifests().size() > 1)
        result.put("previous", release.manifests().get(1).digest());
      print.line(
          "Release %d for %s: controller %s.", release.number(), fleet, result.get("digest"));
      if (!canaries.includeBroadcaster()) {
        print.line("No broadcaster that trusts the key answered, so none has checked it yet.");
      }
      if (waits) {
        result.put("agents", Adoption.await(statusPoll, keyId, release, timeout));
        print.line("All %d agents that trust the key run it.", result.get("agents"));
      } else {
        print.line("Agents that trust the key %s will take it. See formiga status.", keyId);
      }
      print.json(result);
    }
    return 0;
  }
}
