package dev.formiga.control.compute;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.scenario.Scenario;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ThreadLimitTest {
  private static int runPieces(int threads, int pieces, IntConsumer piece) {
    return new ThreadLimit(threads)
        .call(
            () -> {
              Parallel.forEach(pieces, piece);
              return pieces;
            });
  }

  private static void await(CountDownLatch latch) {
    try {
      assertTrue(latch.await(60, TimeUnit.SECONDS));
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void noMorePiecesRunAtOnceThanTheLimitAllows(int limit) {
    AtomicInteger running = new AtomicInteger();
    IntConsumer leaf =
        i -> {
          assertTrue(running.incrementAndGet() <= limit);
          LockSupport.parkNanos(100_000);
          running.decrementAndGet();
        };
    runPieces(limit, 30, i -> Parallel.forEach(10, leaf));
  }

  @Test
  void workUnderOneLimitGetsItsThreadsWhileAnotherHoldsAllOfItsOwn() {
    CountDownLatch plannerBusy = new CountDownLatch(2);
    CountDownLatch filterBusy = new CountDownLatch(2);
    CompletableFuture<Integer> planner =
        CompletableFuture.supplyAsync(() -> runPieces(2, 2, i -> meet(plannerBusy, filterBusy)));
    await(plannerBusy);
    runPieces(2, 2, i -> meet(filterBusy, filterBusy));
    assertEquals(2, planner.join());
  }

  private static void meet(CountDownLatch own, CountDownLatch awaited) {
    own.countDown();
    await(awaited);
  }

  @ParameterizedTest
  @ValueSource(strings = {"dosing", "gather"})
  void aLawDoesNotDependOnTheLimit(String example) {
    Path file = Path.of(System.getProperty("formiga.root"), "config", example + ".yaml");
    assertEquals(digest(1, file), digest(5, file));
  }

  private static String digest(int threads, Path file) {
    return new ThreadLimit(threads)
        .call(() -> Synthesizer.synthesize(Scenario.load(file)).controller().digest());
  }
}
