package dev.formiga.agent.release;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.threads.PeriodicTask;
import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Transport;
import dev.formiga.runtime.UnusableFileException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs an {@link Updater} on a connection of its own, so that no frame waits behind a download. */
public final class Updates implements Closeable {
  private static final int TICK_MILLIS = 200;
  private static final int TICKS_TO_ASK_AGAIN = 150;

  private final Updater updater;
  private final Transport transport;
  private final PeriodicTask ticker;
  private final Map<String, Subscription> subscriptions = new HashMap<>();
  private long stalledTicks;
  private boolean closed;

  /**
   * Gives the host the controller in the state folder, if there is one, and begins to follow the
   * releases of these keys.
   *
   * @param id decides which trials it takes part in; null for all of them
   * @throws UnusableFileException if the folder is in use, or is from a newer Formiga
   */
  public Updates(
      LinkOptions options, @Nullable String id, List<TrustedKey> keys, Path state, Host host)
      throws IOException {
    this(new Updater(options.qualifiedName(), id, keys, state, host), Link.open(options));
  }

  /**
   * Runs an updater over any transport, and closes both when it is closed. Give it a transport that
   * carries no frames.
   */
  public Updates(Updater updater, Transport transport) {
    this.updater = updater;
    this.transport = transport;
    this.ticker = new PeriodicTask("formiga-release", TICK_MILLIS, this::tick);
    updateSubscriptions();
  }

  /** Returns which release this process holds, and how far it has come with the next. */
  public UpdateStatus standing() {
    return updater.status();
  }

  /** Returns its transport, which others may share for messages that are not urgent. */
  public Transport transport() {
    return transport;
  }

  @Override
  public void close() throws IOException {
    synchronized (this) {
      closed = true;
      updater.close();
    }
    ticker.close();
    transport.close();
  }

  private synchronized void receive(String topic, byte[] message, boolean retained) {
    if (closed) return;
    updater.receive(topic, message);
    updateSubscriptions();
  }

  /**
   * Polls the updater. A download that makes no progress subscribes again after 30 s, 60 s, 120 s
   * and so on. The waits double so that a slow network eventually has time to deliver a piece.
   */
  private synchronized void tick() {
    if (closed) return;
    updater.poll();
    stalledTicks = standing().fetched() < 0 ? 0 : stalledTicks + 1;
    if (stalledTicks % TICKS_TO_ASK_AGAIN == 0
        && Long.bitCount(stalledTicks / TICKS_TO_ASK_AGAIN) == 1) {
      subscriptions.replaceAll(
          (topic, old) -> {
            old.close();
            return subscribe(topic);
          });
    }
    updateSubscriptions();
  }

  private synchronized void updateSubscriptions() {
    Set<String> wanted = updater.wanted();
    if (wanted.equals(subscriptions.keySet())) return;
    stalledTicks = 0;
    subscriptions.forEach(
        (topic, subscription) -> {
          if (!wanted.contains(topic)) subscription.close();
        });
    subscriptions.keySet().retainAll(wanted);
    for (String topic : wanted) subscriptions.computeIfAbsent(topic, this::subscribe);
  }

  private Subscription subscribe(String topic) {
    return transport.subscribe(topic, this::receive);
  }
}
