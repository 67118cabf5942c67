package dev.formiga.agent.status;

import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.agent.threads.PeriodicTask;
import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Topics;
import dev.formiga.agent.transport.Transport;
import java.io.Closeable;
import java.security.SecureRandom;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes status reports over a transport, so that operators and broadcasters see this process.
 */
public final class Reporting implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Reporting.class);
  private static final int TICK_MILLIS = 100;
  private static final int UNECHOED_BEFORE_WARNING = 3;

  private final Transport transport;
  private final String id;

  private final Reporter reporter;
  private final List<Subscription> subscriptions;
  private final AtomicInteger unechoed = new AtomicInteger();
  private final PeriodicTask ticker;

  /** Begins to report. The suppliers are called from a thread of its own. */
  public Reporting(
      Transport transport,
      String id,
      Supplier<Vitals> vitals,
      Supplier<UpdateStatus> updateStatus) {

    if (!Topics.isName(id)) throw new IllegalArgumentException("an id is " + Topics.NAME_RULE);
    this.transport = transport;
    this.id = id;

    SplittableRandom random = new SplittableRandom(new SecureRandom().nextLong());
    reporter = new Reporter(vitals, updateStatus, () -> System.nanoTime() / 1_000_000, random);
    Transport.Handler handler = this::onMessage;
    subscriptions =
        List.of(
            transport.subscribe(StatusRequest.TOPIC, handler),
            transport.subscribe(Reporter.topic(id), handler));
    transport.addListener(reporter);
    this.ticker = new PeriodicTask("formiga-status", TICK_MILLIS, this::tick);
  }

  /** Whether another process was found to have this id within the last minute. */
  public boolean hasClash() {
    return reporter.hasClash();
  }

  @Override
  public void close() {
    ticker.close();
    transport.removeListener(reporter);
    subscriptions.forEach(Subscription::close);
  }

  private void onMessage(String topic, byte[] message, boolean retained) {
    if (topic.equals(StatusRequest.TOPIC)) {
      reporter.onStatusRequest(message);
      return;
    }
    unechoed.set(0);
    if (!retained && reporter.onReport(message)) {
      LOG.warn("Id clash: two agents have the id \"{}\". Give each its own.", id);
    }
  }

  private void tick() {
    byte[] report = reporter.poll();
    if (report == null || !transport.isConnected()) return;
    if (unechoed.incrementAndGet() == UNECHOED_BEFORE_WARNING) {
      LOG.warn("The broker drops the reports of \"{}\". Its ACL may want the user name as id.", id);
    }
    transport.send(Reporter.topic(id), report);
  }
}
