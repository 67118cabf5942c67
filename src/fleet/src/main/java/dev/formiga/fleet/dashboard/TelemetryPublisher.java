package dev.formiga.fleet.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.formiga.agent.threads.PeriodicTask;
import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Transport;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.broadcast.BroadcasterSnapshot;
import dev.formiga.fleet.page.PageData;
import dev.formiga.runtime.Controller;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers {@link Watch} for a broadcaster. It sends nothing unasked, and however many ask, it sends
 * at most five bulletins and 40 kB of pictures a second. Each kind has a thread of its own, so that
 * a large picture delays neither a frame nor a bulletin.
 */
public final class TelemetryPublisher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TelemetryPublisher.class);
  private static final int GAP_MILLIS = 200;
  private static final int BYTES_A_GAP = FleetPictures.BYTES_A_SECOND * GAP_MILLIS / 1000;

  private final Transport transport;
  private final Supplier<BroadcasterSnapshot> snapshots;
  private final Telemetry telemetry;
  private final FleetPictures pictures;
  private final AtomicBoolean bulletinWanted = new AtomicBoolean();
  private final AtomicBoolean picturesWanted = new AtomicBoolean();
  private final Subscription subscription;
  private final List<PeriodicTask> periodicTasks;
  private int gapsToSkip;

  /**
   * Begins to answer, with snapshots that any thread may ask for.
   *
   * @param models gives the scenario that a controller was designed from, or null if there is none
   */
  public TelemetryPublisher(
      Transport transport,
      Function<Controller, @Nullable Scenario> models,
      Supplier<BroadcasterSnapshot> snapshots) {
    this.transport = transport;
    this.snapshots = snapshots;
    telemetry = new Telemetry(models);
    pictures = new FleetPictures(models);
    subscription =
        transport.subscribe(
            Bulletin.REQUEST_TOPIC,
            (topic, message, retained) -> {
              bulletinWanted.set(true);
              picturesWanted.set(true);
            });
    periodicTasks =
        List.of(
            new PeriodicTask("formiga-bulletin", GAP_MILLIS, this::sendBulletin),
            new PeriodicTask("formiga-pictures", GAP_MILLIS, this::sendPictures));
  }

  private void sendBulletin() {
    if (!bulletinWanted.getAndSet(false)) return;
    BroadcasterSnapshot now = snapshots.get();
    if (now.status().leading()) send(telemetry.write(now).data());
  }

  private void sendPictures() {
    try {
      if (gapsToSkip > 0) {
        gapsToSkip--;
        pictures.keepUp(snapshots.get());
      } else if (picturesWanted.getAndSet(false)) {
        BroadcasterSnapshot now = snapshots.get();
        if (now.status().leading()) gapsToSkip = send(pictures.draw(now)) / BYTES_A_GAP;
      }
    } catch (InputException e) {
      LOG.debug("The model cannot be drawn at this step.", e);
    }
  }

  /** Returns the number of bytes that it sent. */
  private int send(Map<String, Object> data) {
    byte[] message = PageData.json(data).getBytes(UTF_8);
    transport.send(Bulletin.TOPIC, message);
    return message.length;
  }

  @Override
  public void close() {
    subscription.close();
    periodicTasks.forEach(PeriodicTask::close);
  }
}
