package dev.formiga.fleet.gateway;

import dev.formiga.agent.transport.Transport;

/** The devices' own topics. Any thread may call it, and no method blocks. */
public interface DeviceBus {
  /** A bus pings its broker by itself after about this many nanoseconds. */
  long MAX_PROBE_INTERVAL = 2_000_000_000;

  /** Gives a handler the messages of the topics that match a filter, across reconnections. */
  void subscribe(String filter, Transport.Handler handler);

  /**
   * Publishes with no confirmation. It returns false if the bus is disconnected or full, and queues
   * nothing, so that the command which is sent later is the newest.
   */
  boolean send(String topic, byte[] message);

  /** The nanoseconds that a message takes to the broker and back. */
  long roundTrip();

  /**
   * The nanoseconds for which a message that arrives now may have waited, in the broker or in this
   * process. It grows until the next {@link #probe} is answered.
   */
  long maxDelay();

  /** Pings the broker, to measure both of those times. */
  void probe();

  /** Whether messages can be sent and received now. */
  boolean isConnected();

  /** Runs a task after each connection. */
  void onConnect(Runnable task);
}
