package dev.formiga.fleet.watch;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.Subscription;
import dev.formiga.agent.link.Ticker;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.broadcast.Status;
import dev.formiga.runtime.Controller;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers {@link Watch} for a broadcaster, on a thread of its own. It sends nothing unasked, and
 * however many ask, at most five bulletins and 40 kB a second.
 */
public final class BulletinDesk implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(BulletinDesk.class);
  private static final int GAP_MILLIS = 200;
  private static final int BYTES_A_GAP = Bulletin.BYTES_A_SECOND * GAP_MILLIS / 1000;

  private final Link link;
  private final Bulletin bulletin;
  private final Supplier<Status> status;
  private final Subscription subscription;
  private final AtomicBoolean asked = new AtomicBoolean();
  private final Ticker ticker;
  private int gapsToSkip;

  /**
   * Begins to answer, with a status that any thread may ask for.
   *
   * @param models gives the scenario that a controller was designed from, or null if there is none
   */
  public BulletinDesk(
      Link link, Function<Controller, @Nullable Scenario> models, Supplier<Status> status) {
    this.link = link;
    this.bulletin = new Bulletin(models);
    this.status = status;
    subscription = link.subscribe(Bulletin.ASK, 0, (topic, message, retained) -> asked.set(true));
    ticker = new Ticker("formiga-bulletin", GAP_MILLIS, this::answer);
  }

  private void answer() {
    if (gapsToSkip > 0) {
      gapsToSkip--;
    } else if (asked.getAndSet(false)) {
      Status now = status.get();
      if (now.leading()) send(now);
    }
  }

  private void send(Status now) {
    try {
      byte[] message = bulletin.write(now);
      link.send(Bulletin.TOPIC, message);
      gapsToSkip = message.length / BYTES_A_GAP;
    } catch (InputException e) {
      LOG.debug("The ideal cannot be shown at this step.", e);
    }
  }

  @Override
  public void close() {
    subscription.close();
    ticker.close();
  }
}
