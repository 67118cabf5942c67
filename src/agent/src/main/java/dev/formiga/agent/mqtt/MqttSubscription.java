package dev.formiga.agent.mqtt;

import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Transport;
import java.util.concurrent.CompletableFuture;
import org.eclipse.paho.client.mqttv3.MqttTopic;

/** A subscription that its transport renews after each reconnection. */
final class MqttSubscription implements Subscription {
  final String filter;
  final Transport.Handler handler;
  volatile boolean refused;

  private final boolean hasWildcards;
  private final MqttTransport transport;
  private final CompletableFuture<Void> ready = new CompletableFuture<>();

  MqttSubscription(String filter, Transport.Handler handler, MqttTransport transport) {
    MqttTopic.validate(filter, true);
    this.filter = filter;
    this.handler = handler;
    this.transport = transport;
    this.hasWildcards = filter.contains("+") || filter.contains("#");
  }

  @Override
  public CompletableFuture<Void> ready() {
    return ready;
  }

  @Override
  public void close() {
    transport.remove(this);
  }

  boolean matches(String topic) {
    return hasWildcards ? MqttTopic.isMatched(filter, topic) : filter.equals(topic);
  }
}
