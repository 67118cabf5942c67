package dev.formiga.fleet.release;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.link.Subscription;
import dev.formiga.agent.link.Ticker;
import dev.formiga.agent.link.Topics;
import dev.formiga.agent.release.Standing;
import dev.formiga.agent.release.TrustedKey;
import dev.formiga.agent.release.Updates;
import dev.formiga.control.io.InputException;
import dev.formiga.fleet.broadcast.Broadcaster;
import dev.formiga.fleet.status.StatusReader;
import dev.formiga.fleet.status.Waits;
import dev.formiga.runtime.Controller;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a broadcaster follow releases, and switch to each when the fleet is ready for it. */
public final class Rollouts implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Rollouts.class);
  private static final int TICK = 100;
  private static final int TICKS_TO_CONNECT = 20;
  private static final int TICKS_TO_HEAR = 5;
  private static final int TICKS_TO_FETCH = 300;

  private final Switchover switchover;
  private final Updates updates;
  private final StatusReader roll;
  private final Ticker ticker;
  private String trouble = "";

  /**
   * Takes up the newest release, waiting a little for the broker if need be, and goes on following.
   * Call it before the broadcaster connects: agents that heard no frames have switched already.
   *
   * @param patience how long it waits for all agents, before most of them will do
   */
  public Rollouts(
      LinkOptions options,
      List<TrustedKey> keys,
      Path state,
      Broadcaster broadcaster,
      Duration patience)
      throws IOException {
    switchover =
        new Switchover(
            next -> check(broadcaster, next),
            broadcaster::use,
            () -> broadcaster.status().controller(),
            patience,
            System::nanoTime);
    updates = new Updates(options, null, keys, state, switchover);
    roll = new StatusReader(updates.link());
    try {
      catchUp();
    } catch (IOException e) {
      updates.close();
      throw e;
    }
    ticker = new Ticker("formiga-rollout", TICK, this::tick);
  }

  /** How far it has come. */
  public Standing standing() {
    return updates.standing();
  }

  @Override
  public void close() throws IOException {
    ticker.close();
    updates.close();
  }

  private void catchUp() throws IOException {
    Link link = updates.link();
    for (int i = 0; i < TICKS_TO_CONNECT && !link.isConnected(); i++) Waits.pause(TICK);
    for (int i = 0; i < TICKS_TO_FETCH && link.isConnected(); i++) {
      if (i >= TICKS_TO_HEAR && (standing().fetched() < 0 || !standing().problem().isEmpty()))
        break;
      Waits.pause(TICK);
    }
    switchover.hurry();
  }

  @SuppressWarnings("try") // the subscription works by being open
  private void tick() {
    if (!switchover.isWaiting() || !updates.link().isConnected()) return;
    Link.Handler frames =
        (topic, message, retained) -> {
          if (!retained) switchover.hear(message);
        };
    try (Subscription unused = updates.link().subscribe(Topics.FRAME, 0, frames)) {
      switchover.consider(roll.call(), standing().keys());
      trouble = "";
    } catch (InterruptedIOException e) {
      LOG.debug("Closed during a roll call.");
    } catch (IOException e) {
      if (!trouble.equals(e.getMessage())) LOG.warn("Not switching yet: {}", e.getMessage());
      trouble = String.valueOf(e.getMessage());
    }
  }

  private static void check(Broadcaster broadcaster, Controller next) {
    try {
      broadcaster.check(next);
    } catch (InputException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }
}
