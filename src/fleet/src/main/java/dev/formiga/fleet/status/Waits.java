package dev.formiga.fleet.status;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Waiting on a broker, with every way of failing as an {@link IOException}. */
public final class Waits {
  private Waits() {}

  /** Waits for a reply. {@code otherwise} is the message if it does not come in time. */
  public static void await(Future<?> reply, int seconds, String otherwise) throws IOException {
    try {
      reply.get(seconds, TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      throw new IOException(e.getCause() == null ? otherwise : e.getCause().getMessage(), e);
    } catch (TimeoutException e) {
      throw new IOException(otherwise, e);
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  /** Lets milliseconds pass. */
  public static void sleep(long millis) throws InterruptedIOException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  private static InterruptedIOException interrupted() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("interrupted");
  }
}
