package dev.formiga.fleet.broadcast;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.Subscription;
import dev.formiga.agent.link.Topics;
import dev.formiga.runtime.RandomStreams;
import dev.formiga.runtime.wire.Order;
import dev.formiga.runtime.wire.Order.Verb;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Gives a fleet an order, and sees that it arrived. */
public final class Operator {
  private static final long BROKER_MILLIS = 5000;
  private static final long BROADCASTER_MILLIS = 1500;

  /**
   * What came of an order.
   *
   * @param run where the run stood once a broadcaster had obeyed, or null if none answered
   */
  public record Receipt(Verb verb, @Nullable Checkpoint run) {}

  private Operator() {}

  /**
   * Has the broker retain an order. A stop is final even if no broadcaster heard it: after one, a
   * pause is another stop, and a start begins a new run.
   *
   * @throws IOException if the broker does not pass it on
   */
  public static Receipt give(Link link, Verb wanted) throws IOException, InterruptedException {
    Verb verb = wanted;
    if ((verb == Verb.PAUSE || verb == Verb.START) && isStopped(link)) {
      verb = verb == Verb.PAUSE ? Verb.STOP : Verb.RESTART;
    }
    Order order = new Order(verb, RandomStreams.newId());
    CompletableFuture<Order> echo = new CompletableFuture<>();
    CompletableFuture<Checkpoint> obeyed = new CompletableFuture<>();
    try (Subscription orders =
            link.subscribe(
                Topics.ORDER,
                0,
                (topic, message, retained) -> {
                  if (order.equals(Order.decode(message))) echo.complete(order);
                });
        Subscription checkpoints =
            link.subscribe(
                Topics.CHECKPOINT,
                0,
                (topic, message, retained) -> {
                  Checkpoint saved = Checkpoint.decode(message);
                  if (saved != null && saved.order().equals(order.toString()))
                    obeyed.complete(saved);
                })) {
      within(CompletableFuture.allOf(orders.ready(), checkpoints.ready()), BROADCASTER_MILLIS);
      // MQTT 3.1.1 acknowledges even what an ACL forbids, so only the echo is proof.
      var unused = link.retain(Topics.ORDER, order.encode());
      if (within(echo, BROKER_MILLIS) == null) {
        throw new IOException(
            "the broker did not pass the order on, so the fleet may not have it.\n  Check that this user may read and write "
                + link.options().prefix()
                + Topics.ORDER
                + ".");
      }
      return new Receipt(verb, within(obeyed, BROADCASTER_MILLIS));
    }
  }

  private static boolean isStopped(Link link) throws InterruptedException {
    CompletableFuture<Order> standing = new CompletableFuture<>();
    try (Subscription orders =
        link.subscribe(
            Topics.ORDER,
            0,
            (topic, message, retained) -> standing.complete(Order.decode(message)))) {
      within(orders.ready(), BROKER_MILLIS);
      Order order = within(standing, Pace.NETWORK_SETTLE.toMillis());
      return order != null && order.verb() == Verb.STOP;
    }
  }

  private static <T> @Nullable T within(CompletableFuture<T> future, long millis)
      throws InterruptedException {
    try {
      return future.get(millis, TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException e) {
      return null;
    }
  }
}
