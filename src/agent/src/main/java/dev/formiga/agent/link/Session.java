package dev.formiga.agent.link;

import java.io.IOException;
import java.net.InetAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.eclipse.paho.client.mqttv3.IMqttActionListener;
import org.eclipse.paho.client.mqttv3.IMqttDeliveryToken;
import org.eclipse.paho.client.mqttv3.IMqttToken;
import org.eclipse.paho.client.mqttv3.MqttAsyncClient;
import org.eclipse.paho.client.mqttv3.MqttCallback;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.MqttMessage;
import org.eclipse.paho.client.mqttv3.MqttPingSender;
import org.eclipse.paho.client.mqttv3.MqttToken;
import org.eclipse.paho.client.mqttv3.internal.ClientComms;
import org.eclipse.paho.client.mqttv3.internal.NetworkModule;
import org.eclipse.paho.client.mqttv3.internal.wire.MqttAck;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;

/** One connection to one broker, from its first attempt to its end. Nothing outlives it. */
final class Session implements MqttCallback {
  /** The broker gives up on a client that sends nothing for 1.5 times this many seconds. */
  private static final int KEEP_ALIVE = 10;

  /** How much longer than the latest round trip a silent broker may leave a probe unanswered. */
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(8);

  private static final int CONNECT_MILLIS = 10_000;
  private static final int MAX_IN_FLIGHT = 1000;
  private static final int GOODBYE_MILLIS = 500;
  private static final int REFUSED = 0x80;

  private final Link.Handler handler;
  private final Probes probes = new Probes(System::nanoTime);
  private final Semaphore answers = new Semaphore(0);
  private final Transport transport;
  private final Client client;
  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile String ending = "closed";

  Session(Address address, String clientId, Link.Handler handler) throws IOException {
    this.handler = handler;
    this.transport = new Transport(address, this::pingAnswered);
    try {
      client = new Client(clientId);
    } catch (MqttException e) {
      throw failure(e);
    }
  }

  /** Connects to one of the broker's IP addresses, and measures the round trip. */
  void connect(InetAddress ip, LinkOptions options) throws IOException, InterruptedException {
    transport.open(ip, options.tls());
    MqttConnectOptions connect = new MqttConnectOptions();
    connect.setMqttVersion(MqttConnectOptions.MQTT_VERSION_3_1_1);
    connect.setKeepAliveInterval(KEEP_ALIVE);
    connect.setMaxInflight(MAX_IN_FLIGHT);
    LinkOptions.Login login = options.login();
    if (login != null) connect.setUserName(login.username());
    if (login != null && login.password() != null)
      connect.setPassword(login.password().toCharArray());
    client.setCallback(this);
    try {
      client.connect(connect).waitForCompletion(CONNECT_MILLIS);
    } catch (MqttException e) {
      throw failure(e);
    }
    awaitProbe();
    // The first probe also loads classes at both ends, which matters unless the link is slow.
    if (probes.latest() < TimeUnit.SECONDS.toNanos(1)) awaitProbe();
  }

  private void awaitProbe() throws IOException, InterruptedException {
    probe();
    boolean woken = answers.tryAcquire(CONNECT_MILLIS, TimeUnit.MILLISECONDS);
    if (!probes.isIdle()) throw new IOException(woken ? ending : "it does not answer a ping");
  }

  Probes probes() {
    return probes;
  }

  /** Sends a probe, which also keeps the broker from giving up on this client. */
  void probe() {
    probes.sent();
    client.ping();
  }

  /** Sends a probe, unless one is unanswered. */
  void probeIfIdle() {
    if (probes.sentIfIdle()) client.ping();
  }

  private void pingAnswered() {
    probes.answered();
    if (answers.availablePermits() == 0) answers.release();
  }

  /** Waits for so long, or until the connection ends, and says whether it is still alive. */
  boolean survives(long millis) throws InterruptedException {
    if (ended.await(millis, TimeUnit.MILLISECONDS)) return false;
    if (Math.min(probes.waited(), transport.silence()) > PATIENCE + probes.latest()) {
      ending = "it has stopped answering";
      transport.close();
      return false;
    }
    return client.isConnected();
  }

  String ending() {
    return ending;
  }

  boolean send(String topic, byte[] message) {
    try {
      client.publish(topic, message, 0, false);
      return true;
    } catch (MqttException e) {
      return false;
    }
  }

  CompletableFuture<Void> deliver(String topic, byte[] message, boolean retained) {
    return request(reply -> client.publish(topic, message, 1, retained, null, reply));
  }

  CompletableFuture<Void> subscribe(String filter, int qos) {
    return request(reply -> client.subscribe(filter, qos, null, reply));
  }

  void unsubscribe(String filter) {
    var unused = request(reply -> client.unsubscribe(filter, null, reply));
  }

  /** Makes {@link #survives} return. */
  void end() {
    ended.countDown();
    answers.release();
  }

  /** Ends an attempt to connect, at once. */
  void abort() {
    transport.close();
  }

  /** Sends what is queued, if that is quick, and frees the socket and Paho's threads. */
  void close() {
    try {
      if (client.isConnected())
        client.disconnect(GOODBYE_MILLIS).waitForCompletion(2L * GOODBYE_MILLIS);
    } catch (MqttException expected) {
      // the socket is closed all the same
    }
    transport.close();
  }

  @Override
  public void messageArrived(String topic, MqttMessage message) {
    handler.handle(topic, message.getPayload(), message.isRetained());
  }

  @Override
  public void connectionLost(Throwable cause) {
    ending = reason(cause);
    end();
  }

  @Override
  public void deliveryComplete(IMqttDeliveryToken token) {}

  private interface Request {
    void make(IMqttActionListener reply) throws MqttException;
  }

  private static CompletableFuture<Void> request(Request request) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    try {
      request.make(
          new IMqttActionListener() {
            @Override
            public void onSuccess(IMqttToken token) {
              int[] granted = token.getGrantedQos();
              if (granted.length == 0 || granted[0] != REFUSED) done.complete(null);
              else done.completeExceptionally(new IOException("the broker refuses it"));
            }

            @Override
            public void onFailure(IMqttToken token, Throwable cause) {
              done.completeExceptionally(failure(cause));
            }
          });
    } catch (MqttException e) {
      done.completeExceptionally(failure(e));
    }
    return done;
  }

  private static IOException failure(Throwable cause) {
    return new IOException(reason(cause), cause);
  }

  private static String reason(Throwable failure) {
    Throwable cause = failure.getCause() == null ? failure : failure.getCause();
    return cause.getMessage() == null ? "the broker closed the connection" : cause.getMessage();
  }

  /** Paho's client on this session's transport. It never uses the URL that it must be given. */
  private final class Client extends MqttAsyncClient {
    Client(String id) throws MqttException {
      super("tcp://unused", id, new MemoryPersistence(), new NoTimer());
    }

    @Override
    protected NetworkModule[] createNetworkModules(String url, MqttConnectOptions options) {
      return new NetworkModule[] {transport};
    }

    void ping() {
      try {
        comms.sendNoWait(new Ping(), new MqttToken(getClientId()));
      } catch (MqttException expected) {
        // The connection has ended, so the probe stays unanswered.
      }
    }
  }

  /**
   * A PINGREQ that Paho takes for an acknowledgement, so that it sends it ahead of queued messages
   * and expects no answer. {@link PingFilter} takes the answer.
   */
  private static final class Ping extends MqttAck {
    Ping() {
      super(MESSAGE_TYPE_PINGREQ);
    }

    @Override
    protected byte[] getVariableHeader() {
      return new byte[0];
    }
  }

  /** Turns off Paho's keep-alive and saves its timer thread, as the probes do that job. */
  private final class NoTimer implements MqttPingSender {
    @Override
    public void init(ClientComms comms) {}

    @Override
    public void start() {}

    @Override
    public void stop() {
      transport.releaseWriter(); // Paho calls this just after it signals its writer to stop.
    }

    @Override
    public void schedule(long delay) {}
  }
}
