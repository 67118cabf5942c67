package dev.formiga.agent.mqtt;

import dev.formiga.agent.transport.Address;
import dev.formiga.agent.transport.Transport.Outage;
import dev.formiga.runtime.RandomStreams;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.eclipse.paho.client.mqttv3.MqttSecurityException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a transport connected. It tries the brokers in turn. After each round of failures it waits
 * longer, for a random time, so that a fleet does not return to a restarted broker all at once.
 */
final class Reconnector {
  private static final Logger LOG = LoggerFactory.getLogger(MqttTransport.class);
  private static final long MIN_BACKOFF_MILLIS = 100;
  private static final long MAX_BACKOFF_MILLIS = 2000;
  private static final long CLOSE_MILLIS = 2500;
  private static final long TICK_MILLIS = 500;
  private static final int TICKS_TO_PROBE = 4;
  private static final int SUBSCRIBE_SECONDS = 10;

  private final MqttTransport transport;
  private final Thread thread = new Thread(this::run, "formiga-link");
  private final CountDownLatch stopped = new CountDownLatch(1);
  private final Map<Address, String> logged = new HashMap<>();
  private final Map<Address, Integer> failures = new HashMap<>();
  private volatile @Nullable Session current;
  private volatile Outage outage;
  private long backoffMillis = MIN_BACKOFF_MILLIS;

  Reconnector(MqttTransport transport) {
    this.transport = transport;
    this.outage = new Outage("no answer from " + transport.brokers.get(0), false);
  }

  void start() {
    thread.setDaemon(true); // Paho's threads inherit this.
    thread.start();
  }

  /** Returns why the transport is disconnected. */
  Outage outage() {
    return outage;
  }

  /** Whether a broker's host has accepted the connection that is being made or used. */
  boolean isAccepted() {
    Session session = current;
    return session != null && session.wasAccepted();
  }

  void stop() {
    stopped.countDown();
    Session session = current;
    if (session != null && !transport.isConnected()) session.abort();
    if (session != null) session.end();
    try {
      thread.join(CLOSE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean isStopped() {
    return stopped.getCount() == 0;
  }

  private void run() {
    List<Address> brokers = transport.brokers;
    try {
      do {
        for (Address broker : brokers) tryBroker(broker);
        backoffMillis = Math.min(MAX_BACKOFF_MILLIS, 2 * backoffMillis);
      } while (!stopped.await(
          ThreadLocalRandom.current().nextLong(backoffMillis / 4, backoffMillis),
          TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void tryBroker(Address broker) throws InterruptedException {
    try {
      // A broker evicts the older of two clients with one id, so no id is ever used twice.
      Session session = new Session(broker, "formiga" + RandomStreams.newId(), transport);
      current = session;
      try {
        if (!isStopped()) runSession(broker, session);
      } finally {
        transport.setConnected(false);
        current = null;
        session.close();
      }
    } catch (UnknownHostException e) {
      recordFailure(broker, "cannot connect to " + broker + ": no such host");
    } catch (IOException | RuntimeException e) {
      // Paho throws this kind for the two answers that refuse a login, and for no other.
      boolean refused = e.getCause() instanceof MqttSecurityException;
      recordFailure(broker, "cannot connect to " + broker + ": " + e.getMessage(), refused);
    } catch (ExecutionException | TimeoutException e) {
      recordFailure(broker, broker + " does not answer subscriptions");
    }
  }

  private void runSession(Address broker, Session session)
      throws IOException, InterruptedException, ExecutionException, TimeoutException {
    // An address that accepts and then fails, as a proxy does, must not always be the first.
    List<InetAddress> addresses = Arrays.asList(InetAddress.getAllByName(broker.host()));
    Collections.rotate(addresses, -failures.getOrDefault(broker, 0));
    try {
      session.connect(addresses);
    } catch (IOException e) {
      if (session.wasAccepted()) failures.merge(broker, 1, Integer::sum);
      throw e;
    }
    transport.useSession(session).get(SUBSCRIBE_SECONDS, TimeUnit.SECONDS);
    if (logged.isEmpty()) LOG.debug("Connected to {}.", broker);
    else LOG.info("Connected to {}.", broker);
    logged.clear();
    transport.setConnected(true);
    boolean warned = false;
    for (long tick = 1; session.staysAliveFor(TICK_MILLIS); tick++) {
      backoffMillis = MIN_BACKOFF_MILLIS; // A broker that hangs up at once never gets here.
      if (tick % TICKS_TO_PROBE != 0) continue;
      session.probe();
      transport.retryRefusedSubscriptions(session);
      if (!warned && session.sendQueue().dropped() > 0) {
        LOG.warn("Messages were dropped, because the link to {} did not keep up.", broker);
        warned = true;
      }
    }
    recordFailure(broker, "lost " + broker + ": " + session.endReason());
  }

  private void recordFailure(Address broker, String what) {
    recordFailure(broker, what, false);
  }

  private void recordFailure(Address broker, String what, boolean loginRefused) {
    if (isStopped()) return;
    outage = new Outage(what, loginRefused);
    if (!what.equals(logged.put(broker, what))) LOG.warn("Trying again: {}.", what);
  }
}
