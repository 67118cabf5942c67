package dev.formiga.agent.mqtt;

import dev.formiga.agent.transport.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.eclipse.paho.client.mqttv3.IMqttActionListener;
import org.eclipse.paho.client.mqttv3.IMqttDeliveryToken;
import org.eclipse.paho.client.mqttv3.IMqttToken;
import org.eclipse.paho.client.mqttv3.MqttCallback;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.MqttMessage;
import org.eclipse.paho.client.mqttv3.MqttTopic;

/**
 * One connection to one broker, from the attempt to connect until its end. No subscription or
 * queued message outlives it.
 */
final class Session implements MqttCallback {
  /** The broker gives up on a client that sends nothing for 1.5 times this many seconds. */
  private static final int KEEP_ALIVE = 10;

  /** How much longer than the latest round trip a silent broker may leave a probe unanswered. */
  private static final long PROBE_TIMEOUT = TimeUnit.SECONDS.toNanos(8);

  /** The further nanoseconds allowed for each byte of a large message, as for 2 kB/s. */
  private static final long NANOS_PER_BYTE = 500_000;

  /** The most bytes of QoS 0 messages that may wait: 64 MiB, or an eighth of a small heap. */
  private static final long MAX_QUEUED_BYTES =
      Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 8);

  private static final int CONNECT_MILLIS = 10_000;
  private static final int FIRST_PROBE_MILLIS = 300;
  private static final int MAX_IN_FLIGHT = 1000;
  private static final int DISCONNECT_MILLIS = 500;
  private static final int REFUSED = 0x80;
  private static final String UNUSED_FILTER = "formiga-unused";

  private final MqttTransport owner;
  private final Probes probes = new Probes(System::nanoTime);
  private final Semaphore answers = new Semaphore(0);
  private final BrokerSocket socket;
  private final PahoClient client;
  private final SendQueue sendQueue;
  private final Queue<Integer> unacknowledgedSizes = new ConcurrentLinkedQueue<>();
  private final CountDownLatch ended = new CountDownLatch(1);
  private boolean silent;
  private volatile String endReason = "closed";

  Session(Address address, String clientId, MqttTransport owner) throws IOException {
    this.owner = owner;
    this.socket = new BrokerSocket(address, this::pingAnswered);
    try {
      client = new PahoClient(clientId, socket);
    } catch (MqttException e) {
      throw failure(e);
    }
    sendQueue = new SendQueue(client, probes, System::nanoTime, MAX_QUEUED_BYTES);
  }

  /** Connects to one of the broker's IP addresses, and measures the round trip. */
  void connect(List<InetAddress> addresses) throws IOException, InterruptedException {
    socket.open(addresses, owner.tls);
    MqttConnectOptions connect = new MqttConnectOptions();
    connect.setMqttVersion(MqttConnectOptions.MQTT_VERSION_3_1_1);
    connect.setKeepAliveInterval(KEEP_ALIVE);
    connect.setMaxInflight(MAX_IN_FLIGHT);
    if (owner.username != null) connect.setUserName(owner.username);
    if (owner.password != null) connect.setPassword(owner.password.toCharArray());
    client.setCallback(this);
    try {
      client.connect(connect).waitForCompletion(CONNECT_MILLIS);
    } catch (MqttException e) {
      throw failure(e);
    }
    // The first probe also loads classes at both ends, so a second is sent unless the link is slow.
    // A probe that is still unanswered is ahead of the subscriptions, and so of every message.
    for (int i = 0; i < 2 && probes.isIdle(); i++) {
      sendQueue.probe();
      var unused = answers.tryAcquire(FIRST_PROBE_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  /** Whether the broker's host accepted the TCP connection, whatever happened afterwards. */
  boolean wasAccepted() {
    return socket.wasAccepted();
  }

  Probes probes() {
    return probes;
  }

  SendQueue sendQueue() {
    return sendQueue;
  }

  /**
   * Sends a probe, and makes up for answers that were lost. A broker may drop any packet for a
   * client that lags, and answers to pings have no ids, so each later one would be matched to too
   * old a probe. An UNSUBSCRIBE has an id, and its answer comes after those of all earlier probes.
   */
  void probe() {
    boolean mayHaveLostOne = !probes.isIdle();
    sendQueue.probe();
    if (!mayHaveLostOne) return;
    long earlier = sendQueue.probesSent();
    var unused =
        request(reply -> client.unsubscribe(UNUSED_FILTER, null, reply))
            .thenRun(() -> sendQueue.answeredUpTo(earlier));
  }

  private void pingAnswered() {
    sendQueue.answered();
    if (answers.availablePermits() == 0) answers.release();
  }

  /** Waits for so long, or until the connection ends, and says whether it is still alive. */
  boolean staysAliveFor(long millis) throws InterruptedException {
    if (ended.await(millis, TimeUnit.MILLISECONDS)) return false;
    sendQueue.dropExpired();
    int largest = unacknowledgedSizes.stream().reduce(sendQueue.largestAhead(), Math::max);
    long timeout = PROBE_TIMEOUT + probes.latest() + largest * NANOS_PER_BYTE;
    if (Math.min(probes.waited(), socket.silence()) > timeout) {
      endReason = "it has stopped answering";
      silent = true;
      return false;
    }
    return client.isConnected();
  }

  String endReason() {
    return endReason;
  }

  boolean send(String topic, byte[] message, boolean replaces) {
    MqttTopic.validate(topic, false);
    if (!client.isConnected()) return false;
    sendQueue.send(topic, message, replaces);
    return true;
  }

  CompletableFuture<Void> deliver(String topic, byte[] message, boolean retained) {
    CompletableFuture<Void> done =
        request(reply -> client.publish(topic, message, 1, retained, null, reply));
    Integer size = message.length;
    unacknowledgedSizes.add(size);
    var unused = done.whenComplete((nothing, failure) -> unacknowledgedSizes.remove(size));
    return done;
  }

  /**
   * Subscribes at QoS 0. QoS 1 would add little, because no session outlives its connection, and on
   * NATS it waits until the cluster has a leader.
   */
  CompletableFuture<Void> subscribe(String filter) {
    return request(reply -> client.subscribe(filter, 0, null, reply));
  }

  void unsubscribe(String filter) {
    var unused = request(reply -> client.unsubscribe(filter, null, reply));
  }

  /** Makes {@link #staysAliveFor} return. */
  void end() {
    ended.countDown();
    answers.release();
  }

  /** Ends an attempt to connect, at once. */
  void abort() {
    socket.close();
  }

  /** Sends what is queued, if that is quick, and frees the socket and Paho's threads. */
  void close() throws InterruptedException {
    try {
      if (silent || !client.isConnected()) return;
      sendQueue.flush(TimeUnit.MILLISECONDS.toNanos(2L * DISCONNECT_MILLIS));
      client.disconnect(DISCONNECT_MILLIS).waitForCompletion(2L * DISCONNECT_MILLIS);
    } catch (MqttException expected) {
      // The socket is closed below in any case.
    } finally {
      socket.close();
    }
  }

  @Override
  public void messageArrived(String topic, MqttMessage message) {
    owner.dispatch(topic, message.getPayload(), message.isRetained());
  }

  @Override
  public void connectionLost(Throwable cause) {
    endReason = reason(cause);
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
}
