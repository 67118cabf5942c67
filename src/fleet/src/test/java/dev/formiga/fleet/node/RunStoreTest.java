package dev.formiga.fleet.node;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.formiga.fleet.broadcast.Checkpoint;
import dev.formiga.fleet.broadcast.RunPhase;
import dev.formiga.runtime.wire.Order;
import dev.formiga.runtime.wire.Order.Verb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunStoreTest {
  @TempDir Path folder;

  private static Checkpoint checkpoint(RunPhase phase, Order order) {
    return new Checkpoint(
        -7, 2, phase, 40, 10, 1798904750117L, 100_000_000, 0xabcL, order, Checkpoint.NEVER, false);
  }

  private RunStore storeWith(String file, String text) throws IOException {
    Files.setLastModifiedTime(
        Files.writeString(folder.resolve(file), text), FileTime.fromMillis(5000));
    return new RunStore(folder, "ward");
  }

  @Test
  void processesThatShareAFolderNeverTakeItBack() throws IOException {
    RunStore leader = new RunStore(folder.resolve("new/folder"), "ward");
    RunStore standby = new RunStore(folder.resolve("new/folder"), "ward");
    assertNull(leader.checkpoint());
    Checkpoint finished = checkpoint(RunPhase.FINISHED, new Order(Verb.RESTART, 5));
    leader.save(finished);
    standby.save(checkpoint(RunPhase.RUNNING, new Order(Verb.RESTART, 5)));
    standby.save(checkpoint(RunPhase.STOPPED, new Order(Verb.STOP, 4)));
    assertEquals(finished, standby.checkpoint());
    leader.save(new Order(Verb.STOP, 7));
    standby.save(new Order(Verb.PAUSE, 6));
    assertEquals(List.of(new Order(Verb.STOP, 7)), standby.holds());
  }

  @Test
  void theFilesOfFormatOneOpen() throws IOException {
    RunStore store = storeWith("ward.order", "formiga order 1\npause 3fa9c2d1");
    assertEquals(List.of(new Order(Verb.PAUSE, 5000)), store.holds());
    storeWith(
        "ward.run",
        "formiga run 1\n-7 2 RUNNING 40 10 1798904750117 100000000 0000000000000abc start #9/fffffff9");
    assertEquals(checkpoint(RunPhase.RUNNING, new Order(Verb.START, 9, -7)), store.checkpoint());
  }

  @Test
  void aDamagedOrNewerFileCountsAsAStop() throws IOException {
    for (String text : List.of("", "formiga run 1\n-7 2 RUN", "formiga run 2\nwhatever")) {
      assertEquals(List.of(new Order(Verb.STOP, 5000)), storeWith("ward.run", text).holds());
    }
  }
}
