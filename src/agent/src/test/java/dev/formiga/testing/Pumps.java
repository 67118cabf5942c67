package dev.formiga.testing;

import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.Swarm;
import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.wire.Frame;
import java.nio.IntBuffer;
import java.util.List;

/** A small controller, and frames for it, that need no synthesis. */
public final class Pumps {
  /** Switches a pump off at even steps and on at odd ones. Its safe action is off. */
  public static final Controller ALTERNATING =
      new Controller(
          new TableLaw(
              new ProductSpace(List.of(Axis.range("level", 0, 1, 3))),
              new NamedSpace("pump", List.of("off", "on")),
              1,
              new int[] {0, 1},
              List.of(row(FixedPointCdf.ONE), row(0))),
          new Schedule(2, true, 0.1),
          new Swarm(1, true),
          new SafeAction.Fixed(List.of(0.0)),
          null);

  private Pumps() {}

  /** Makes a step's frame. Its period is a minute, so no test is slow enough to make it late. */
  public static Frame frame(long step) {
    return new Frame()
        .from(1, 1, 1)
        .at((int) step, step, 60_000_000_000L)
        .meantFor(Frame.prefix(ALTERNATING.digest()))
        .putState(0.5);
  }

  private static IntBuffer row(int probabilityOfOff) {
    return IntBuffer.wrap(new int[] {probabilityOfOff});
  }
}
