package dev.formiga.fleet.status;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.formiga.agent.status.StatusRequest;
import java.io.IOException;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The estimate beside another reader's status poll, under virtual time. */
class FleetSizeEstimatorTest {
  /** Connections that answer as docs/wire.md says. Another reader calls them at time 0. */
  private static final class Fleet implements FleetSizeEstimator.Responses {
    private final SplittableRandom dice;
    private final int[] due;
    private final int joined;
    private int now;

    Fleet(int size, int joined) {
      this.dice = new SplittableRandom(joined);
      this.due = dice.ints(size, 0, size).toArray();
      this.joined = joined;
      this.now = joined;
    }

    /** Holds back the reports of the next 100 ms, as a busy broker does. */
    Fleet stalled() {
      Arrays.setAll(due, i -> due[i] >= now ? Math.max(due[i], now + 100) : due[i]);
      return this;
    }

    @Override
    public void request(StatusRequest request) {
      for (int i = 0; i < due.length; i++) {
        if (dice.nextInt(request.oneIn()) != 0) continue;
        int answer = now + dice.nextInt(request.window());
        due[i] = due[i] < now && now > 0 ? answer : Math.min(due[i], answer);
      }
    }

    @Override
    public int listen(int millis) {
      now += millis;
      return (int) Arrays.stream(due).filter(at -> at >= now - millis && at < now).count();
    }

    @Override
    public int fullWindow() {
      return joined <= 0 && now >= 0 ? due.length : 0;
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2500, 20_000})
  void isRightWheneverAnotherReaderCalled(int size) throws IOException {
    // The sample holds about 400 other reports and size / 16 answers, and the 400 are estimated
    // from as many. The counts vary no more than Poisson's, and 5σ fails one seed in 10⁶.
    double sigma = Math.max(16 * Math.sqrt(800 + size / 16.0), 32 * Math.sqrt(size / 32.0));
    for (int joined = -1000; joined < size + 100; joined += 37) {
      assertEquals(
          size, FleetSizeEstimator.estimate(new Fleet(size, joined)), 5 * sigma, "at " + joined);
      int misled = FleetSizeEstimator.estimate(new Fleet(size, joined).stalled());
      assertEquals(size, misled, 5 * sigma, "after a stall at " + joined);
    }
  }
}
