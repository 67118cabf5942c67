package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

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
}
