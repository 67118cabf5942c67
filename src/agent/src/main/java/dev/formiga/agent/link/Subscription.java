package dev.formiga.agent.link;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.eclipse.paho.client.mqttv3.MqttTopic;

/** A handler's claim on some topics, which its link renews after each reconnection. */
public final class Subscription implements AutoCloseable {
  final String filter;
  final int qos;
  final Link.Handler handler;
  volatile boolean refused;

  private final boolean wild;
  private final Consumer<Subscription> remove;
  private final CompletableFuture<Void> ready = new CompletableFuture<>();

  Subscription(String filter, int qos, Link.Handler handler, Consumer<Subscription> remove) {
    MqttTopic.validate(filter, true);
    if (qos != 0 && qos != 1) throw new IllegalArgumentException("the QoS is 0 or 1");
    this.filter = filter;
    this.qos = qos;
    this.handler = handler;
    this.remove = remove;
    this.wild = filter.contains("+") || filter.contains("#");
  }

  /** Completes when a broker first grants it. Retained messages may still be on their way. */
  public CompletableFuture<Void> ready() {
    return ready;
  }

  /** Unsubscribes, without waiting. */
  @Override
  public void close() {
    remove.accept(this);
  }

  boolean matches(String topic) {
    return wild ? MqttTopic.isMatched(filter, topic) : filter.equals(topic);
  }
}
