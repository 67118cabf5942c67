package dev.formiga.agent.transport;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Publishes and receives the messages of one fleet. Topics are relative to the fleet, as those of
 * {@link Topics} are. Messages may be lost. Any thread may call any method, and only {@link #close}
 * may block.
 *
 * <p>The default methods suit a transport that is always connected.
 */
public interface Transport extends AutoCloseable {
  /**
   * Receives messages. A transport calls its handlers one at a time on a thread of its own, never
   * from within {@link #subscribe} or {@link #send}. A handler may call the transport, and a slow
   * one delays all the others.
   */
  @FunctionalInterface
  interface Handler {
    /**
     * Handles a message.
     *
     * @param retained true if the message was stored before the subscription, and so may be old
     */
    void handle(String topic, byte[] message, boolean retained);
  }

  /** Is told when the transport connects and disconnects. Its methods must not block. */
  @FunctionalInterface
  interface ConnectionListener {
    /**
     * Is called once the transport is connected and all subscriptions so far have been answered.
     */
    void connected();

    /** Is called when the connection has been lost. */
    default void disconnected() {}
  }

  /**
   * Why a transport is not connected.
   *
   * @param reason a clause, such as "no answer from tcp://hub:1883"
   * @param loginRefused whether a broker answered, and refused the user name or the password
   */
  record Outage(String reason, boolean loginRefused) {}

  /** Returns the name that the fleet's releases are signed for and that its state is kept under. */
  String fleet();

  /**
   * Gives a handler the retained and the future messages of some topics, across reconnections,
   * until the subscription is closed.
   *
   * @param filter a topic, in which {@code +} stands for any one level and a final {@code #} for
   *     any number of levels. Agents subscribe only to exact topics.
   */
  Subscription subscribe(String filter, Handler handler);

  /** Subscribes to a topic, and leaves out any retained message, since its age is unknown. */
  default Subscription subscribeLive(String topic, Consumer<byte[]> handler) {
    return subscribe(
        topic,
        (name, message, retained) -> {
          if (!retained) handler.accept(message);
        });
  }

  /** Returns a topic as the broker's operator knows it, for use in error messages. */
  default String fullName(String topic) {
    return topic;
  }

  /**
   * Publishes a message to all subscribers, this transport's own included, with no confirmation.
   * Returns false if the transport is disconnected.
   */
  boolean send(String topic, byte[] message);

  /**
   * Publishes a message, and stores it as the one that later subscribers to the topic get. An empty
   * message erases the stored one.
   *
   * @return a future that completes once the message is stored, or fails with an IOException
   */
  CompletableFuture<Void> retain(String topic, byte[] message);

  /**
   * Returns the nanoseconds that a message now takes there and back. Agents use this to refuse
   * frames that may be too old to act on, so it must not understate the delay. It is called for
   * each frame, and should not allocate.
   */
  long roundTrip();

  /** Asks for a new measurement of the round trip, without waiting. A handler may call this. */
  default void measureRoundTrip() {}

  /** Returns whether messages can be sent and received now. */
  default boolean isConnected() {
    return true;
  }

  /** Returns why it is not connected. While it is connected, the result means nothing. */
  default Outage outage() {
    return new Outage("the connection is down", false);
  }

  /** Adds a listener, and calls it at once if the transport is connected. */
  default void addListener(ConnectionListener listener) {
    listener.connected();
  }

  /** Removes a listener. */
  default void removeListener(ConnectionListener listener) {}

  /** Disconnects for good. */
  @Override
  void close();
}
