package dev.formiga.fleet.status;

import dev.formiga.agent.status.Reporter;
import dev.formiga.agent.status.StatusRequest;
import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Transport;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Polls the fleet over a transport. It gives the fleet a millisecond for each connection, and at
 * least a second, so about 1,000 answers a second arrive whatever its size. It is subscribed only
 * while it polls.
 */
public final class RollCall implements StatusPoll {
  private static final int TIME_TO_TRAVEL = 400;
  private static final int MAX_PER_MILLI = 4;
  private static final int SECONDS_TO_REPLY = 5;
  private static final String NO_ANSWER = "the broker does not answer";

  private final Transport transport;
  private int connections = -1; // This is the last count, or −1 before the first.

  /** A poll that borrows a transport. */
  public RollCall(Transport transport) {
    this.transport = transport;
  }

  /**
   * Takes about a second and a half for up to 1,000 connections, and half a second more at first.
   */
  @Override
  public synchronized FleetStatus poll() throws IOException {
    HeardResponses fleet = new HeardResponses();
    try (Subscription reports = transport.subscribe(Reporter.topic("+"), fleet::onReport);
        Subscription calls = transport.subscribe(StatusRequest.TOPIC, fleet::onRequest)) {
      Waits.await(reports.ready(), SECONDS_TO_REPLY, NO_ANSWER);
      Waits.await(calls.ready(), SECONDS_TO_REPLY, NO_ANSWER);
      if (connections < 0) connections = FleetSizeEstimator.estimate(fleet);
      int window;
      do { // A window that was far too short may have made the broker drop answers.
        window =
            Math.max(
                Reporter.MIN_GAP_MILLIS, Math.min(StatusCollector.MAX_CONNECTIONS, connections));
        fleet.request(new StatusRequest(window, 1));
        fleet.listen(window + TIME_TO_TRAVEL);
        connections = fleet.collector.size();
      } while (connections > MAX_PER_MILLI * window);
    }
    return fleet.collector.status();
  }

  /** The messages that arrive during one status poll. */
  private final class HeardResponses implements FleetSizeEstimator.Responses {
    private final StatusCollector collector = new StatusCollector();
    private final AtomicInteger reports = new AtomicInteger();
    private volatile CompletableFuture<Void> passedOn = new CompletableFuture<>();
    private volatile int fullWindow;

    void onReport(String topic, byte[] message, boolean retained) {
      if (retained) return;
      reports.incrementAndGet();
      String id = topic.substring(Reporter.topic("").length());
      collector.onReport(id, message, System.nanoTime() / 1_000_000);
    }

    void onRequest(String topic, byte[] message, boolean retained) {
      StatusRequest request = StatusRequest.decode(message);
      if (request == null || retained) return;
      if (request.oneIn() == 1) fullWindow = request.window();
      if (!passedOn.isDone()) reports.set(0);
      passedOn.complete(null);
    }

    /**
     * Waits for its own request to come back, so that a lost one is not taken for an empty fleet.
     */
    @Override
    public void request(StatusRequest request) throws IOException {
      passedOn = new CompletableFuture<>();
      transport.send(StatusRequest.TOPIC, request.encode());
      Waits.await(
          passedOn,
          SECONDS_TO_REPLY,
          "the broker did not pass on the roll call.\n  Check that its ACL lets this user call it.");
    }

    @Override
    public int listen(int millis) throws IOException {
      Waits.sleep(millis);
      if (!transport.isConnected())
        throw new IOException("the broker was lost during the roll call");
      return reports.getAndSet(0);
    }

    @Override
    public int fullWindow() {
      return fullWindow;
    }
  }
}
