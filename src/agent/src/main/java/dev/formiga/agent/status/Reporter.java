package dev.formiga.agent.status;

import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.agent.transport.Transport;
import java.util.HexFormat;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a connection sends its status: soon after it connects, every 20 to 40 seconds, and
 * on a {@link StatusRequest}. Each moment is random, and reports are always at least a second
 * apart. It owns no thread and no transport. Any thread may call it.
 */
public final class Reporter implements Transport.ConnectionListener {
  /** The minimum time between two reports. */
  public static final int MIN_GAP_MILLIS = 1000;

  private static final int HEARTBEAT = 20_000;
  private static final int CLASH_MEMORY = 60_000;

  private final Supplier<Vitals> vitals;
  private final Supplier<UpdateStatus> updateStatus;
  private final LongSupplier millis;
  private final RandomGenerator random;
  private final String instance;
  private final long startTime;
  private long lastSent;
  private long due;
  private long lastClash;

  /** Creates a reporter. The clock gives milliseconds, and must never go back. */
  public Reporter(
      Supplier<Vitals> vitals,
      Supplier<UpdateStatus> updateStatus,
      LongSupplier millis,
      RandomGenerator random) {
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

  /** Schedules a report, because the transport has just connected. */
  @Override
  public synchronized void connected() {
    reportWithin(MIN_GAP_MILLIS);
  }

  /** Handles a message from {@link StatusRequest#TOPIC}. */
  public synchronized void onStatusRequest(byte[] message) {
    StatusRequest request = StatusRequest.decode(message);
    if (request != null && random.nextInt(request.oneIn()) == 0) reportWithin(request.window());
  }

  /**
   * Handles a live message from this id's own topic. Returns true if it reveals a new clash, that
   * is, another process with the same id.
   */
  public synchronized boolean onReport(byte[] message) {
    StatusReport heard = StatusReport.decode(message);
    if (heard == null || heard.instance().equals(instance) || hasClash()) return false;
    lastClash = millis.getAsLong();
    reportWithin(MIN_GAP_MILLIS); // The other process then learns of the clash too.
    return true;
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
