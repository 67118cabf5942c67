package dev.formiga.agent.release;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.Swarm;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.MapFrame;
import dev.formiga.runtime.space.NamedSpace;
import java.nio.IntBuffer;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReceiverHostTest {
  private static final MapFrame METRES = MapFrame.of(1, 2);

  @Test
  void aReleaseMayMoveWallsButNotCells() {
    Host host = new ReceiverHost(new Receiver(controller(map(0b1111).withFrame(METRES))));
    assertDoesNotThrow(() -> host.check(controller(map(0b0111).withFrame(METRES))));
    for (MapFrame moved : List.of(MapFrame.of(0.5, 2), new MapFrame(1, 2, 3, 0, 0))) {
      assertThrows(
          IllegalArgumentException.class,
          () -> host.check(controller(map(0b1111).withFrame(moved))));
    }
  }

  /** A controller file of format 1 does not say where its map lies. */
  @Test
  void aMapWithNoFrameMayBeGivenOne() {
    Host host = new ReceiverHost(new Receiver(controller(map(0b1111))));
    assertDoesNotThrow(() -> host.check(controller(map(0b1111).withFrame(METRES))));
  }

  private static CellSpace map(long free) {
    return CellSpace.of(2, 2, BitSet.valueOf(new long[] {free}));
  }

  private static Controller controller(CellSpace states) {
    var actions = new NamedSpace("action", List.of("stay", "east"));
    var law = new TableLaw(states, actions, 1, new int[1], List.of(IntBuffer.allocate(1)));
    return new Controller(
        law, new Schedule(1, true, 0.1), new Swarm(1, false), new SafeAction.None(), null);
  }
}
