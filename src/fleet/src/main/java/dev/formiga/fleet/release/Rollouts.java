package dev.formiga.fleet.release;

import dev.formiga.agent.release.TrustedKey;
import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.agent.release.Updater;
import dev.formiga.agent.release.Updates;
import dev.formiga.agent.threads.PeriodicTask;
import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Topics;
import dev.formiga.agent.transport.Transport;
import dev.formiga.control.io.InputException;
import dev.formiga.fleet.broadcast.Broadcaster;
import dev.formiga.fleet.status.RollCall;
import dev.formiga.fleet.status.Waits;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a broadcaster follow releases, and switch to each when the fleet is ready for it. */
public final class Rollouts implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Rollouts.class);
  private static final int TICK_MILLIS = 100;
  private static final int TICKS_TO_CONNECT = 20;
  private static final int TICKS_TO_HEAR = 5;
  private static final int TICKS_TO_FETCH = 300;

  private final Broadcaster broadcaster;
  private final Switchover switchover;
  private final List<Subscription> subscriptions;
  private final Updates updates;
  private final RollCall poll;
  private final PeriodicTask periodicTask;
  private String lastError = "";

  /**
   * Takes up the controller that the fleet runs, waiting a little for the broker if need be, and
   * goes on following releases. Call it before the broadcaster starts.
   *
   * @param transport the broadcaster's own, on which it listens to frames and checkpoints
   * @param connect opens a second transport for releases, so that no frame waits behind a chunk
   * @param timeout how long it waits for every agent to hold a release, after which a majority is
   *     enough
   * @param describe gives the text with which it reports a release that the broadcaster refuses
   */
  public Rollouts(
      Transport transport,
      Supplier<Transport> connect,
      List<TrustedKey> keys,
      Path state,
      Broadcaster broadcaster,
      Duration timeout,
      Function<InputException, String> describe)
      throws IOException {
    this.broadcaster = broadcaster;
    ObservedRun run = new ObservedRun(System::nanoTime);
    run.onRestored(broadcaster.phase());
    switchover = new Switchover(broadcaster, describe, run, timeout, System::nanoTime);
    Updater updater = new Updater(transport.fleet(), null, keys, state, switchover);
    updates = new Updates(updater, connect.get());
    subscriptions =
        List.of(
            transport.subscribeLive(Topics.FRAME, run::onFrame),
            transport.subscribe(
                Topics.CHECKPOINT, (topic, message, retained) -> run.onCheckpoint(message)));
    poll = new RollCall(updates.transport());
    try {
      catchUp(transport);
    } catch (IOException e) {
      subscriptions.forEach(Subscription::close);
      updates.close();
      throw e;
    }
    periodicTask = new PeriodicTask("formiga-rollout", TICK_MILLIS, this::tick);
  }

  /** Which release it holds, is fetching or has refused. */
  public UpdateStatus updateStatus() {
    return switchover.amend(updates.standing());
  }

  @Override
  public void close() throws IOException {
    periodicTask.close();
    subscriptions.forEach(Subscription::close);
    updates.close();
  }

  /**
   * Fetches any release that was made while no broadcaster ran, so that the first frame can name it
   * if the agents hold it.
   */
  private void catchUp(Transport transport) throws IOException {
    for (int i = 0; i < TICKS_TO_CONNECT && !isListening(transport); i++) Waits.sleep(TICK_MILLIS);
    int idle = 0;
    for (int i = 0; i < TICKS_TO_FETCH && idle < TICKS_TO_HEAR && isListening(transport); i++) {
      Waits.sleep(TICK_MILLIS);
      boolean fetching =
          updates.standing().fetched() >= 0 && updates.standing().problem().isEmpty();
      idle = fetching ? 0 : idle + 1;
    }
    if (isListening(transport)) switchover.switchIfNoRun();
    tick();
  }

  private boolean isListening(Transport transport) {
    return transport.isConnected()
        && updates.transport().isConnected()
        && subscriptions.stream().allMatch(each -> each.ready().isDone());
  }

  private void tick() {
    switchover.followLeader();
    broadcaster.expectSuccessor(switchover.holdsNextPlan());
    if (!switchover.isWaiting() || !updates.transport().isConnected()) return;
    try {
      switchover.consider(poll.poll(), updateStatus().keys());
      lastError = "";
    } catch (InterruptedIOException e) {
      LOG.debug("Closed during a status poll.");
    } catch (IOException e) {
      if (!lastError.equals(e.getMessage())) LOG.warn("Not switching yet: {}", e.getMessage());
      lastError = String.valueOf(e.getMessage());
    }
  }
}
