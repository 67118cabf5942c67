package dev.formiga.agent.link;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connection to one fleet's topics that keeps itself up: it may be opened before its broker is,
 * and outlives the broker's restart. Topics are given without the fleet's prefix. Nothing is queued
 * while it is down. Any thread may call it, and only {@link #await} and {@link #close} block.
 */
public final class Link implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Link.class);

  /** Takes messages, one at a time. While it works, every message on the link waits. */
  @FunctionalInterface
  public interface Handler {
    /** Takes a message. {@code retained} says that the broker had stored it. */
    void handle(String topic, byte[] message, boolean retained);
  }

  /** Hears when the link comes and goes. Its methods must not block. */
  @FunctionalInterface
  public interface Listener {
    /** The link is up, and the broker has answered every subscription made so far. */
    void connected();

    /** The link is down. */
    default void disconnected() {}
  }

  private final LinkOptions options;
  private final String prefix;
  private final Reconnector redial;
  private final List<Subscription> subscriptions = new CopyOnWriteArrayList<>();
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private final Object events = new Object(); // keeps listeners' news in order
  private volatile @Nullable Session session;
  private volatile Probes probes = new Probes(System::nanoTime);
  private volatile boolean connected;

  private Link(LinkOptions options) {
    this.options = options;
    this.prefix = options.prefix();
    this.redial = new Reconnector(this);
  }

  /** Starts to connect, and returns at once. */
  public static Link open(LinkOptions options) {
    Link link = new Link(options);
    link.redial.start();
    return link;
  }

  /** What it was opened with, and another link can be. */
  public LinkOptions options() {
    return options;
  }

  /** Whether it is up now. */
  public boolean isConnected() {
    return connected;
  }

  /** Whether a broker has been reached and is still being greeted, as takes long on a slow link. */
  public boolean isConnecting() {
    return !connected && redial.isAccepted();
  }

  /**
   * Waits until it is up, and returns it.
   *
   * @throws IOException with the reason why it is not, once the time is over
   */
  public Link await(Duration patience) throws IOException, InterruptedException {
    long end = System.nanoTime() + patience.toNanos();
    synchronized (events) {
      while (!connected) {
        long left = end - System.nanoTime();
        if (left <= 0) throw new IOException(redial.trouble());
        TimeUnit.NANOSECONDS.timedWait(events, left);
      }
    }
    return this;
  }

  /**
   * The nanoseconds that the latest round trip to the broker took, or the age of a probe that is
   * still unanswered if that is greater. It is measured before a connection's first message, and
   * every two seconds after that. The answer to a probe waits behind the messages that the broker
   * sent before it, but not for a handler until ten messages are waiting for that handler too.
   *
   * <p>While the link is down, this describes its last connection, and before the first it is 0. It
   * neither blocks nor allocates.
   */
  public long roundTrip() {
    return probes.roundTrip();
  }

  /** Sends a probe now, unless one is unanswered or the link is down. A handler may call it. */
  public void measureRoundTrip() {
    Session now = session;
    if (now != null) now.outbox().probeIfIdle();
  }

  /** Adds a listener, and tells it at once if the link is up. */
  public void listen(Listener listener) {
    synchronized (events) {
      listeners.add(listener);
      if (connected) listener.connected();
    }
  }

  /** Removes a listener. */
  public void forget(Listener listener) {
    listeners.remove(listener);
  }

  /**
   * Hands a handler every message that matches a filter, until that is closed. QoS 1 adds little,
   * as no session outlives its connection, and on NATS it waits for the cluster to have a leader.
   */
  public synchronized Subscription subscribe(String filter, int qos, Handler handler) {
    Subscription added = new Subscription(prefix + filter, qos, handler, this::remove);
    subscriptions.add(added);
    Session now = session;
    if (now != null) {
      var unused = claim(now, added);
    }
    return added;
  }

  /**
   * Publishes at QoS 0, or returns false if the link is down. While the uplink cannot keep up,
   * messages wait for at most five seconds, and the oldest are dropped. A frame waits only until
   * the next one is sent. Order is kept within a topic, and a QoS 0 message may overtake one at QoS
   * 1.
   */
  public boolean send(String topic, byte[] message) {
    Session now = session;
    return now != null && now.send(prefix + topic, message, topic.equals(Topics.FRAME));
  }

  /** Publishes at QoS 1. The result completes when the broker has it, or with an IOException. */
  public CompletableFuture<Void> deliver(String topic, byte[] message) {
    return deliver(topic, message, false);
  }

  /** Like {@link #deliver}, and the broker keeps it for later subscribers. Empty erases it. */
  public CompletableFuture<Void> retain(String topic, byte[] message) {
    return deliver(topic, message, true);
  }

  /** Disconnects for good, after a short wait for what is still to be sent. */
  @Override
  public void close() {
    redial.stop();
  }

  private CompletableFuture<Void> deliver(String topic, byte[] message, boolean retained) {
    Session now = session;
    if (now == null) return CompletableFuture.failedFuture(new IOException(redial.trouble()));
    return now.deliver(prefix + topic, message, retained);
  }

  private synchronized void remove(Subscription gone) {
    Session now = session;
    if (!subscriptions.remove(gone) || now == null) return;
    if (subscriptions.stream().noneMatch(other -> other.filter.equals(gone.filter))) {
      now.unsubscribe(gone.filter);
    }
  }

  /** Subscribes on a new session. The result completes when the broker has answered each. */
  synchronized CompletableFuture<Void> adopt(Session next) {
    probes = next.probes();
    session = next;
    return CompletableFuture.allOf(
        subscriptions.stream().map(one -> claim(next, one)).toArray(CompletableFuture<?>[]::new));
  }

  /** Asks again for what the broker refused, which a cluster does while it elects a leader. */
  synchronized void reclaim(Session now) {
    for (Subscription one : subscriptions) {
      if (one.refused) {
        var unused = claim(now, one);
      }
    }
  }

  private CompletableFuture<Boolean> claim(Session on, Subscription one) {
    return on.subscribe(one.filter, one.qos)
        .handle(
            (granted, failure) -> {
              if (failure != null && !one.refused)
                LOG.warn("Cannot subscribe to {}: {}.", one.filter, failure.getMessage());
              one.refused = failure != null;
              return failure == null && one.ready().complete(null);
            });
  }

  void announce(boolean up) {
    if (!up) session = null;
    synchronized (events) {
      if (connected == up) return;
      connected = up;
      for (Listener listener : listeners) {
        try {
          if (up) listener.connected();
          else listener.disconnected();
        } catch (RuntimeException e) {
          LOG.error("A listener failed.", e);
        }
      }
      events.notifyAll();
    }
  }

  void dispatch(String topic, byte[] message, boolean retained) {
    for (Subscription one : subscriptions) {
      try {
        if (one.matches(topic))
          one.handler.handle(topic.substring(prefix.length()), message, retained);
      } catch (RuntimeException e) { // Paho would drop the connection
        LOG.error("The handler of {} failed.", one.filter, e);
      }
    }
  }
}
