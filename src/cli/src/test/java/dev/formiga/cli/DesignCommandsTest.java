package dev.formiga.cli;

import static dev.formiga.cli.Run.formiga;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openlca.npy.NpyArray;
import org.openlca.npy.Npz;

class DesignCommandsTest {
  /** From near, going pays 1·(1 + 16) against waiting's 2·(2 + 1) with two steps left. */
  private static final String STEPS =
      """
      plant:
        type: markov
        states: [near, "=mid", far]
        actions: [wait, go]
        transitions: {wait: [[1, 0, 0], [0, 1, 0], [0, 0, 1]], go: [[0, 1, 0], [0, 0, 1], [0, 0, 1]]}
      ideal: {state: [2, 1, 16]}
      horizon: 2
      """;

  @TempDir Path folder;
  private Path scenario;
  private Path law;

  @BeforeEach
  void synthesize() throws IOException {
    scenario = Files.writeString(folder.resolve("steps.yaml"), STEPS);
    law = folder.resolve("steps.fpc");
    formiga("synthesize", scenario, "-o", law).succeeded();
  }

  @Test
  void theCostOfAHeldObjectiveIsCalledThatOfAStep() throws IOException {
    Files.writeString(scenario, STEPS + "then: hold\n");
    assertFalse(
        formiga("synthesize", scenario, "-o", law).succeeded().out().contains("nats a step"));
    Files.writeString(scenario, STEPS + "then: hold\nobjective: {type: congestion}\n");
    assertTrue(
        formiga("synthesize", scenario, "-o", law).succeeded().out().contains("nats a step"));
  }

  @Test
  void everyStepIsExportedWithItsNames() throws IOException {
    formiga("export", law, "-o", folder.resolve("law.csv")).succeeded();
    List<String> rows = Files.readAllLines(folder.resolve("law.csv"));
    assertEquals("t,state,action,probability", rows.get(0));
    assertEquals(17 / 23.0, Double.parseDouble(rows.get(2).replace("0,near,go,", "")), 2e-9);
    assertEquals(1 / 3.0, Double.parseDouble(rows.get(8).replace("1,near,go,", "")), 2e-9);
    assertTrue(rows.get(3).startsWith("0,'=mid,wait,"));

    formiga("export", law, "--format", "npz", "-o", folder.resolve("law.npz")).succeeded();
    NpyArray<?> policy = Npz.read(folder.resolve("law.npz").toFile(), "policy.npy");
    assertArrayEquals(new int[] {2, 3, 2}, policy.shape());
    assertEquals(1 / 3.0, policy.asDoubleArray().data()[7], 1e-9);
  }

  @Test
  void inspectShowsTheLawAtAStepAndState() {
    Map<?, ?> law1 =
        (Map<?, ?>)
            formiga("inspect", law, "--step", 1, "--state", "near", "--json")
                .succeeded()
                .json()
                .get("probabilities");
    assertEquals(1 / 3.0, ((Number) law1.get("go")).doubleValue(), 2e-9);
    formiga("inspect", law, "--state", "naer").refused("Did you mean \"near\"?");
    formiga("inspect", law, "--step", 2).refused("from 0 to 1");
  }

  @Test
  void aRefusalLeavesEarlierWorkAlone() throws IOException {
    byte[] earlier = Files.readAllBytes(law);
    formiga("synthesize", scenario, "-o", scenario).refused("overwrite an input");
    formiga("synthesize", scenario, "-o", folder.resolve("no/law.fpc"))
        .refused("folder does not exist");
    formiga("synthesize", folder, "-o", law).refused("not a plain file");
    formiga("init", "grid", "-o", scenario).refused("already exists");
    assertEquals(STEPS, Files.readString(scenario));
    Files.writeString(scenario, STEPS.replace("[0, 0, 1]]}", "[0, 1, 1]]}"));
    formiga("synthesize", scenario, "-o", law)
        .refused("steps.yaml:5", "\"far\" under action \"go\" sums to 2");
    assertArrayEquals(earlier, Files.readAllBytes(law));
    formiga("inspect", Files.write(law, Arrays.copyOf(earlier, 100)))
        .refused("steps.fpc", "truncated");
    formiga("inspect", scenario).refused("not a controller file");
  }

  @Test
  void aFileNameCannotCommandTheTerminal() {
    String out = formiga("init", "grid", "-o", folder.resolve("a\033[2J.yaml")).succeeded().out();
    assertTrue(out.contains("a [2J.yaml. Edit it"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "markov",
        "equations",
        "grid",
        "boolean",
        "linear",
        "reservoir",
        "pendulum",
        "depot"
      })
  void aStarterIsCleanAndGivesTheSameBytesOnAnyNumberOfThreads(String kind) throws Exception {
    Path starter = folder.resolve(kind + ".yaml");
    formiga("init", kind, "-o", starter).succeeded();
    assertEquals(List.of(), formiga("check", starter, "--json").succeeded().json().get("warnings"));
    formiga("synthesize", starter, "-o", law).succeeded();
    Path other = folder.resolve("other.fpc");
    Child.under(
            "-XX:ActiveProcessorCount=" + (kind.equals("grid") ? 1 : 5),
            folder,
            "synthesize",
            starter,
            "-o",
            other)
        .succeeded();
    assertEquals(-1, Files.mismatch(law, other));
    formiga("export", law, "--format", "csv", "-o", folder.resolve("law.csv")).succeeded();
  }

  @Test
  void everyHelpHasAnExampleOfItsCommand() {
    for (String command : Main.COMMANDS) {
      String help = formiga(command, "--help").succeeded().out();
      assertTrue(help.substring(help.indexOf("Example:")).contains("formiga " + command), help);
    }
    assertEquals(2, formiga().status());
  }
}
