package dev.formiga.agent.transport;

import java.util.concurrent.CompletableFuture;

/** A handler's registration for some topics of a {@link Transport}. */
@FunctionalInterface
public interface Subscription extends AutoCloseable {
  /**
   * Completes when the subscription first takes effect. Retained messages may still be on their way
   * then.
   */
  default CompletableFuture<Void> ready() {
    return CompletableFuture.completedFuture(null);
  }

  /** Unsubscribes, without waiting. */
  @Override
  void close();
}
