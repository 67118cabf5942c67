package dev.formiga.fleet.release;

import dev.formiga.agent.release.SigningKey;
import dev.formiga.agent.transport.Transport;
import dev.formiga.fleet.status.ConnectionStatus;
import dev.formiga.fleet.status.FleetStatus;
import dev.formiga.fleet.status.RollCall;
import dev.formiga.fleet.status.StatusPoll;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A planner's releases on a real broker. It calls the roll only when a release is not taken up,
 * because a roll call takes longer than many plans do. One thread calls it.
 */
public final class BrokerPlanReleases implements PlanReleases {
  private final Transport transport;
  private final SigningKey key;
  private final StatusPoll poll;
  private @Nullable ReleasePublisher publisher;
  private String digest = "";
  private long number;

  /** Borrows a transport, which need not be connected yet. */
  public BrokerPlanReleases(Transport transport, SigningKey key) {
    this.transport = transport;
    this.key = key;
    poll = new RollCall(transport);
  }

  private ReleasePublisher publisher() throws IOException {
    if (!transport.isConnected()) throw new IOException("the broker cannot be reached");
    if (publisher == null) {
      RetainedStore store = new BrokerRetainedStore(transport, key.trusted().id());
      publisher = new ReleasePublisher(store, transport.fleet(), key, System::currentTimeMillis);
    }
    return publisher;
  }

  @Override
  public Optional<Controller> fetch(long prefix) throws IOException {
    byte[] file = publisher().fetch(prefix).orElse(null);
    return file == null ? Optional.empty() : Optional.of(Controller.load("the release", file));
  }

  @Override
  public void release(Controller next, long inUse) throws IOException {
    Path file = Files.createTempFile("formiga-plan-", ".fpc");
    try {
      next.save(file);
      number = publisher().deployAfter(new Upload(file), inUse).number();
      digest = next.digest();
    } finally {
      Files.deleteIfExists(file);
    }
  }

  @Override
  public Obstacle obstacle() throws IOException {
    String keyId = key.trusted().id();
    FleetStatus fleet = poll.poll();
    List<ConnectionStatus> trusting =
        fleet.connections().stream().filter(each -> each.trusts(keyId)).toList();
    long highest = Canaries.highestNumber(trusting);
    if (highest > number) {
      publisher().numberAbove(highest);
      return new Obstacle("the fleet has heard of a release with a higher number", true);
    }
    if (trusting.stream().noneMatch(ConnectionStatus::isBroadcaster))
      return new Obstacle("no broadcaster that trusts the key " + keyId + " answers", true);
    for (ConnectionStatus each : trusting) {
      if (each.isBroadcaster() && each.report().updateStatus().refused() == number)
        return new Obstacle(
            "the broadcaster %s refused it: %s"
                .formatted(each.id(), each.report().updateStatus().problem()),
            true);
    }
    List<ConnectionStatus> lacking = trusting.stream().filter(each -> !holds(each)).toList();
    if (lacking.isEmpty())
      return new Obstacle(
          "all hold it, so the broadcaster is slow to switch or its clock is behind", false);
    if (publisher().fetch(Frame.prefix(digest)).isEmpty())
      return new Obstacle("the broker has lost it", true);
    return new Obstacle(
        "%d of %d connections, such as %s, do not hold it"
            .formatted(lacking.size(), trusting.size(), lacking.get(0).id()),
        false);
  }

  private boolean holds(ConnectionStatus connection) {
    return connection.report().updateStatus().holds().equals(digest);
  }
}
