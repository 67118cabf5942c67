package dev.formiga.agent.mqtt;

import dev.formiga.agent.transport.Address;
import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Topics;
import dev.formiga.agent.transport.Transport.ConnectionListener;
import dev.formiga.agent.transport.Transport.Handler;
import dev.formiga.agent.transport.Transport.Outage;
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
 * Keeps the subscriptions and listeners of a {@code Link} from one {@link Session} to the next. A
 * public method with no comment is described in {@code Link}.
 */
public final class MqttTransport {
  private static final Logger LOG = LoggerFactory.getLogger(MqttTransport.class);

  final List<Address> brokers;
  final @Nullable SSLContext tls;
  final @Nullable String username;
  final @Nullable String password;

  private final String prefix;
  private final Reconnector reconnector;
  private final List<MqttSubscription> subscriptions = new CopyOnWriteArrayList<>();
  private final List<ConnectionListener> listeners = new CopyOnWriteArrayList<>();

  /** This lock keeps the calls of listeners in order. */
  private final Object listenerLock = new Object();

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
    this.reconnector = new Reconnector(this);
  }

  public void start() {
    reconnector.start();
  }

  public boolean isConnected() {
    return connected;
  }

  public Outage outage() {
    return reconnector.outage();
  }

  public boolean isConnecting() {
    return !connected && reconnector.isAccepted();
  }

  public void await(Duration timeout) throws IOException, InterruptedException {
    long end = System.nanoTime() + timeout.toNanos();
    synchronized (listenerLock) {
      while (!connected) {
        long left = end - System.nanoTime();
        if (left <= 0) throw new IOException(outage().reason());
        TimeUnit.NANOSECONDS.timedWait(listenerLock, left);
      }
    }
  }

  public long roundTrip() {
    return probes.roundTrip();
  }

  /**
   * The nanoseconds for which a message that arrives now may have waited, in the broker or in this
   * process. It grows until the next {@link #probe} is answered.
   */
  public long maxDelay() {
    return probes.maxDelay();
  }

  /** Pings the broker, even if earlier pings are unanswered. */
  public void probe() {
    Session current = session;
    if (current != null) current.sendQueue().probe();
  }

  public void measureRoundTrip() {
    Session current = session;
    if (current != null) current.sendQueue().probeIfIdle();
  }

  public void addListener(ConnectionListener listener) {
    synchronized (listenerLock) {
      listeners.add(listener);
      if (connected) listener.connected();
    }
  }

  public void removeListener(ConnectionListener listener) {
    listeners.remove(listener);
  }

  public synchronized Subscription subscribe(String filter, Handler handler) {
    MqttSubscription added = new MqttSubscription(prefix + filter, handler, this);
    subscriptions.add(added);
    Session current = session;
    if (current != null) {
      var unused = requestSubscription(current, added);
    }
    return added;
  }

  public boolean send(String topic, byte[] message) {
    Session current = session;
    return current != null && current.send(prefix + topic, message, topic.equals(Topics.FRAME));
  }

  /** Whether a message would be sent at once, and so could neither grow old nor be dropped here. */
  public boolean isClear() {
    Session current = session;
    return current != null && current.sendQueue().isClear();
  }

  public void close() {
    reconnector.stop();
  }

  /** Publishes at QoS 1. */
  public CompletableFuture<Void> deliver(String topic, byte[] message, boolean retained) {
    Session current = session;
    if (current == null) return CompletableFuture.failedFuture(new IOException(outage().reason()));
    return current.deliver(prefix + topic, message, retained);
  }

  synchronized void remove(MqttSubscription subscription) {
    Session current = session;
    if (!subscriptions.remove(subscription) || current == null) return;
    if (subscriptions.stream().noneMatch(other -> other.filter.equals(subscription.filter))) {
      current.unsubscribe(subscription.filter);
    }
  }

  /** Subscribes on a new session. The result completes when the broker has answered each. */
  synchronized CompletableFuture<Void> useSession(Session next) {
    probes = next.probes();
    session = next;
    return CompletableFuture.allOf(
        subscriptions.stream()
            .map(subscription -> requestSubscription(next, subscription))
            .toArray(CompletableFuture<?>[]::new));
  }

  /**
   * Repeats the subscriptions that the broker refused, as a cluster does while it elects a leader.
   */
  synchronized void retryRefusedSubscriptions(Session current) {
    for (MqttSubscription subscription : subscriptions) {
      if (subscription.refused) {
        var unused = requestSubscription(current, subscription);
      }
    }
  }

  private CompletableFuture<Boolean> requestSubscription(
      Session current, MqttSubscription subscription) {
    return current
        .subscribe(subscription.filter)
        .handle(
            (granted, failure) -> {
              if (failure != null && !subscription.refused)
                LOG.warn("Cannot subscribe to {}: {}.", subscription.filter, failure.getMessage());
              subscription.refused = failure != null;
              return failure == null && subscription.ready().complete(null);
            });
  }

  void setConnected(boolean up) {
    if (!up) session = null;
    synchronized (listenerLock) {
      if (connected == up) return;
      connected = up;
      for (ConnectionListener listener : listeners) {
        try {
          if (up) listener.connected();
          else listener.disconnected();
        } catch (RuntimeException e) {
          LOG.error("A listener failed.", e);
        }
      }
      listenerLock.notifyAll();
    }
  }

  void dispatch(String topic, byte[] message, boolean retained) {
    for (MqttSubscription subscription : subscriptions) {
      try {
        if (subscription.matches(topic))
          subscription.handler.handle(topic.substring(prefix.length()), message, retained);
      } catch (RuntimeException e) { // Otherwise Paho would drop the connection.
        LOG.error("The handler of {} failed.", subscription.filter, e);
      }
    }
  }
}
