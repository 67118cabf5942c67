package dev.formiga.control.model.plants.graph;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Designs;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.law.TableLaw;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GraphPlantTest {
  @TempDir Path folder;

  private static double[] lawAt(TableLaw law, String state) {
    return IntStream.range(0, law.actions().size())
        .mapToDouble(u -> law.probability(0, law.states().indexOf(state), u))
        .toArray();
  }

  /**
   * With certain moves and an effort of 1, the cost is −ln E[exp(−path's cost)] under the ideal.
   */
  @Test
  void theCostIsTheSumOverAllPaths() {
    String yaml =
        """
        plant: {type: graph, edges: [[A, B, 2], {from: B, to: C, directed: true}]}
        initial: {weights: {A: 1}}
        cost: (state == A) + 0.5*(action == C)
        final_cost: 3*(state != C)
        horizon: 3
        """;
    double stayTwice = Math.exp(-6) / 4;
    double stayOnce = Math.exp(-5) / 4;
    double leave = (2 * Math.exp(-4) + Math.exp(-1.5)) / 6;
    assertEquals(-Math.log(stayTwice + stayOnce + leave), Designs.design(yaml).cost(), 1e-12);
  }

  @Test
  void theIdealIsSharedAmongANodesEdgesAndAnAgentOnAnEdgeCarriesOn() {
    String edges =
        IntStream.range(0, 40)
            .mapToObj(i -> "[%d, %d, 2]".formatted(100 + i, 101 + i))
            .collect(Collectors.joining(", "));
    TableLaw law =
        Designs.table(
            "plant: {type: graph, edges: [%s]}\nhorizon: 1\ncost: 0\n".formatted(edges)
                + "ideal: {action: {forbid: action == stay, cost: log(3)*(action == 139)}}");
    double[] expected = new double[42];
    expected[38] = 0.75;
    expected[40] = 0.25;
    assertArrayEquals(expected, lawAt(law, "138"), 1e-8);
    assertEquals(1, lawAt(law, "138>139:1")[0]);
  }

  @Test
  void aSavedTableGivesTheListsGraphAndSoDoesTheStoredModel() throws IOException {
    Files.writeString(
        folder.resolve("e.csv"), "Roads\n\nFrom;To;Steps\n007;b c;3\nb c;007;3\n;;\nb c;2;\n");
    Path file =
        Files.writeString(
            folder.resolve("s.yaml"),
            """
            plant: {type: graph, edges: e.csv}
            swarm: {agents: 9}
            objective: {type: track, output: state == 2, reference: 0.5, weight: 1}
            horizon: 2
            """);
    Scenario scenario = Scenario.load(file);
    GraphPlant listed = new GraphPlant(List.of(new Edge("007", "b c", 3), new Edge("b c", "2", 1)));
    Scenario stored = StoredModel.read(Synthesizer.synthesize(scenario).controller()).orElseThrow();
    assertEquals(listed.states(), scenario.plant().states());
    assertEquals(listed.states(), stored.plant().states());

    Files.writeString(folder.resolve("e.csv"), "from,to\n1,2\n2,\n");
    String message = assertThrows(InputException.class, () -> Scenario.load(file)).getMessage();
    assertTrue(message.contains("e.csv:3"), message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "[]; has no edges",
        "[[A]]; is not an edge",
        "[[A, stay]]; name of an action",
        "[[A, B, 0]]; plant.edges",
        "[[A, B, 2], [B, A, 3]]; Add directed: true",
        "[[A, B, 16000000]]; states"
      })
  void mistakesAreNamed(String edges, String words) {
    Designs.assertRefused("plant: {type: graph, edges: " + edges + "}\ncost: 1\nhorizon: 1", words);
  }
}
