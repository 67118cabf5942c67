package dev.formiga.bench.fuzz;

import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** MovingAI maps, and the PGM pictures of ROS maps. */
public final class MapFuzzer {
  private MapFuzzer() {}

  /** Jazzer's entry point. */
  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    Scratch.write("floor", input);
    if (input.length > 0 && input[0] == 'P') {
      Scratch.write(
          "ros.yaml",
          "{image: floor, resolution: 1, free_thresh: 0.2}".getBytes(StandardCharsets.UTF_8));
      Scratch.readPlant("{type: grid, map: ros.yaml, cell: " + (1 + input.length % 3 / 2.0) + "}");
    } else {
      Scratch.readPlant("{type: grid, map: floor, slip: 0.1}");
    }
  }
}
