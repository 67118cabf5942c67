package dev.formiga.fleet.release;

import dev.formiga.fleet.broadcast.BroadcastTiming;
import dev.formiga.fleet.broadcast.Broadcaster;
import dev.formiga.fleet.broadcast.Checkpoint;
import dev.formiga.fleet.source.PayloadSourceFactory;
import dev.formiga.runtime.Controller;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;

/** A broadcaster whose clock stands still, and whose messages reach nobody. */
final class MuteBroadcaster implements Broadcaster.Outlet {
  final Broadcaster broadcaster;

  MuteBroadcaster(Controller controller) {
    BroadcastTiming timing = new BroadcastTiming(0, Duration.ZERO, Duration.ZERO);
    broadcaster =
        new Broadcaster(
            controller,
            PayloadSourceFactory::withoutModel,
            timing,
            () -> 0,
            () -> 0,
            new SplittableRandom(1),
            this);
  }

  Switchover switchover(ObservedRun run, Duration timeout, LongSupplier clock) {
    return new Switchover(broadcaster, Exception::toString, run, timeout, clock);
  }

  void lead() {
    broadcaster.connected();
    broadcaster.poll();
  }

  void standBy() {
    broadcaster.disconnected();
  }

  Controller controller() {
    return broadcaster.status().controller();
  }

  @Override
  public void send(byte[] frame) {}

  @Override
  public void retain(Checkpoint checkpoint) {}
}
