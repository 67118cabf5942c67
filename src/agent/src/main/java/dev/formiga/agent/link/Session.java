package dev.formiga.agent.link;

import java.io.IOException;
import java.net.UnknownHostException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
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
import org.eclipse.paho.client.mqttv3.internal.ClientComms;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;

/** One connection to one broker, from its first attempt to its end. Nothing outlives it. */
final class Session implements MqttCallback {
  /** A broker that says nothing is given up within twice this many seconds. */
  private static final int KEEP_ALIVE = 5;

  private static final int CONNECT_SECONDS = 5;
  private static final int MAX_IN_FLIGHT = 1000;
  private static final int GOODBYE_MILLIS = 500;
  private static final int REFUSED = 0x80;

  private final Address address;
  private final Link.Handler handler;
  private final MqttAsyncClient client;
  private final Sockets sockets = new Sockets();
  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile String ending = "closed";

  Session(Address address, String clientId, Link.Handler handler) throws IOException {
    this.address = address;
    this.handler = handler;
    try {
      client =
          new MqttAsyncClient(address.toString(), clientId, new MemoryPersistence(), new NoTimer());
    } catch (MqttException e) {
      throw failure(e);
    }
  }

  void connect(LinkOptions options) throws IOException {
    MqttConnectOptions connect = new MqttConnectOptions();
    connect.setMqttVersion(MqttConnectOptions.MQTT_VERSION_3_1_1);
    connect.setKeepAliveInterval(KEEP_ALIVE);
    connect.setConnectionTimeout(CONNECT_SECONDS);
    connect.setMaxInflight(MAX_IN_FLIGHT);
    connect.setHttpsHostnameVerificationEnabled(true);
    connect.setSocketFactory(
        address.encrypted() ? sockets.encrypted(options.tls()) : sockets.plain());
    LinkOptions.Login login = options.login();
    if (login != null) connect.setUserName(login.username());
    if (login != null && login.password() != null)
      connect.setPassword(login.password().toCharArray());
    client.setCallback(this);
    try {
      client.connect(connect).waitForCompletion(2_000L * CONNECT_SECONDS);
    } catch (MqttException e) {
      throw failure(e);
    }
  }

  /** Keeps the connection alive for a while, and says whether it still is. */
  boolean survives(long millis) throws InterruptedException {
    try {
      client.checkPing(null, null);
    } catch (MqttException e) {
      connectionLost(e);
    }
    return !ended.await(millis, TimeUnit.MILLISECONDS) && client.isConnected();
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
  }

  /** Ends an attempt to connect, at once. */
  void abort() {
    sockets.close();
  }

  /** Sends what is queued, if that is quick, and frees the socket and Paho's threads. */
  void close() {
    try {
      if (client.isConnected())
        client.disconnect(GOODBYE_MILLIS).waitForCompletion(2L * GOODBYE_MILLIS);
    } catch (MqttException expected) {
      // the socket is closed all the same
    }
    sockets.close();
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
    if (cause instanceof UnknownHostException) return "no such host";
    return cause.getMessage() == null ? "the broker closed the connection" : cause.getMessage();
  }

  /** Saves Paho's timer thread: {@link #survives} sends the pings. */
  private static final class NoTimer implements MqttPingSender {
    @Override
    public void init(ClientComms comms) {}

    @Override
    public void start() {}

    @Override
    public void stop() {}

    @Override
    public void schedule(long delay) {}
  }
}
