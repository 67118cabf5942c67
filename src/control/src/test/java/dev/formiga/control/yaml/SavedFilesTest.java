package dev.formiga.control.yaml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Files as people type and save them give the clean file's result, or name the cause. */
class SavedFilesTest {
  private static final String ROOM =
      """
      horizon: 2
      plant:
        type: equations
        constants: {leak: 0.1, gain: 1.5}
        state: {temp: {range: [18, 22], points: 3}}
        action: {heat: {values: [0,1]}}
        next: {temp: {mean: temp - leak + gain*heat, std: 1}}
      """;

  private static final String WIRING =
      """
      devices:
        ids: {file: table.csv}
        read: {temp: {topic: "{id}/temp"}}
        write:
          heat:
            topic: relays/{id}
      """;

  @TempDir private Path folder;

  private Scenario scenario(String yaml) throws IOException {
    return Scenario.load(Files.writeString(folder.resolve("room.yaml"), yaml));
  }

  private List<String> ids(String wiring, String table, Charset charset) throws IOException {
    Files.writeString(folder.resolve("table.csv"), table, charset);
    return WiringReader.read(Files.writeString(folder.resolve("wiring.yaml"), wiring)).ids();
  }

  private void vary(String table, Charset charset) throws IOException {
    Files.writeString(folder.resolve("table.csv"), table, charset);
    scenario(ROOM + "simulation: {vary: {file: table.csv}}");
  }

  private static void assertRefused(String expected, Executable reading) {
    String message = String.valueOf(assertThrows(InputException.class, reading).getMessage());
    assertTrue(message.contains(expected), message);
  }

  @Test
  void aDecimalCommaInBracesIsNamed() {
    assertRefused(":4: the comma before \"5\"", () -> scenario(ROOM.replace("1.5", "1,5")));
  }

  @Test
  void aSignalWithDecimalCommasIsNotReadAsTwiceAsLong() throws IOException {
    assertRefused(":8: signals.x is ambiguous", () -> scenario(ROOM + "signals: {x: [1,5, 2,5]}"));
    var scope = scenario(ROOM + "signals: {x: [1,5,\n  2,5]}").plant().scope();
    assertEquals(5, scope.signals().iterator().next().values(scope, 2)[1]);
  }

  @Test
  void aTitleAndNoBreakSpacesAreNamed() {
    assertRefused(":1: this is not valid YAML: \"My room\"", () -> scenario("My room\n" + ROOM));
    assertRefused(":3: this line has a no-break", () -> scenario(ROOM.replace("\n ", "\n\u00A0")));
  }

  @Test
  void aTableOfDevicesLosesNoColumnAndGainsNoDevice() {
    assertRefused("two columns are named \"leak\"", () -> vary("gain,leak,leak\n1,2,3\n", UTF_8));
    assertRefused(":4: this row is a total", () -> vary("model,leak\na,1\nb,2\nTotal,3\n", UTF_8));
    assertRefused(":1: this is not CSV text", () -> vary("model,leak\na,1\n", UTF_16LE));
  }

  @Test
  void aDateInPartsThatNoCalendarHasIsRefusedAtItsLine() throws IOException {
    String keys =
        """
        period: 1 h
        start: 2027-01-15T00:00[Europe/Oslo]
        signals: {x: {file: table.csv, column: x, time: [Year, Month, Day, Hour]}}
        """;
    for (String date : List.of("2027,1,15,1e18", "2O27,1,15,1", ",1,15,1")) {
      String table = "Year,Month,Day,Hour,x\n2027,1,15,0,1\n" + date + ",2\n";
      Files.writeString(folder.resolve("table.csv"), table);
      assertRefused("table.csv:3: ", () -> scenario(ROOM + keys));
    }
  }

  @Test
  void aMapWhoseSizeOverflowsIsRefusedAtItsLine() {
    assertRefused(
        ":1: the map is too large",
        () -> scenario("plant: {type: grid, rows: [., .], cell: 1e308}"));
  }

  @Test
  void aNoiseOfMinusZeroIsNoNoise() throws IOException {
    String yaml =
        ROOM
            + "swarm: {agents: 50, coupling: shared}\nideal: {state: {normal: {temp: {mean: 20, std: 1}}}}";
    assertEquals(
        Synthesizer.synthesize(scenario(yaml.replace("heat, std: 1", "heat, std: 0"))).cost(),
        Synthesizer.synthesize(scenario(yaml.replace("heat, std: 1", "heat, std: -0"))).cost());
  }

  @Test
  void idsAreReadAsSpreadsheetsSaveThem() throws IOException {
    for (String table :
        List.of(
            "küche 1\r\n\r\n007\r\n",
            "\"küche 1\"\n\"007\"",
            "küche 1;;\n;;\n007;;\n",
            "Block 4\nRoom;ID\na;küche 1\nb;007\n")) {
      assertEquals(List.of("küche 1", "007"), ids(WIRING, table, UTF_8), table);
      assertEquals(List.of("küche 1", "007"), ids(WIRING, table, UTF_16), table);
    }
  }

  @Test
  void aWiringThatWouldReachNoDeviceIsRefused() {
    assertRefused("is not UTF-8 text", () -> ids(WIRING, "küche", ISO_8859_1));
    assertRefused(":1: this line has several cells", () -> ids(WIRING, "a,b,c", UTF_8));
    assertRefused(
        "semicolons", () -> ids(WIRING.replace("{file: table.csv}", "[a; b]"), "", UTF_8));
    assertRefused(
        ":6: YAML takes curly", () -> ids(WIRING.replace("relays/{id}", "“r/{id}”"), "a", UTF_8));
    assertRefused(
        ":3: YAML takes curly", () -> ids(WIRING.replace("\"{id}/temp\"", "“{id}”"), "a", UTF_8));
  }
}
