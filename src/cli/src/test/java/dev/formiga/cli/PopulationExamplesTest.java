package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example fridges on their continuous plant, each with constants of its own. */
class PopulationExamplesTest {
  private static final int FRIDGES = 5000;

  @TempDir Path folder;

  /** Succeeds only if every fridge keeps its band. The example's limit on error is for 100,000. */
  private double trackingError(String more) throws IOException {
    String yaml = Files.readString(Run.example("fridges")).replace("    tracking_rms: 0.05\n", "");
    Path file = Files.writeString(folder.resolve("fridges.yaml"), yaml + more);
    return Run.formiga("simulate", file, "--agents", FRIDGES, "--runs", 3, "--json")
        .succeeded()
        .number("tracking_rms");
  }

  @Test
  void feedbackLeavesLittleMoreThanOneStepsDrawsEvenWithLostFrames() throws IOException {
    // Each fridge switches about 4 times in 320 steps, and no feedback can foresee who does.
    double floor = 90 * Math.sqrt(4.0 / 320 / FRIDGES);
    assertTrue(trackingError("") < 1.5 * floor);
    assertTrue(trackingError("  faults: {loss: 0.2}\n") < 1.5 * floor);
    assertTrue(trackingError("  feedback: false\n") > 3 * floor);
  }

  @Test
  void theBandHoldsThroughAnOutage() throws IOException {
    // The outage covers the whole request, so the error shows that the thermostats were in charge.
    assertTrue(trackingError("  faults: {outage: [40, 200]}\n") > 2);
  }
}
