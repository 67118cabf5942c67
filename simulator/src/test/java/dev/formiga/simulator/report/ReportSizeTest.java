package dev.formiga.simulator.report;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.Space;
import dev.formiga.simulator.result.FaultInterval;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.RequirementResult;
import dev.formiga.simulator.result.SamplePaths;
import dev.formiga.simulator.result.Series;
import dev.formiga.simulator.result.Setup;
import dev.formiga.simulator.result.StateDistribution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every part of a report at its largest, all at once. */
class ReportSizeTest {
  private static final int STEPS = 4009;
  private static final int SIDE = 400;
  private static final String LONG = "<b>".repeat(2000);

  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void theLargestReportIsUnderFiveMegabytesAndKeepsTheFailure(@TempDir Path folder)
      throws IOException {
    String row = "\"" + ".".repeat(SIDE) + "\"";
    Scenario scenario =
        Scenario.parse(
            "plant: {type: grid, rows: [%s]}\nideal: {state: {cost: 0.01*row}}\nhorizon: 12\n"
                .formatted(String.join(",", Collections.nCopies(SIDE, row))));
    List<RequirementResult> verdicts =
        new ArrayList<>(
            Collections.nCopies(
                5000, new RequirementResult(LONG, LONG, true, 0, 0, LONG, -1, -1, 2)));
    verdicts.add(new RequirementResult("the only failure", "", false, 1, 1, "", 0, 7, 5));
    Outcome outcome =
        new Outcome(
            scenario,
            Synthesizer.synthesize(scenario).controller(),
            new Setup("agents", false, 2_000_000_000, 1000, STEPS, 1),
            verdicts,
            List.of(),
            List.of(),
            series(),
            List.of(distribution(scenario.plant().states())),
            paths(),
            Collections.nCopies(5000, new FaultInterval("outage", LONG, 1, 2)),
            Collections.nCopies(5000, LONG),
            Map.of());

    Path file = folder.resolve("report.html");
    Report.write(outcome, file);

    assertTrue(Files.size(file) < 5_000_000, Files.size(file) + " bytes");
    String page = Files.readString(file);
    assertTrue(page.contains("the only failure"));
    assertFalse(page.contains("<b>"));
  }

  /** Numbers that differ only in their last digits, and so take the most letters. */
  private List<Series> series() {
    double[] values = random.doubles(STEPS + 1, -1.0000000001e-100, -1e-100).toArray();
    return Arrays.stream(Series.Kind.values())
        .map(
            kind ->
                new Series(
                    kind, LONG, values, new Series.Band("all", values, values), values, values))
        .flatMap(series -> Collections.nCopies(1000, series).stream())
        .toList();
  }

  private StateDistribution distribution(Space cells) {
    double[][] snapshots = new double[25][];
    Arrays.fill(snapshots, random.doubles(cells.size()).toArray());
    return new StateDistribution(
        cells, IntStream.range(0, 25).toArray(), snapshots, snapshots, snapshots);
  }

  private static SamplePaths paths() {
    float[] corner = new float[300];
    Arrays.fill(corner, SIDE - 1);
    float[][][] points = new float[241][][];
    Arrays.fill(points, new float[][] {corner, corner});
    return new SamplePaths(IntStream.range(0, 241).toArray(), points, Optional.empty());
  }
}
