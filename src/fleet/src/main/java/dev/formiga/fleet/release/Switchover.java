package dev.formiga.fleet.release;

import dev.formiga.agent.release.Host;
import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.control.io.InputException;
import dev.formiga.fleet.broadcast.Broadcaster;
import dev.formiga.fleet.status.ConnectionStatus;
import dev.formiga.fleet.status.FleetStatus;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which controller a broadcaster's frames name. A standby takes the one that the leader
 * names. A leader takes the newest release once every agent that takes releases holds it or, after
 * a timeout, once most do, but not before its plan's first step. It owns no thread and no
 * transport. Any thread may call it.
 *
 * <p>A release that cannot take over the run is refused. The exception is one that the operator
 * chose while the run was over, by a trial or by starting the broadcaster with that file.
 */
final class Switchover implements Host {
  private static final Logger LOG = LoggerFactory.getLogger(Switchover.class);
  private static final String ENDED =
      "its plan has already ended. Design one that covers the present";
  private static final String REMEDY = ". To change that, stop the fleet and deploy again";

  private final Broadcaster broadcaster;
  private final Function<InputException, String> describe;
  private final ObservedRun run;
  private final Duration timeout;
  private final LongSupplier clock;
  private final Set<String> lagging = new HashSet<>();
  private @Nullable Controller newest;
  private @Nullable Controller earlier;
  private @Nullable Controller followed;
  private String chosen;
  private long liveMessagesAtChoice;
  private long stagedAt;
  private String warning = "";

  /** {@code describe} gives the text with which it refuses what the broadcaster cannot run. */
  Switchover(
      Broadcaster broadcaster,
      Function<InputException, String> describe,
      ObservedRun run,
      Duration timeout,
      LongSupplier clock) {
    this.broadcaster = broadcaster;
    this.describe = describe;
    this.run = run;
    this.timeout = timeout;
    this.clock = clock;
    this.chosen = broadcaster.status().controller().digest();
  }

  @Override
  public void check(Controller controller) {
    try {
      broadcaster.check(controller);
    } catch (InputException e) {
      throw new IllegalArgumentException(describe.apply(e), e);
    }
  }

  @Override
  public void checkTrial(Controller controller) {
    long liveMessages = run.liveMessages();
    if (!run.isOver()) {
      Optional<String> conflict = Compatibility.conflict(running(), controller);
      if (conflict.isPresent()) throw new IllegalArgumentException(conflict.get() + REMEDY);
    }
    check(controller);
    if (broadcaster.hasEnded(controller)) throw new IllegalArgumentException(ENDED);
    synchronized (this) {
      chosen = controller.digest();
      liveMessagesAtChoice = liveMessages;
    }
  }

  @Override
  public synchronized void resume(Controller controller) {
    broadcaster.use(controller);
  }

  @Override
  public synchronized void resumeFollowed(Controller controller) {
    switchTo(controller);
  }

  @Override
  public synchronized boolean stage(Controller controller) {
    newest = controller;
    stagedAt = clock.getAsLong();
    warning = "";
    lagging.clear();
    // A rollback to the controller in use withdraws the release that waits for its first step.
    if (broadcaster.successor() != null && isSame(controller, running()))
      broadcaster.useWhenDue(controller);
    return true;
  }

  @Override
  public synchronized void holdEarlier(Controller controller) {
    earlier = controller;
    followLeader();
  }

  @Override
  public Controller running() {
    return broadcaster.status().controller();
  }

  @Override
  public synchronized @Nullable Controller followed() {
    if (isNamed(running())) followed = running();
    return followed;
  }

  @Override
  public synchronized long lacking() {
    boolean held = isNamed(running()) || isNamed(newest) || isNamed(earlier);
    return held || broadcaster.isLeading() ? 0 : run.digest();
  }

  /** Takes the controller that the run is on, if it is held and this broadcaster does not lead. */
  synchronized void followLeader() {
    Controller named = isNamed(newest) ? newest : isNamed(earlier) ? earlier : null;
    if (named == null || isNamed(running()) || broadcaster.isLeading()) return;
    Controller successor = broadcaster.successor();
    switchTo(named);
    if (successor != null) broadcaster.useWhenDue(successor);
  }

  /** Takes the newest release at once if the fleet has no run, so that its first run has it all. */
  synchronized void switchIfNoRun() {
    if (newest != null && !run.isKnown() && isWaiting()) takeUp(newest);
  }

  /** Whether a release waits for the agents, and it falls to this broadcaster to ask them. */
  synchronized boolean isWaiting() {
    if (newest == null || isSame(newest, broadcaster.successor()) || isSame(newest, running()))
      return false;
    // A standby asks too if the release begins later, so that it could take over on that very step.
    if (!broadcaster.isLeading() && run.hearsFrames() && !broadcaster.beginsLater(newest))
      return false;
    Optional<String> refusal = refusal();
    refusal.ifPresent(cause -> warn("The newest release cannot run here: " + cause));
    return refusal.isEmpty();
  }

  /** Whether the newest release says when it begins, is not running yet, and is not refused. */
  synchronized boolean holdsNextPlan() {
    if (newest == null || isSame(newest, running())) return false;
    return Compatibility.saysWhenItBegins(newest.schedule()) && refusal().isEmpty();
  }

  /** An updater's status, with the refusal of a release that cannot take over the run. */
  synchronized UpdateStatus amend(UpdateStatus status) {
    if (newest == null || !status.holds().equals(newest.digest())) return status;
    return refusal().map(status::refusing).orElse(status);
  }

  /**
   * Takes the answers to a status poll. Only agents that trust one of these keys are waited for.
   */
  synchronized void consider(FleetStatus fleetStatus, List<String> keyIds) {
    Controller next = newest;
    if (next == null || !isWaiting()) return;
    String digest = next.digest();
    Predicate<ConnectionStatus> follows =
        connection -> keyIds.stream().anyMatch(connection::trusts);
    long all = fleetStatus.agents(follows);
    Predicate<ConnectionStatus> holds =
        connection -> connection.runs(digest) || connection.staged().equals(digest);
    long ready = fleetStatus.agents(follows.and(holds));
    // An agent that is busy loading may miss a roll call, so it lags until it says otherwise.
    for (ConnectionStatus connection : fleetStatus.connections()) {
      if (holds.test(connection)) lagging.remove(connection.id());
      else if (follows.test(connection) && !connection.isBroadcaster())
        lagging.add(connection.id());
    }
    boolean overdue = clock.getAsLong() - stagedAt >= timeout.toNanos();
    if (overdue ? 2 * ready > all || all == 0 : ready == all && lagging.isEmpty()) {
      String when = broadcaster.beginsLater(next) ? " at its first step" : "";
      LOG.info(
          "Switching{} to controller {}, which {} of {} agents hold", when, digest, ready, all);
      takeUp(next);
    } else if (overdue && warning.isEmpty()) {
      warn(
          "Not switching yet: only %d of %d agents hold controller %s"
              .formatted(ready, all, digest));
    }
  }

  private Optional<String> refusal() {
    if (newest == null || isNamed(newest) || isSame(newest, running())) return Optional.empty();
    if (broadcaster.hasEnded(newest)) return Optional.of(ENDED);
    boolean overSinceChoice = run.isOver() && run.liveMessages() == liveMessagesAtChoice;
    if (overSinceChoice && newest.digest().equals(chosen)) return Optional.empty();
    return Compatibility.conflict(running(), newest).map(cause -> cause + REMEDY);
  }

  private boolean isNamed(@Nullable Controller controller) {
    return controller != null && Frame.prefix(controller.digest()) == run.digest();
  }

  private static boolean isSame(Controller one, @Nullable Controller other) {
    return other != null && one.digest().equals(other.digest());
  }

  /** A release that could not share a run with the controller in use does not wait for its step. */
  private void takeUp(Controller release) {
    if (Compatibility.conflict(running(), release).isPresent()) {
      switchTo(release);
      return;
    }
    broadcaster.useWhenDue(release);
    if (!isSame(release, running())) return;
    followed = release;
    earlier = null;
  }

  private void switchTo(Controller controller) {
    broadcaster.use(controller);
    followed = controller;
    earlier = null;
  }

  private void warn(String text) {
    if (!text.equals(warning)) LOG.warn("{}", text);
    warning = text;
  }
}
