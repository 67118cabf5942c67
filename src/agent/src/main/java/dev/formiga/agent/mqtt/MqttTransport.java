package dev.formiga.agent.mqtt;

import dev.formiga.agent.transport.Address;
import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Topics;
import dev.formiga.agent.transport.Transport.Handler;
import dev.formiga.agent.transport.Transport.Listener;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the subscriptions and listeners of a {@code Link} from one {@link Session} to the next. The
 * public methods are described there.
 */
public final class MqttTransport {
  private static final Logger LOG = LoggerFactory.getLogger(MqttTransport.class);

  final List<Address> brokers;
  final @Nullable SSLContext tls;
  final @Nullable String username;
  final @Nullable String password;

  private final String prefix;
  private final Reconnector redial;
  private final List<MqttSubscription> subscriptions = new CopyOnWriteArrayList<>();
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private final Object events = new Object(); // This lock keeps the calls of listeners in order.
  private volatile @Nullable Session session;
  private volatile Probes probes = new Probes(System::nanoTime);
  private volatile boolean connected;

  /** Creates a transport whose topics all begin with a prefix. It waits for {@link #start}. */
  public MqttTransport(
      String prefix,
      List<Address> brokers,
      @Nullable SSLContext tls,
      @Nullable String username,
      @Nullable String password) {
    this.prefix = prefix;
    this.brokers = brokers;
    this.tls = tls;
    this.username = username;
    this.password = password;
    this.redial = new Reconnector(this);
  }

  public void start() {
    redial.start();
  }

  public boolean isConnected() {
    return connected;
  }

  public boolean isConnecting() {
    return !connected && redial.isAccepted();
  }

  public void await(Duration timeout) throws IOException, InterruptedException {
    long end = System.nanoTime() + timeout.toNanos();
    synchronized (events) {
      while (!connected) {
        long left = end - System.nanoTime();
        if (left <= 0) throw new IOException(redial.trouble());
        TimeUnit.NANOSECONDS.timedWait(events, left);
      }
    }
  }

  public long roundTrip() {
    return probes.roundTrip();
  }

  public void measureRoundTrip() {
    Session now = session;
    if (now != null) now.outbox().probeIfIdle();
  }

  public void addListener(Listener listener) {
    synchronized (events) {
      listeners.add(listener);
      if (connected) listener.connected();
    }
  }

  public void removeListener(Listener listener) {
    listeners.remove(listener);
  }

  public synchronized Subscription subscribe(String filter, Handler handler) {
    MqttSubscription added = new MqttSubscription(prefix + filter, handler, this);
    subscriptions.add(added);
    Session now = session;
    if (now != null) {
      var unused = claim(now, added);
    }
    return added;
  }

  public boolean send(String topic, byte[] message) {
    Session now = session;
    return now != null && now.send(prefix + topic, message, topic.equals(Topics.FRAME));
  }

  public void close() {
    redial.stop();
  }

  /** Publishes at QoS 1. */
  public CompletableFuture<Void> deliver(String topic, byte[] message, boolean retained) {
    Session now = session;
    if (now == null) return CompletableFuture.failedFuture(new IOException(redial.trouble()));
    return now.deliver(prefix + topic, message, retained);
  }

  synchronized void remove(MqttSubscription gone) {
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
    for (MqttSubscription one : subscriptions) {
      if (one.refused) {
        var unused = claim(now, one);
      }
    }
  }

  private CompletableFuture<Boolean> claim(Session on, MqttSubscription one) {
    return on.subscribe(one.filter)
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
    for (MqttSubscription one : subscriptions) {
      try {
        if (one.matches(topic))
          one.handler.handle(topic.substring(prefix.length()), message, retained);
      } catch (RuntimeException e) { // Paho would drop the connection
        LOG.error("The handler of {} failed.", one.filter, e);
      }
    }
  }
}
