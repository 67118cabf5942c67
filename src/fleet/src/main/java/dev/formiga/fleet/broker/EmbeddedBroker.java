package dev.formiga.fleet.broker;

import io.moquette.BrokerConstants;
import io.moquette.broker.Server;
import io.moquette.broker.config.IConfig;
import io.moquette.broker.config.MemoryConfig;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Properties;

/**
 * Moquette, on loopback only. It asks for no password, writes no file and sends no telemetry. While
 * over 64 KB wait to reach a client, it drops that client's acknowledgements and QoS 0 messages, so
 * large messages need a connection of their own.
 */
public final class EmbeddedBroker implements AutoCloseable {
  /** The longest message. A client that sends a longer one is disconnected. */
  private static final int MAX_MESSAGE = 16 << 20;

  private static final String HOST = "127.0.0.1";
  private static final long CLOSE_MILLIS = 3000;

  private final Server server = new Server();
  private final Thread stopper = new Thread(server::stopServer, "formiga-broker-stop");
  private final int port;

  private EmbeddedBroker(int port) {
    this.port = port;
  }

  /**
   * Starts a broker on a port, or on a free one for 0.
   *
   * @throws BindException if the port is taken
   */
  public static EmbeddedBroker start(int port) throws IOException {
    EmbeddedBroker broker = new EmbeddedBroker(freePort(port));
    Properties settings = new Properties();
    settings.setProperty(IConfig.HOST_PROPERTY_NAME, HOST);
    settings.setProperty(IConfig.PORT_PROPERTY_NAME, Integer.toString(broker.port));
    settings.setProperty(IConfig.WEB_SOCKET_PORT_PROPERTY_NAME, BrokerConstants.DISABLED_PORT_BIND);
    settings.setProperty(IConfig.ENABLE_TELEMETRY_NAME, "false");
    settings.setProperty(IConfig.PERSISTENCE_ENABLED_PROPERTY_NAME, "false");
    settings.setProperty(IConfig.ALLOW_ANONYMOUS_PROPERTY_NAME, "true");
    settings.setProperty(BrokerConstants.ALLOW_ZERO_BYTE_CLIENT_ID_PROPERTY_NAME, "true");
    settings.setProperty(IConfig.NETTY_MAX_BYTES_PROPERTY_NAME, Integer.toString(MAX_MESSAGE));
    settings.setProperty(IConfig.BUFFER_FLUSH_MS_PROPERTY_NAME, "immediate");
    settings.setProperty(BrokerConstants.NETTY_TCP_NODELAY_PROPERTY_NAME, "true");
    broker.server.startServer(new MemoryConfig(settings));
    return broker;
  }

  /** The port that it listens on. */
  public int port() {
    return port;
  }

  /** What clients connect to. */
  public String url() {
    return "tcp://" + HOST + ":" + port;
  }

  /**
   * Drops its clients and frees the port. It does not wait for its threads, which end two seconds
   * later.
   */
  @Override
  public synchronized void close() {
    if (stopper.getState() != Thread.State.NEW) return;
    stopper.start();
    try {
      for (long waited = 0; waited < CLOSE_MILLIS && isTaken(); waited += 10) {
        Thread.sleep(10);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean isTaken() {
    try {
      return freePort(port) != port;
    } catch (IOException e) {
      return true;
    }
  }

  /**
   * Returns the port, or any free one for 0, after checking that it can be bound. Moquette cannot
   * clean up after a failed bind, and reports a port of its own choice unreliably.
   */
  @SuppressWarnings("AddressSelection") // A literal has only one address.
  private static int freePort(int port) throws IOException {
    try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getByName(HOST))) {
      return probe.getLocalPort();
    }
  }
}
