package dev.formiga.agent.mqtt;

import dev.formiga.agent.transport.Address;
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
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A link's one retry loop. It tries the brokers in turn, and after each round that fails waits
 * longer, for a random time, so that a fleet does not return to a restarted broker all at once.
 */
final class Reconnector {
  private static final Logger LOG = LoggerFactory.getLogger(MqttTransport.class);
  private static final long FIRST_WAIT = 100;
  private static final long LONGEST_WAIT = 2000;
  private static final long CLOSE_MILLIS = 2500;
  private static final long TICK = 500;
  private static final int TICKS_TO_PROBE = 4;
  private static final int SUBSCRIBE_SECONDS = 10;

  private final MqttTransport link;
  private final Thread thread = new Thread(this::run, "formiga-link");
  private final CountDownLatch stopped = new CountDownLatch(1);
  private final Map<Address, String> logged = new HashMap<>();
  private final Map<Address, Integer> failures = new HashMap<>();
  private volatile @Nullable Session current;
  private volatile String trouble;
  private long wait = FIRST_WAIT;

  Reconnector(MqttTransport link) {
    this.link = link;
    this.trouble = "no answer from " + link.brokers.get(0);
  }

  void start() {
    thread.setDaemon(true); // and so are Paho's, which it starts
    thread.start();
  }

  /** Why the link is down. */
  String trouble() {
    return trouble;
  }

  /** Whether a broker's host has accepted the connection that is being made or used. */
  boolean isAccepted() {
    Session session = current;
    return session != null && session.wasAccepted();
  }

  void stop() {
    stopped.countDown();
    Session session = current;
    if (session != null && !link.isConnected()) session.abort();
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
    List<Address> brokers = link.brokers;
    try {
      do {
        for (Address broker : brokers) visit(broker);
        wait = Math.min(LONGEST_WAIT, 2 * wait);
      } while (!stopped.await(
          ThreadLocalRandom.current().nextLong(wait / 4, wait), TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void visit(Address broker) throws InterruptedException {
    try {
      // A broker evicts the older of two clients with one id, so no id is ever used twice.
      Session session = new Session(broker, "formiga" + RandomStreams.newId(), link);
      current = session;
      try {
        if (!isStopped()) serve(broker, session);
      } finally {
        link.announce(false);
        current = null;
        session.close();
      }
    } catch (UnknownHostException e) {
      report(broker, "cannot connect to " + broker + ": no such host");
    } catch (IOException | RuntimeException e) {
      report(broker, "cannot connect to " + broker + ": " + e.getMessage());
    } catch (ExecutionException | TimeoutException e) {
      report(broker, broker + " does not answer subscriptions");
    }
  }

  private void serve(Address broker, Session session)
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
    link.adopt(session).get(SUBSCRIBE_SECONDS, TimeUnit.SECONDS);
    if (logged.isEmpty()) LOG.debug("Connected to {}.", broker);
    else LOG.info("Connected to {}.", broker);
    logged.clear();
    link.announce(true);
    boolean warned = false;
    for (long tick = 1; session.survives(TICK); tick++) {
      wait = FIRST_WAIT; // only now: a broker that hangs up at once is not hammered
      if (tick % TICKS_TO_PROBE != 0) continue;
      session.outbox().probe();
      link.reclaim(session);
      if (!warned && session.outbox().dropped() > 0) {
        LOG.warn("Messages were dropped, because the link to {} did not keep up.", broker);
        warned = true;
      }
    }
    report(broker, "lost " + broker + ": " + session.ending());
  }

  private void report(Address broker, String what) {
    if (isStopped()) return;
    trouble = what;
    if (!what.equals(logged.put(broker, what))) LOG.warn("Trying again: {}.", what);
  }
}
