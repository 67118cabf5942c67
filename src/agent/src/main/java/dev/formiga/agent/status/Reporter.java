package dev.formiga.agent.status;

import dev.formiga.agent.release.UpdateStatus;
import java.util.HexFormat;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a connection reports: soon after it connects, every 20 to 40 seconds, and when the
 * roll is called. Each moment is random, and no two are within a second, whatever is asked of it.
 * It owns no thread and no transport. Any thread may call it.
 */
public final class Reporter {
  /** The least milliseconds between two reports. */
  public static final int MIN_GAP_MILLIS = 1000;

  private static final Logger LOG = LoggerFactory.getLogger(Reporter.class);
  private static final int HEARTBEAT = 20_000;
  private static final int CLASH_MEMORY = 60_000;

  private final String id;
  private final Supplier<Vitals> vitals;
  private final Supplier<UpdateStatus> updateStatus;
  private final LongSupplier millis;
  private final RandomGenerator random;
  private final String instance;
  private final long startTime;
  private long lastSent;
  private long due;
  private long lastClash;

  /** A reporter on a clock of milliseconds that never go back. */
  public Reporter(
      String id,
      Supplier<Vitals> vitals,
      Supplier<UpdateStatus> updateStatus,
      LongSupplier millis,
      RandomGenerator random) {
    this.id = id;
    this.vitals = vitals;
    this.updateStatus = updateStatus;
    this.millis = millis;
    this.random = random;
    this.instance = HexFormat.of().toHexDigits(random.nextLong());
    this.startTime = millis.getAsLong();
    this.lastSent = startTime - MIN_GAP_MILLIS;
    this.due = startTime + HEARTBEAT + random.nextInt(HEARTBEAT);
    this.lastClash = startTime - CLASH_MEMORY;
  }

  /** The topic of an id's reports, below the fleet's own. */
  public static String topic(String id) {
    return "status/" + id;
  }

  /** The transport is up. */
  public synchronized void connected() {
    reportWithin(MIN_GAP_MILLIS);
  }

  /** Takes a message from the roll call's topic. */
  public synchronized void onStatusRequest(byte[] message) {
    StatusRequest request = StatusRequest.decode(message);
    if (request != null && random.nextInt(request.oneIn()) == 0) reportWithin(request.window());
  }

  /** Takes a live message from its own topic. Another's means that two have one id. */
  public synchronized void onReport(byte[] message) {
    StatusReport heard = StatusReport.decode(message);
    if (heard == null || heard.instance().equals(instance) || hasClash()) return;
    lastClash = millis.getAsLong();
    LOG.warn("Id clash: two agents have the id \"{}\". Give each its own --id.", id);
    reportWithin(MIN_GAP_MILLIS); // so that the other learns of it too
  }

  /** Whether another process was found to have its id within the last minute. */
  public synchronized boolean hasClash() {
    return millis.getAsLong() - lastClash < CLASH_MEMORY;
  }

  /** The message to publish now, if one is due. */
  public synchronized byte @Nullable [] poll() {
    long now = millis.getAsLong();
    if (now < due) return null;
    lastSent = now;
    due = now + HEARTBEAT + random.nextInt(HEARTBEAT);
    return new StatusReport(instance, now - startTime, vitals.get(), updateStatus.get()).encode();
  }

  private void reportWithin(int window) {
    due =
        Math.min(
            due, Math.max(lastSent + MIN_GAP_MILLIS, millis.getAsLong() + random.nextInt(window)));
  }
}
