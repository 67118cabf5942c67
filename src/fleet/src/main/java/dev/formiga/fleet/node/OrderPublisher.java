package dev.formiga.fleet.node;

import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Topics;
import dev.formiga.agent.transport.Transport;
import dev.formiga.fleet.broadcast.BroadcastTiming;
import dev.formiga.fleet.broadcast.Checkpoint;
import dev.formiga.fleet.status.ConnectionStatus;
import dev.formiga.fleet.status.RollCall;
import dev.formiga.runtime.wire.Order;
import dev.formiga.runtime.wire.Order.Verb;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Gives a fleet an order, and finds out what came of it. */
public final class OrderPublisher {
  private static final long BROKER_MILLIS = 5000;
  private static final long BROADCASTER_MILLIS = 1500;
  private static final int MAX_RENUMBERINGS = 3;

  /**
   * What came of an order. The broker retains it in any case.
   *
   * @param run where the run stood once a broadcaster had obeyed, or null if none answered
   * @param problem why the order may not have done what was meant, or null if all is well
   */
  public record Receipt(Verb verb, @Nullable Checkpoint run, @Nullable String problem) {}

  private final Transport transport;
  private final RunStore store;

  private final OrderHistory history = new OrderHistory();
  private @Nullable Checkpoint answer;
  private @Nullable Order given;
  private boolean echoed;

  private OrderPublisher(Transport transport, RunStore store) {
    this.transport = transport;
    this.store = store;
  }

  /**
   * Has the broker retain an order, numbered by the time of day and above every order that it can
   * find. A stop or a pause is also saved in the store, where a broadcaster on this host finds it.
   * A stop is final even if no broadcaster heard it: after one, a pause is another stop, and a
   * start begins a new run.
   *
   * @throws IOException if the broker does not pass it on
   */
  @SuppressWarnings("try") // The subscriptions work by being open.
  public static Receipt give(Transport transport, Verb wanted, RunStore store)
      throws IOException, InterruptedException {
    OrderPublisher publisher = new OrderPublisher(transport, store);
    try (Subscription orders = transport.subscribe(Topics.ORDER, publisher::onMessage);
        Subscription checkpoints = transport.subscribe(Topics.CHECKPOINT, publisher::onMessage)) {
      var unused = checkpoints.ready().thenRun(publisher::wake);
      publisher.await(() -> checkpoints.ready().isDone(), BROKER_MILLIS);
      return publisher.give(wanted);
    }
  }

  private Receipt give(Verb wanted) throws IOException, InterruptedException {
    // A stop does not wait to hear what the broker retains. It is numbered again if need be.
    if (wanted != Verb.STOP) {
      await(history::isComplete, BroadcastTiming.NETWORK_RETAINED_WAIT.toMillis());
    }
    long saved = store.holds().stream().mapToLong(Order::number).max().orElse(0);
    Order order = publish(wanted, saved);
    for (int i = 0; i < MAX_RENUMBERINGS && order.verb().holds() && isSuperseded(); i++) {
      order = publish(order.verb(), saved);
    }
    boolean savedHere = order.verb().holds() && save(order);
    List<ConnectionStatus> connections = answer() == null ? pollFleet(order) : List.of();
    return new Receipt(order.verb(), answer(), problem(order, connections, savedHere));
  }

  /** Publishes the next order, and waits for a broadcaster to obey it or to know a newer one. */
  private Order publish(Verb wanted, long saved) throws IOException, InterruptedException {
    Order order = compose(wanted, saved);
    // MQTT 3.1.1 acknowledges even what an ACL forbids, so only the echo is proof.
    var unused = transport.retain(Topics.ORDER, order.encode());
    if (!await(() -> echoed, BROKER_MILLIS)) {
      throw new IOException(
          "the broker did not pass the order on, so the fleet may not have it.\n"
              + "  Check that this user may read and write "
              + transport.fullName(Topics.ORDER)
              + ".");
    }
    await(() -> answer != null || isSuperseded(), BROADCASTER_MILLIS);
    return order;
  }

  private synchronized Order compose(Verb wanted, long saved) {
    Order order = history.next(wanted, Math.max(saved + 1, System.currentTimeMillis()));
    given = order;
    answer = null;
    echoed = false;
    return order;
  }

  private boolean save(Order hold) {
    try {
      store.save(hold);
      return true;
    } catch (IOException e) {
      return false; // This matters only if no broadcaster has saved it either.
    }
  }

  private List<ConnectionStatus> pollFleet(Order order) throws IOException {
    return order.verb().holds() ? new RollCall(transport).poll().connections() : List.of();
  }

  private synchronized @Nullable String problem(
      Order order, List<ConnectionStatus> connections, boolean savedHere) {
    if (isSuperseded()) return "\"" + history.newest() + "\" is newer, and wins. Give it again";
    if (answer != null && !order.verb().holds()) {
      return answer.phase().isOver()
          ? "the run that it was to resume is over. Give it again"
          : null;
    }
    if (answer != null) {
      return answer.unsaved()
          ? "the broadcaster could not save it, so a restart could undo it. Mend its state folder"
          : null;
    }
    if (!order.verb().holds()) return null;
    if (connections.isEmpty()) {
      return "no broadcaster and no agent of this fleet answered. Check its name and its broker";
    }
    if (connections.stream().anyMatch(ConnectionStatus::isBroadcaster)) {
      return "a broadcaster is running, but did not confirm it. Read its log";
    }
    return savedHere ? null : "no broadcaster answered, and it could not be saved in " + store;
  }

  private synchronized boolean isSuperseded() {
    Order newest = history.newest();
    return given != null && newest != null && newest.supersedes(given);
  }

  private synchronized @Nullable Checkpoint answer() {
    return answer;
  }

  private synchronized void onMessage(String topic, byte[] message, boolean retained) {
    Order order = topic.equals(Topics.ORDER) ? Order.decode(message) : null;
    Checkpoint checkpoint = topic.equals(Topics.CHECKPOINT) ? Checkpoint.decode(message) : null;
    if (order != null) {
      history.add(order);
      echoed |= order.equals(given);
    } else if (checkpoint != null) {
      history.add(checkpoint);
      if (answer == null && given != null && given.equals(checkpoint.order())) answer = checkpoint;
    }
    notifyAll();
  }

  private synchronized void wake() {
    notifyAll();
  }

  private synchronized boolean await(BooleanSupplier condition, long millis)
      throws InterruptedException {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    while (!condition.getAsBoolean()) {
      long left = end - System.nanoTime();
      if (left <= 0) return false;
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    return true;
  }
}
