package dev.formiga.fleet.log;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.formiga.control.io.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogFileTest {
  private static final String HEADER = "time,step,phase,digest,level";

  @TempDir private Path folder;

  private static List<Map<String, Object>> row(int step, String name, double value) {
    Map<String, Object> row = new LinkedHashMap<>();
    row.put("time", "T");
    row.put("step", step);
    row.put("phase", "running");
    row.put("digest", "d");
    row.put(name, value);
    return List.of(row);
  }

  @Test
  void halfARowIsDroppedAndANewReadingGetsAColumn() throws IOException {
    Path path =
        Files.writeString(
            folder.resolve("log.csv"), HEADER + "\nT,0,running,d,4.5\nT,1,running,d,4");
    LogFile file = new LogFile(path);
    file.append(row(2, "=flow", 7));
    file.append(row(3, "=flow", 8));
    assertEquals(
        List.of(HEADER + ",'=flow", "T,0,running,d,4.5,", "T,2,running,d,,7", "T,3,running,d,,8"),
        Files.readAllLines(path));
  }

  @Test
  void aFileThatIsMovedAwayBeginsAgainWithItsHeader() throws IOException {
    Path path = folder.resolve("log.csv");
    LogFile file = new LogFile(path);
    file.append(row(0, "level", 1));
    Files.move(path, folder.resolve("yesterday.csv"));
    file.append(row(1, "level", 2));
    assertEquals(List.of(HEADER, "T,1,running,d,2"), Files.readAllLines(path));
  }

  @Test
  void anotherKindOfFileIsLeftAlone() throws IOException {
    Path path = Files.writeString(folder.resolve("prices.csv"), "time,price\n0,1");
    assertThrows(InputException.class, () -> new LogFile(path));
    assertEquals("time,price\n0,1", Files.readString(path));
  }
}
