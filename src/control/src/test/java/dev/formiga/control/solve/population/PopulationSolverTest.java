package dev.formiga.control.solve.population;

import static dev.formiga.control.Designs.assertRefused;
import static dev.formiga.control.Designs.design;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.runtime.law.Tilt;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PopulationSolverTest {
  private static final String CORRIDOR =
      """
      plant: {type: grid, rows: ["....#."], slip: 0}
      initial: {forbid: col > 0}
      effort: 0.0001
      horizon: 4
      """;

  /** Each step's action decides whether the lamp is lit. */
  private static final String LAMP =
      """
      plant: {type: markov, states: [dark, lit], actions: [off, on], transitions: {off: [[1, 0], [1, 0]], on: [[0, 1], [0, 1]]}}
      horizon: 4
      """;

  static double figure(Design design, String name) {
    return ((Number) requireNonNull(design.solution().figures().get(name))).doubleValue();
  }

  private static double chance(Design design, int step, int state, int action) {
    return ((TableLaw) design.controller().law()).probability(step, state, action);
  }

  private static String tracking(String reference) {
    return "objective: {type: track, output: {lit: 1}, weight: 1e5, reference: "
        + reference
        + "}\n";
  }

  @Test
  void aSwarmSplitsSixtyToForty() {
    Design design =
        design(
            CORRIDOR + "ideal: {state: [0, 0.6, 0, 0.4, 0]}\nobjective: {type: density, from: 4}");
    assertEquals(0, figure(design, "planned_total_variation"), 1e-3);
    assertEquals(List.of(), design.solution().notes());
  }

  @Test
  void aForbiddenCellIsNeverEnteredOnceTheTargetCounts() {
    Design design =
        design(CORRIDOR + "ideal: {state: [1, 1, 0, 5, 0]}\nobjective: {type: density, from: 3}");
    int east = 2;
    assertTrue(chance(design, 1, 1, east) > 0.5);
    assertEquals(0, chance(design, 2, 1, east));
    assertEquals(0, chance(design, 3, 1, east));
  }

  @Test
  void aTargetOutOfReachCostsItsShareAndIsNamed() {
    Design design =
        design(CORRIDOR + "ideal: {state: uniform}\nobjective: {type: density, from: 4}");
    assertEquals(Math.log(5 / 4.0), design.cost(), 1e-3);
    assertTrue(design.solution().notes().get(0).contains("20.0% of the target"));
  }

  @Test
  void forbiddenCellsThatSlipCannotAvoidAreRefused() {
    assertRefused(
        CORRIDOR.replace("slip: 0", "slip: 0.1")
            + "ideal: {state: [0, 1, 0, 1, 0]}\nobjective: {type: density, from: 4}",
        "others: 0.0001");
  }

  @Test
  void aScheduleThatRepeatsEndsWhereItCanStartAgain() {
    String yaml =
        LAMP + "initial: [1, 0]\nideal: {action: {forbid: (t < 1)*state}}\n" + tracking("0.5");
    assertEquals(0.5, chance(design(yaml), 3, 0, 1), 0.01);
    assertEquals(0, chance(design(yaml + "then: repeat"), 3, 0, 1));
  }

  @Test
  void aReferenceOutOfReachNamesItsSteps() {
    Design design =
        design(
            LAMP
                + "ideal: {action: {forbid: action*(t > 2)}}\n"
                + tracking("[1.5, 0.3, 0.6, 0.25]"));
    assertEquals(List.of(1, 4), design.solution().figures().get("short_steps"));
    assertEquals(1e5 / 2 * (0.5 * 0.5 + 0.25 * 0.25), design.cost(), 1e-3 * design.cost());
    assertTrue(
        design.solution().notes().get(0).contains("at steps 1, 4; at step 1 it is 0.5 below"),
        design.solution().notes().toString());
    assertEquals(0, chance(design, 3, 1, 1));
  }

  @Test
  void aReferenceThatTheIdealAlreadyMeetsCostsNothing() {
    assertEquals(0, design(LAMP + tracking("0.5")).cost(), 1e-12);
  }

  @Test
  void aPlantThatChangesWithTimeGetsALawAndATiltForEachStep() {
    Design design =
        design(
            """
        plant:
          type: equations
          state: {level: {range: [0, 4], points: 5}}
          action: {valve: {values: [0, 1]}}
          next: {level: {mean: valve*(t + 1)}}
        initial: [1, 0, 0, 0, 0]
        objective: {type: track, output: level, reference: 0.8, weight: 1e5}
        horizon: 4
        """);
    Tilt tilt = requireNonNull(design.controller().tilt());
    for (int t = 0; t < 4; t++) {
      assertEquals(0.8 / (t + 1), chance(design, t, 0, 1), 1e-3);
      assertEquals(t + 1, tilt.gain(t, 0, 1), 1e-12);
    }
  }

  @Test
  void aMaskGivesTheDesignOfTheSameDrawing(@TempDir Path folder) throws IOException {
    BufferedImage mask = new BufferedImage(60, 10, BufferedImage.TYPE_INT_ARGB);
    for (int i = 0; i < 200; i++) mask.setRGB(10 + i % 20, i / 20, 0xff000000);
    ImageIO.write(mask, "png", folder.resolve("mask.png").toFile());
    String yaml =
        CORRIDOR
            + "objective: {type: density, from: 3}\nideal: {state: {others: 0.01, picture: %s}}";
    Scenario masked =
        Scenario.load(Files.writeString(folder.resolve("s.yaml"), yaml.formatted("mask.png")));
    assertEquals(
        design(yaml.formatted("[.XX...]")).controller().digest(),
        Synthesizer.synthesize(masked).controller().digest());
  }

  @Test
  void aReferenceComesFromAColumn(@TempDir Path folder) throws IOException {
    Path csv =
        Files.writeString(
            folder.resolve("r.csv"),
            ",signal\r\n0:00,1\r\n0:02,-1\r\n0:04,0\r\n0:06,0.5\r\n0:08,\r\n");
    String yaml = LAMP + tracking("{file: '" + csv + "', column: signal, scale: 0.2, offset: 0.5}");
    double[] reference =
        requireNonNull(
            FleetProblem.of(Scenario.parse(yaml)).terms().get(0).levels().get("reference"));
    assertEquals(0.7, reference[0], 1e-12);
    assertEquals(0.6, reference[3], 1e-12);
    assertRefused(yaml.replace("horizon: 4", "horizon: 5"), "no value for step 5");
    Files.writeString(csv, "signal\n1\n2\n");
    assertRefused(yaml, "step 3 needs one");
  }

  @Test
  void whatIsUnsupportedIsRefusedByName() {
    assertRefused(LAMP + "objective: {type: density}", "has no target");
    assertRefused(
        LAMP + "ideal: {state: uniform}\nobjective: {type: density, from: 5}",
        "after the last step");
    assertRefused(
        LAMP + "ideal: {state: {cost: prev_state}}\nobjective: {type: density}", "the step before");
    assertRefused(LAMP.replace("4", "infinite") + tracking("t/9"), "the horizon is infinite");
    assertRefused(LAMP + tracking("1/(t - 2)"), "at t=2");
  }
}
