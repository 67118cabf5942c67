package dev.formiga.fleet.page;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.space.RealSpace;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LawPictureTest {
  @Test
  void aPlaneShowsTheMeanActionWithOtherVariablesHeldWhereThePlantsWere() {
    List<String> variables = List.of("a", "b", "c");
    double[] block = {1, 10, 100, 0, 0.5}; // u = a + 10 b + 100 c, with a std of 0.5
    GaussianLaw law =
        new GaussianLaw(
            new RealSpace(variables),
            new RealSpace(List.of("u")),
            variables,
            new int[1],
            List.of(block));
    LawPicture picture =
        new LawPicture(law, List.of(new double[] {0, 0, 1}, new double[] {1, 1, 3}));

    double[] means = layer(picture, 0);
    double[] corners = {means[0], means[47], means[47 * 48], means[48 * 48 - 1]};
    assertArrayEquals(new double[] {200, 201, 210, 211}, corners, 11.0 / 254);
    assertArrayEquals(new double[] {0.5}, (double[]) picture.frame(0).get("std"));
    assertEquals("Held fixed: c = 2.00.", picture.layout().get("note"));
  }

  @Test
  void manyActionsAreAddedTogetherAndNoneIsLost() {
    LawPicture picture =
        of(
            """
            plant:
              type: equations
              state: {x: {range: [0, 1], points: 5}}
              action: {u: {range: [0, 1], points: 130}}
              next: {x: {mean: u, std: 0.1}}
            ideal: {state: plant}
            horizon: 1
            """);
    double[] probabilities = picture.at(0, new double[] {0.5});
    assertEquals(44, probabilities.length); // 43 runs of three, and one left over
    assertEquals(3.0 / 130, probabilities[0], 3e-6);
    assertEquals(1, Arrays.stream(probabilities).sum(), 1e-9);
    assertTrue(picture.layout().get("note").toString().contains("added together"));
  }

  @Test
  void aMapKeepsItsWallsAndItsDirections() {
    LawPicture picture =
        of("plant: {type: grid, rows: ['..', '.#']}\nideal: {state: {cost: -30*col}}\nhorizon: 1");
    double[] east = layer(picture, 2);
    assertEquals(1, east[0], 1e-6);
    assertEquals(Double.NaN, east[3]);
  }

  private static LawPicture of(String scenario) {
    return new LawPicture(
        Synthesizer.synthesize(Scenario.parse(scenario)).controller().law(), List.of());
  }

  private static double[] layer(LawPicture picture, int index) {
    return ThinningTest.unpack((Map<?, ?>) ((List<?>) picture.frame(0).get("layers")).get(index));
  }
}
