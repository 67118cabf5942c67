package dev.formiga.control.yaml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Origin;
import dev.formiga.runtime.codec.Sha256;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StoredModelTest {
  private static final String SHARED = "swarm: {agents: 1, coupling: shared}\nhorizon: 3\n";

  private static final String TANK =
      """
      plant:
        type: equations
        constants: {kept: 0.8, dose: 2}
        state: {level: {range: [0, 10], points: 21}, pipe: {range: [0, 1], points: 3}}
        action: {pump: {values: [0, 1]}}
        next: {level: {mean: kept*level + dose*pipe, std: 0.3}, pipe: {mean: pump}}
      swarm: {agents: 20, coupling: shared}
      sensor: {probe: {mean: level, std: 0.1}}
      ideal: {state: {normal: {level: {mean: 5, std: 0.5}}}}
      horizon: 4
      period: 0.5
      safe_action: {pump: 0}
      """;

  private static final String CHAIN =
      """
      plant: {type: markov, states: ["01", "1.0"], actions: [wait, push], transitions: %s}
      ideal: {state: {weights: {"01": 1, "1.0": 3}}}
      """;

  private static final Map<String, String> FILES =
      Map.of(
          "private-triples.csv",
          "state,action,next,probability\n01,wait,01,1\n1.0,wait,01,0.5\n1.0,wait,1.0,0.5\n01,push,1.0,1\n1.0,push,1.0,1\n",
          "private-wait.csv",
          "1,0\n0.5,0.5\n",
          "private-seen.csv",
          ",dark,light\n1.0,0.25,0.75\n01,0.5,0.5\n",
          "private.map",
          "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n",
          "private.pgm",
          "P2 3 2 255 255 255 0 255 255 0\n",
          "private.bn",
          "targets, factors, probabilities\nb, a & u, 0.75\nb, !b, 0.25\na, !b | u, 1\n",
          "private-a.csv",
          "1,0.25\n0,1\n",
          "private-unit.csv",
          "1,0\n0,1\n",
          "private-signal.csv",
          "customer,share\nprivate,1\nprivate,2\nprivate,3\nprivate,4\n");

  @TempDir private Path folder;

  /** Each is a scenario that names files, and the same one written without them. */
  static List<List<String>> scenarios() {
    String inline = CHAIN.formatted("{wait: [[1, 0], [0.5, 0.5]], push: [[0, 1], [0, 1]]}");
    String cart =
        """
        plant: {type: linear, A: %1$s, B: [[0], [1]], noise: %2$s}
        sensor: {C: %2$s, noise: %2$s, names: [the place, "02"]}
        ideal: {state: {covariance: %2$s}, action: {covariance: 2}}
        """;
    String weighted = cart.replace("state: {covariance", "state: {precision");
    String genes = "plant: {type: boolean, %s, inputs: [u]}\nideal: {state: {cost: a - b}}\n";
    String track = "objective: {type: track, output: [0, 1], weight: 9, reference: %s}\nhorizon: 3";
    String untargeted = inline.lines().findFirst().orElseThrow() + "\n";
    return List.of(
        List.of(CHAIN.formatted("private-triples.csv") + SHARED, inline + SHARED),
        List.of(
            CHAIN.formatted("{wait: private-wait.csv, push: [[0, 1], [0, 1]]}")
                + SHARED
                + "sensor: {eye: {table: private-seen.csv}}",
            inline
                + SHARED
                + "sensor: {eye: {table: [[0.5, 0.5], [0.25, 0.75]], values: [dark, light]}}"),
        List.of(
            "plant: {type: grid, map: private.map, slip: 0.1}\nideal: {state: {picture: private.pgm, others: 0.1}}\n"
                + SHARED,
            "plant: {type: grid, rows: ['.#.', '...'], slip: 0.1}\nideal: {state: {picture: ['  x', '..X'], others: 0.1}}\n"
                + SHARED),
        List.of(
            genes.formatted("network: private.bn") + SHARED,
            genes.formatted("rules: {b: {a&u: 0.75, '!b': 0.25}, a: '!b | u'}") + SHARED),
        List.of(
            cart.formatted("private-a.csv", "private-unit.csv") + SHARED,
            cart.formatted("[[1, 0.25], [0, 1]]", "[[1, 0], [0, 1]]") + SHARED),
        List.of(
            weighted.formatted("private-a.csv", "private-unit.csv") + SHARED,
            weighted.formatted("[[1, 0.25], [0, 1]]", "[[1, 0], [0, 1]]") + SHARED),
        List.of(
            untargeted + track.formatted("{file: private-signal.csv, column: share, scale: 0.25}"),
            untargeted + track.formatted("t/4")));
  }

  @ParameterizedTest
  @MethodSource("scenarios")
  void theModelNeedsNoFileAndGivesTheSameDesign(List<String> forms) throws IOException {
    for (Map.Entry<String, String> file : FILES.entrySet())
      Files.writeString(folder.resolve(file.getKey()), file.getValue());
    Scenario scenario =
        Scenario.load(Files.writeString(folder.resolve("private.yaml"), forms.get(0)));
    Design design = Synthesizer.synthesize(scenario);
    design.controller().save(folder.resolve("law.fpc"));
    for (String name : FILES.keySet()) Files.delete(folder.resolve(name));

    Controller loaded = Controller.load(folder.resolve("law.fpc"));
    Scenario stored = StoredModel.read(loaded).orElseThrow();
    Design again = Synthesizer.synthesize(stored);
    assertEquals(design.cost(), again.cost(), 1e-12);
    assertEquals(loaded.digest(), again.controller().digest());
    assertEquals(scenario.sensors().map(Sensors::names), stored.sensors().map(Sensors::names));
    assertEquals(scenario.sensors().map(Sensors::symbols), stored.sensors().map(Sensors::symbols));
    assertEquals(loaded.digest(), design(forms.get(1)).digest());
    assertFalse(new String(tree(loaded), ISO_8859_1).contains("private"));
  }

  @Test
  void commentsLayoutAndTheSimulationLeaveTheBytesAlone() {
    String tidied =
        """
        # The tank in the east ward.
        horizon: 4.0
        safe_action:
          pump: 0
        period: .50
        simulation: {runs: 7, truth: {dose: 1}, faults: {loss: 0.1}}
        ideal: {state: {normal: {level: {std: 5e-1, mean: "5"}}}}
        sensor: {probe: {std: 0.10, mean: level}}
        swarm: {coupling: shared, agents: 20}
        plant:
          next:
            pipe: {mean: pump}
            level: {mean: kept * level+dose * pipe, std: 0.3}  # as measured
          action: {pump: {values: [0.0, 1.0]}}
          state: {level: {points: 21, range: [0, 10]}, pipe: {range: [0, 1], points: 3}}
          constants: {dose: 2, kept: dose*0.4}
          type: equations
        """;
    assertEquals(design(TANK).digest(), design(tidied).digest());
  }

  @Test
  void everyEditOfTheDesignChangesTheFingerprint() {
    Controller controller = design(TANK);
    assertTrue(StoredModel.matches(controller, Scenario.parse(TANK)));
    String level = "level: {range: [0, 10], points: 21}";
    String pipe = "pipe: {range: [0, 1], points: 3}";
    Map.of(
            "dose: 2", "dose: 2.0000001",
            "+ dose", "- dose",
            "std: 0.1", "std: 0.2",
            "probe", "gauge",
            "mean: 5", "mean: 2",
            "agents: 20", "agents: 21",
            "period: 0.5", "period: 1",
            "{pump: 0}", "{pump: 1}",
            "horizon: 4", "horizon: 4\neffort: 2")
        .forEach(
            (from, to) ->
                assertFalse(
                    StoredModel.matches(controller, Scenario.parse(TANK.replace(from, to))), to));
    String swapped = TANK.replace(level + ", " + pipe, pipe + ", " + level);
    assertNotEquals(TANK, swapped);
    assertFalse(StoredModel.matches(controller, Scenario.parse(swapped)));
  }

  @Test
  void aFleetWhoseFramesOnlyCountStepsGetsAFingerprintAlone() {
    String yaml =
        """
        plant: {type: markov, states: [a, b], actions: [go], transitions: {go: [[0, 1], [1, 0]]}}
        ideal: {state: [1, 2]}
        horizon: 2
        """;
    Controller controller = design(yaml);
    assertTrue(StoredModel.read(controller).isEmpty());
    assertTrue(StoredModel.matches(controller, Scenario.parse(yaml)));
    assertFalse(StoredModel.matches(controller, Scenario.parse(yaml.replace("[1, 2]", "[1, 3]"))));
  }

  @Test
  void aModelThatIsNotWhatItClaimsIsRefusedOnlyByThoseWhoReadIt() throws IOException {
    Controller controller = design(TANK);
    ByteBuffer junk = ByteBuffer.wrap(new byte[] {9, 0, 0, 0, 1, 2, 3});
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    controller.withOrigin(new Origin(new byte[32], junk)).write(file);
    Controller loaded = Controller.load("law.fpc", file.toByteArray());
    assertEquals(4, loaded.law().steps());
    assertThrows(InputException.class, () -> StoredModel.read(loaded));
    ByteBuffer whole = Objects.requireNonNull(controller.origin()).model();
    assertThrows(
        InputException.class,
        () -> StoredModel.read(controller.withOrigin(new Origin(new byte[32], whole))));
  }

  @Test
  void aDamagedTreeWithATrueFingerprintGivesAScenarioOrARefusal() throws IOException {
    Controller controller = design(scenarios().get(1).get(1));
    byte[] whole = tree(controller);
    SplittableRandom random = new SplittableRandom(1);
    int refused = 0;
    for (int i = 0; i < 1000; i++) {
      byte[] tree = whole.clone();
      tree[random.nextInt(tree.length)] ^= (byte) (1 << random.nextInt(8));
      ByteArrayOutputStream model = new ByteArrayOutputStream();
      model.write(
          ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(tree.length).array());
      try (OutputStream zlib = new DeflaterOutputStream(model)) {
        zlib.write(tree);
      }
      Origin origin = new Origin(Sha256.of(tree), ByteBuffer.wrap(model.toByteArray()));
      try {
        assertTrue(StoredModel.read(controller.withOrigin(origin)).isPresent());
      } catch (InputException e) {
        assertTrue(e.getMessage().startsWith("the controller's model: "), e.getMessage());
        refused++;
      }
    }
    assertTrue(refused > 0);
  }

  private static Controller design(String yaml) {
    return Synthesizer.synthesize(Scenario.parse(yaml)).controller();
  }

  /** Inflates the model as docs/controller-file.md describes it. */
  private static byte[] tree(Controller controller) throws IOException {
    Origin origin = Objects.requireNonNull(controller.origin());
    byte[] model = new byte[origin.model().remaining()];
    origin.model().get(model);
    try (InputStream in =
        new InflaterInputStream(new ByteArrayInputStream(model, 4, model.length - 4))) {
      byte[] tree = in.readAllBytes();
      assertEquals(origin.fingerprint(), Sha256.hex(tree));
      return tree;
    }
  }
}
