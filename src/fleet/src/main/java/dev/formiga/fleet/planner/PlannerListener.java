package dev.formiga.fleet.planner;

import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Transport;
import dev.formiga.fleet.planner.PlannerStatus.State;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps what a fleet's planner last said, and notices when it falls silent. */
public final class PlannerListener implements AutoCloseable {
  private static final long TIMEOUT_NANOS = 3 * PlannerStatus.HEARTBEAT_MILLIS * 1_000_000L;

  private final long opened = System.nanoTime();
  private final Subscription subscription;
  private @Nullable PlannerStatus last;
  private long heardAt = opened;

  /** Borrows a transport. */
  public PlannerListener(Transport transport) {
    subscription = transport.subscribe(PlannerStatus.TOPIC, this::hear);
  }

  private synchronized void hear(String topic, byte[] message, boolean retained) {
    last = PlannerStatus.decode(message);
    if (!retained) heardAt = System.nanoTime();
  }

  /**
   * The planner's status, if the fleet has ever had a planner. It is silent once it has missed
   * three heartbeats.
   */
  public synchronized Optional<PlannerStatus> status() {
    return status(System.nanoTime() - heardAt > TIMEOUT_NANOS);
  }

  /** The same, after a roll call that began while this listened, which a planner would answer. */
  public synchronized Optional<PlannerStatus> statusAfterRollCall() {
    return status(heardAt == opened);
  }

  private Optional<PlannerStatus> status(boolean silent) {
    return Optional.ofNullable(last)
        .map(heard -> silent && heard.state() != State.STOPPED ? heard.in(State.SILENT) : heard);
  }

  @Override
  public void close() {
    subscription.close();
  }
}
