package dev.formiga.bench;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.release.SigningKey;
import dev.formiga.fleet.release.BrokerRetainedStore;
import dev.formiga.fleet.release.ReleasePublisher;
import dev.formiga.fleet.release.Upload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The job of signing a controller and putting it on a broker. */
final class Deployment {
  private Deployment() {}

  /** Every call has a key of its own, so none finds the file already there. */
  static Job of(Path law, String broker) throws IOException {
    Path keyFile = law.resolveSibling("bench.key");
    SigningKey.generate().save(keyFile, law.resolveSibling("bench.pub"));
    return new Job(
        "deploy",
        "1 MB",
        List.of("deploy", law, "--key", keyFile, "--broker", broker, "--fleet", "bench"),
        () -> {
          SigningKey key = SigningKey.generate();
          try (Link link =
              Link.open(LinkOptions.of("bench", broker)).await(Duration.ofSeconds(10))) {
            new ReleasePublisher(
                    new BrokerRetainedStore(link, key.trusted().id()),
                    "bench",
                    key,
                    System::currentTimeMillis)
                .deploy(new Upload(law));
          }
        });
  }
}
