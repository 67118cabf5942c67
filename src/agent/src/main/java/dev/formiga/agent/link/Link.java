package dev.formiga.agent.link;

import dev.formiga.agent.mqtt.MqttTransport;
import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * The transport over an MQTT broker. It connects in the background and reconnects by itself, so it
 * may be opened before its broker has started. Nothing is queued while it is disconnected. Only
 * {@link #await} and {@link #close} block.
 */
public final class Link implements Transport {
  private final LinkOptions options;
  private final MqttTransport mqtt;

  private Link(LinkOptions options) {
    this.options = options;
    LinkOptions.Login login = options.login();
    mqtt =
        new MqttTransport(
            options.prefix(),
            options.brokers(),
            options.tls(),
            login == null ? null : login.username(),
            login == null ? null : login.password());
  }

  /** Starts to connect, and returns at once. */
  public static Link open(LinkOptions options) {
    Link link = new Link(options);
    link.mqtt.start();
    return link;
  }

  /** Returns the options that it was opened with. */
  public LinkOptions options() {
    return options;
  }

  /**
   * Waits until the link is connected, and returns it.
   *
   * @throws IOException with the reason, if it is not connected within the timeout
   */
  public Link await(Duration timeout) throws IOException, InterruptedException {
    mqtt.await(timeout);
    return this;
  }

  /**
   * Returns whether a broker has accepted the socket and the handshake is still under way, which
   * takes long on a slow network.
   */
  public boolean isConnecting() {
    return mqtt.isConnecting();
  }

  @Override
  public boolean isConnected() {
    return mqtt.isConnected();
  }

  @Override
  public Outage outage() {
    return mqtt.outage();
  }

  @Override
  public String fleet() {
    return options.qualifiedName();
  }

  @Override
  public String fullName(String topic) {
    return options.prefix() + topic;
  }

  @Override
  public Subscription subscribe(String filter, Handler handler) {
    return mqtt.subscribe(filter, handler);
  }

  /**
   * Publishes at QoS 0, or returns false if the link is down. While the uplink cannot keep up,
   * messages wait for at most five seconds, and the oldest are dropped. A frame waits only until
   * the next one is sent. Order is kept within a topic, and a QoS 0 message may overtake one at QoS
   * 1.
   */
  @Override
  public boolean send(String topic, byte[] message) {
    return mqtt.send(topic, message);
  }

  /** Publishes at QoS 1. The result completes when the broker has it, or with an IOException. */
  public CompletableFuture<Void> deliver(String topic, byte[] message) {
    return mqtt.deliver(topic, message, false);
  }

  @Override
  public CompletableFuture<Void> retain(String topic, byte[] message) {
    return mqtt.deliver(topic, message, true);
  }

  /**
   * Returns the nanoseconds that the latest round trip to the broker took, or the age of a probe
   * that is still unanswered if that is greater. It is measured before a connection's first
   * message, and every two seconds after that. The answer to a probe waits behind the messages that
   * the broker sent before it, but not for a handler until ten messages are waiting for that
   * handler too.
   *
   * <p>While the link is down, this describes its last connection, and before the first it is 0.
   */
  @Override
  public long roundTrip() {
    return mqtt.roundTrip();
  }

  @Override
  public void measureRoundTrip() {
    mqtt.measureRoundTrip();
  }

  @Override
  public void addListener(ConnectionListener listener) {
    mqtt.addListener(listener);
  }

  @Override
  public void removeListener(ConnectionListener listener) {
    mqtt.removeListener(listener);
  }

  /** Disconnects for good, after a short wait for what is still to be sent. */
  @Override
  public void close() {
    mqtt.close();
  }
}
