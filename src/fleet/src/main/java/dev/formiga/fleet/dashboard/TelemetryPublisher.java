package dev.formiga.fleet.dashboard;

import dev.formiga.agent.threads.PeriodicTask;
import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Transport;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.broadcast.BroadcasterStatus;
import dev.formiga.runtime.Controller;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers {@link Watch} for a broadcaster, on a thread of its own. It sends nothing unasked, and
 * however many ask, it sends at most five telemetry messages and 40 kB a second.
 */
public final class TelemetryPublisher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TelemetryPublisher.class);
  private static final int GAP_MILLIS = 200;
  private static final int BYTES_A_GAP = Telemetry.BYTES_A_SECOND * GAP_MILLIS / 1000;

  private final Transport transport;
  private final Telemetry telemetry;
  private final Supplier<BroadcasterStatus> status;
  private final Subscription subscription;
  private final AtomicBoolean asked = new AtomicBoolean();
  private final PeriodicTask periodicTask;
  private int gapsToSkip;

  /**
   * Begins to answer, with a status that any thread may ask for.
   *
   * @param models gives the scenario that a controller was designed from, or null if there is none
   */
  public TelemetryPublisher(
      Transport transport,
      Function<Controller, @Nullable Scenario> models,
      Supplier<BroadcasterStatus> status) {
    this.transport = transport;
    this.telemetry = new Telemetry(models);
    this.status = status;
    subscription =
        transport.subscribe(Telemetry.REQUEST_TOPIC, (topic, message, retained) -> asked.set(true));
    periodicTask = new PeriodicTask("formiga-bulletin", GAP_MILLIS, this::answer);
  }

  private void answer() {
    if (gapsToSkip > 0) {
      gapsToSkip--;
    } else if (asked.getAndSet(false)) {
      BroadcasterStatus now = status.get();
      if (now.leading()) send(now);
    }
  }

  private void send(BroadcasterStatus now) {
    try {
      byte[] message = telemetry.write(now);
      transport.send(Telemetry.TOPIC, message);
      gapsToSkip = message.length / BYTES_A_GAP;
    } catch (InputException e) {
      LOG.debug("The ideal cannot be shown at this step.", e);
    }
  }

  @Override
  public void close() {
    subscription.close();
    periodicTask.close();
  }
}
