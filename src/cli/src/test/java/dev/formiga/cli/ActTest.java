package dev.formiga.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.cli.lines.LineAnswers;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.RandomStreams;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ActTest {
  @TempDir Path folder;

  @BeforeEach
  void design() {
    Run.formiga("init", "grid", "-o", folder.resolve("floor.yaml")).succeeded();
    Run.formiga("synthesize", folder.resolve("floor.yaml"), "-o", folder.resolve("floor.fpc"))
        .succeeded();
  }

  @Test
  void theManualsProgramWalksToTheDock() throws Exception {
    String program = ManualShell.blocks("agents.md", "python");
    assertEquals(10, program.lines().count());
    Files.writeString(folder.resolve("walk.py"), program);
    String printed = ManualShell.run(folder, "python3 walk.py");
    assertEquals(
        40, printed.lines().filter(line -> line.endsWith("'safe': False}")).count(), printed);
    // The only way to the dock's room is the gap at row 3, column 8.
    assertTrue(printed.contains("\n3 8 "), printed);
  }

  @Test
  void everyLineGetsAnAnswerAndABadOneIsSafe() throws IOException {
    List<String> answers =
        answers(
            """
            {"id": 12345678901234567890, "row": 0, "col": 0}
            {"id": "a\\"b", "t": 1.5, "row": 0, "col": 0}

            {"id": [1], "t": 0, "row": 0
            {"t": 0, "row": 0}
            {"t": 0, "row": 90, "col": 0}
            {"t": 40, "row": 0, "col": 0}
            {"t": 0, "row": 0, "col": 0, "blocked": ["up"]}\
            """);
    String safe = "\"action\": \"stay\", \"safe\": true, \"reason\": ";
    assertEquals(
        List.of(
            "{\"id\": 12345678901234567890, " + safe + "\"no step\"}",
            "{\"id\": \"a\\\"b\", " + safe + "\"no step\"}",
            "{\"id\": [1], " + safe + "\"malformed line\"}",
            "{\"t\": 0, " + safe + "\"no state\"}",
            "{\"t\": 0, " + safe + "\"state out of range\"}",
            "{\"t\": 40, " + safe + "\"finished\"}",
            "{\"t\": 0, " + safe + "\"unknown action blocked\"}"),
        answers);
  }

  @Test
  void aBlockedActionIsNeverDrawn() throws IOException {
    String free = "{\"t\": 0, \"row\": 3, \"col\": 7}\n";
    assertTrue(answers(free.repeat(200)).toString().contains("east"));
    String blocked = free.replace("}", ", \"blocked\": [\"east\"]}");
    assertFalse(answers(blocked.repeat(200)).toString().contains("east"));
  }

  @Test
  void aPositionInMetresNamesItsCellAndAHeadingInRadiansIsNoState() throws IOException {
    Synthesizer.synthesize(
            Scenario.parse(
                """
      plant: {type: grid, rows: ["...", "..."], cell: 0.5, origin: [10, -3], motion: turn}
      cost: row != 0 or col != 0
      effort: 0.01
      horizon: infinite
      safe_action: stay
      """))
        .controller()
        .save(folder.resolve("floor.fpc"));
    // The robot is in the cell below the goal. 1.5708 is north in radians, but is nearest to south.
    String line = "{\"x\": 10.3, \"y\": -2.8, \"heading\": %s}\n";
    String forward = "{\"t\": 0, \"action\": \"forward\", \"safe\": false}";
    assertEquals(
        List.of(
            forward,
            forward,
            "{\"t\": 0, \"action\": \"stay\", \"safe\": true, \"reason\": \"no state\"}"),
        answers(line.formatted("\"north\"") + line.formatted(0) + line.formatted(1.5708)));
  }

  @Test
  void inspectBeginsAtTheFirstStepOfALaterPlan() throws IOException {
    Path later = folder.resolve("later.fpc");
    Controller.load(folder.resolve("floor.fpc")).beginningAt(100).save(later);
    assertEquals(
        Run.formiga("inspect", folder.resolve("floor.fpc"), "--state", "3,7", "--json")
            .json()
            .get("probabilities"),
        Run.formiga("inspect", later, "--state", "3,7", "--json")
            .succeeded()
            .json()
            .get("probabilities"));
    Run.formiga("inspect", later, "--step", 0).refused("from 100 to 139");
  }

  private List<String> answers(String lines) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new LineAnswers(Controller.load(folder.resolve("floor.fpc")), RandomStreams.replay(1, ""))
        .serve(new ByteArrayInputStream(lines.getBytes(UTF_8)), out);
    return out.toString(UTF_8).lines().toList();
  }
}
