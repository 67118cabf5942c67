package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.check.MemoryEstimate;
import dev.formiga.control.scenario.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Large and oversized jobs, in a JVM with 256 MB. */
class SmallHeapTest {
  @TempDir Path folder;

  private Run synthesize(String yaml) throws IOException, InterruptedException {
    Path scenario = Files.writeString(folder.resolve("big.yaml"), yaml);
    return Child.under(
        "-Xmx256m", folder, "synthesize", scenario, "-o", folder.resolve("big.fpc"), "--json");
  }

  @Test
  void aLogWhoseSignalsWouldFillTheMemoryIsRefusedAtTheRowBeforeItsHole() throws Exception {
    Path scenario =
        Files.writeString(
            folder.resolve("room.yaml"),
            """
            period: 1 s
            signals: {outside: 5}
            plant:
              type: equations
              state: {temp: {range: [0, 10], points: 3}}
              next: {temp: {mean: outside, std: 1}}
            sensor: {room: {mean: temp, std: 1}}
            """);
    Path log =
        Files.writeString(
            folder.resolve("log.csv"),
            "seconds,outside,room\n0,1,2\n1,1,2\n9e7,1,2\n90000001,1,2\n");
    Run run = Child.under("-Xmx48m", folder, "filter", scenario, log, "--json");
    assertTrue(run.err().startsWith(log + ":3: keeping the signals"), run.err());
  }

  @Test
  void aSparsePlantStaysSparse() throws Exception {
    int n = 100_000;
    Files.write(
        folder.resolve("ring.csv"),
        IntStream.range(-1, n)
            .mapToObj(
                x ->
                    x < 0
                        ? "state,action,next,probability"
                        : x + ",stay," + x + ",1\n" + x + ",step," + (x + 1) % n + ",1")
            .toList());
    Run run =
        synthesize(
            "plant: {type: markov, states: "
                + n
                + ", actions: [stay, step], transitions: ring.csv}\nideal: {state: uniform}\nhorizon: 10");
    assertEquals(10 * Math.log(n), run.succeeded().number("cost"), 1e-8);
  }

  @ParameterizedTest
  @CsvSource({
    "90000, 2, 10, states are past the limit",
    "2000, 9000, 10, past the limit",
    "1000, 2, 900, of memory"
  })
  void aJobThatIsTooLargeSaysSoBeforeItStarts(int points, int actions, int horizon, String words)
      throws Exception {
    synthesize(
            """
        plant:
          type: equations
          state: {a: {range: [0, 1], points: %d}, b: {range: [0, 1], points: %d}}
          action: {u: {range: [0, 1], points: %d}}
          next: {a: {mean: b}, b: {mean: u}}
        ideal: {state: uniform}
        horizon: %d
        """
                .formatted(points, points, actions, horizon))
        .refused("big.yaml", words);
  }

  /** Each job's size is the greatest, to within 4%, that check accepts in a heap of 48 MB. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2000 | 0 | horizon: %d, controller: {family: categorical, max: 0.9}
          %d | 0.1 | horizon: 2, swarm: {agents: 40, coupling: shared}
          """)
  void theLargestJobThatCheckAcceptsIsDesigned(String points, double std, String rest)
      throws Exception {
    String yaml =
        "{plant: {type: equations, state: {x: {range: [0, 10], points: "
            + points
            + "}}, action: {u: {values: [0, 1]}},"
            + " next: {x: {mean: 0.8*x + 2*u, std: "
            + std
            + "*(1 + u)}}}, ideal: {state: {cost: abs(x - 5 - sin(t))}}, "
            + rest
            + "}";
    int size = 100;
    while (MemoryEstimate.bytes(Scenario.parse(yaml.formatted(size))) < 33e6) size += size / 25;
    Path file = folder.resolve("edge.yaml");
    Run check;
    do {
      size -= size / 25;
      Files.writeString(file, yaml.formatted(size));
      check = Child.under("-Xmx48m", folder, "check", file, "--json");
      assertNotEquals(1, check.status(), check.err());
    } while (check.status() != 0 || check.json().get("fits").equals(false));
    Child.under("-Xmx48m", folder, "synthesize", file, "-o", folder.resolve("edge.fpc"))
        .succeeded();
  }
}
