package dev.formiga.cli.design;

import static dev.formiga.cli.Run.formiga;
import static org.junit.jupiter.api.Assertions.*;

import dev.formiga.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CapacityCommandTest {
  private static Run capacity(Path folder, String rows) throws IOException {
    return formiga("capacity", Files.writeString(folder.resolve("channel.csv"), rows), "--json");
  }

  @Test
  void anErasureChannelCarriesWhatIsNotErased(@TempDir Path folder) throws IOException {
    Run run = capacity(folder, "0.8,0.2,0\n0,0.2,0.8\n").succeeded();
    assertEquals(0.8, run.number("bits"), 1e-10);
    assertEquals(List.of(0.5, 0.5), run.json().get("input"));
  }

  @Test
  void theExampleNamesItsInputs() {
    String out = formiga("capacity", Run.ROOT.resolve("config/channel.csv")).succeeded().out();
    assertTrue(out.contains("  off") && out.contains("  full"), out);
  }

  @Test
  void rowsThatAreNotDistributionsAreRefused(@TempDir Path folder) throws IOException {
    capacity(folder, "0.5,0.5\n0.5,0.6\n").refused("channel.csv:2", "sums to 1.1");
    capacity(folder, "0.9,0.3\n0.1,0.7\n").refused("channel.csv:1", "transposed");
    capacity(folder, "1.5,-0.5\n").refused("-0.5");
  }

  @Test
  void aLabelCannotCommandTheTerminal(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("channel.csv"), "a\033[2J,1,0\nb,0,1\n");
    assertTrue(formiga("capacity", file).succeeded().out().contains("  a [2J"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0.9,0.1,best\n0.1,0.9\n",
        "a,1,n/a\nb,0.1,0.9\n",
        "a,0.9,0.1?\nb,0.1,0.9\n",
        "1,0,only\n"
      })
  void aFirstRowThatEndsInTextIsNotTakenForTheHeader(String rows, @TempDir Path folder)
      throws IOException {
    capacity(folder, rows).refused("channel.csv:1", "ends in the text");
  }

  @Test
  void aHeaderMayNameOutputsByNumber(@TempDir Path folder) throws IOException {
    assertEquals(
        0.8,
        capacity(folder, "sent,0,1,lost\na,0.8,0,0.2\nb,0,0.8,0.2\n").succeeded().number("bits"),
        1e-10);
  }
}
