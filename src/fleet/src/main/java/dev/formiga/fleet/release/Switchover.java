package dev.formiga.fleet.release;

import dev.formiga.agent.release.Host;
import dev.formiga.fleet.status.Member;
import dev.formiga.fleet.status.Tally;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a broadcaster's frames begin to name a new controller: once every agent that takes
 * releases holds it; or, when its patience is over, once most do; or when another broadcaster's
 * frames already name it. It owns no thread and no transport. Any thread may call it.
 */
final class Switchover implements Host {
  private static final Logger LOG = LoggerFactory.getLogger(Switchover.class);

  private final Consumer<Controller> check;
  private final Consumer<Controller> use;
  private final Supplier<Controller> running;
  private final Duration patience;
  private final LongSupplier clock;
  private final Frame frame = new Frame();
  private final Set<String> lagging = new HashSet<>();
  private @Nullable Controller pending;
  private long since;
  private boolean warned;

  /** {@code check} throws {@link IllegalArgumentException} at what {@code use} would refuse. */
  Switchover(
      Consumer<Controller> check,
      Consumer<Controller> use,
      Supplier<Controller> running,
      Duration patience,
      LongSupplier clock) {
    this.check = check;
    this.use = use;
    this.running = running;
    this.patience = patience;
    this.clock = clock;
  }

  @Override
  public void check(Controller controller) {
    check.accept(controller);
  }

  @Override
  public synchronized void resume(Controller controller) {
    use.accept(controller);
    pending = null;
  }

  @Override
  public synchronized boolean stage(Controller controller) {
    pending = controller.digest().equals(running().digest()) ? null : controller;
    since = clock.getAsLong();
    warned = false;
    lagging.clear();
    return true;
  }

  @Override
  public Controller running() {
    return running.get();
  }

  /** Whether a controller waits for the fleet. */
  synchronized boolean isWaiting() {
    return pending != null;
  }

  /** Switches without waiting any longer. */
  synchronized void hurry() {
    if (pending != null) resume(pending);
  }

  /** Takes a live message from the frame topic. */
  synchronized void hear(byte[] message) {
    if (pending != null
        && frame.decode(message)
        && frame.digest() == Frame.prefix(pending.digest())) {
      resume(pending);
    }
  }

  /** Takes the answers to a roll call. Only agents that trust one of these keys are waited for. */
  synchronized void consider(Tally tally, List<String> keyIds) {
    if (pending == null) return;
    String digest = pending.digest();
    Predicate<Member> follows = member -> keyIds.stream().anyMatch(member::trusts);
    long all = tally.agents(follows);
    Predicate<Member> holds = member -> member.runs(digest) || member.staged().equals(digest);
    long ready = tally.agents(follows.and(holds));
    for (Member member : tally.members()) { // one that is busy loading may miss a roll call
      if (holds.test(member)) lagging.remove(member.id());
      else if (follows.test(member) && !member.isBroadcaster()) lagging.add(member.id());
    }
    boolean overdue = clock.getAsLong() - since >= patience.toNanos();
    if (overdue ? 2 * ready > all || all == 0 : ready == all && lagging.isEmpty()) {
      LOG.info("Switching to controller {}, which {} of {} agents hold", digest, ready, all);
      resume(pending);
    } else if (overdue && !warned) {
      LOG.warn("Not switching yet: only {} of {} agents hold controller {}", ready, all, digest);
      warned = true;
    }
  }
}
