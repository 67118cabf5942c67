package dev.formiga.control.solve.parametric;

import static dev.formiga.control.Designs.assertRefused;
import static dev.formiga.control.Designs.design;
import static org.junit.jupiter.api.Assertions.*;

import dev.formiga.control.Design;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.space.Axis;
import java.util.List;
import org.junit.jupiter.api.Test;

class GaussianFamilyTest {
  private static final String LINEAR =
      """
      plant: {type: linear, A: 0.9, B: 0.5, noise: 0.09}
      ideal: {state: {mean: [0.5], covariance: 0.25}, action: {covariance: 1}}
      initial: {covariance: 0.25}
      """;

  private static String gridded(int points) {
    return """
        plant:
          type: equations
          constants: {e: -2}
          state: {x: {range: [-4, 4], points: %d}}
          action: {u: {range: [-6, 6], points: %d}}
          next: {x: {mean: 0.9*x + 0.5*u, std: 0.3}}
        ideal:
          state: {normal: {x: {mean: 0.5, std: 0.5}}}
          action: {normal: {u: {mean: 0, std: 1}}}
        initial: {normal: {x: {mean: 0, std: 0.5}}}
        controller: {family: gaussian, features: [25e-2*e^2*x, 1]}
        """
        .formatted(points, points);
  }

  private static GaussianLaw law(Design design) {
    return (GaussianLaw) design.controller().law();
  }

  /** Splitting between points h apart adds a variance of h²/6, so the errors fall as h². */
  @Test
  void aLinearPlantOnAGridApproachesTheRiccatiLaw() {
    for (String horizon : List.of("horizon: 5", "horizon: infinite")) {
      Design exact = design(LINEAR + horizon);
      for (int points : new int[] {41, 121}) {
        Design design = design(gridded(points) + horizon);
        double h = 12.0 / (points - 1);
        for (int t = 0; t < law(exact).steps(); t++) {
          assertEquals(law(exact).gain(t, 0, 0), law(design).gain(t, 0, 0), 1e-3);
          assertEquals(law(exact).offset(t, 0), law(design).offset(t, 0), 1e-3);
          assertEquals(
              law(exact).covariance(t, 0, 0) - h * h / 6, law(design).covariance(t, 0, 0), 1e-3);
        }
        // The state's split raises each step's entropy by its variance over twice the noise's.
        double entropy = Math.pow(8.0 / (points - 1), 2) / 6 / (2 * 0.09);
        assertEquals(exact.cost(), design.cost(), law(exact).steps() * entropy);
        assertEquals(List.of("1*x", "1"), law(design).features().texts());
      }
    }
  }

  @Test
  void severalActionVariablesGetTheRiccatiGains() {
    Design design =
        design(
            """
        plant:
          type: equations
          state: {x: {range: [-4, 4], points: 41}}
          action: {u: {range: [-6, 6], points: 25}, v: {range: [-3, 3], points: 21}}
          next: {x: {mean: 0.9*x + 0.5*u - 0.4*v, std: 0.3}}
        ideal:
          state: {normal: {x: {mean: 0.5, std: 0.5}}}
          action: {normal: {u: {mean: 0, std: 1}, v: {mean: 0, std: 0.5}}}
        initial: {normal: {x: {mean: 0, std: 0.5}}}
        controller: {family: gaussian, features: [x]}
        horizon: 3
        """);
    Design exact =
        design(
            LINEAR
                    .replace("B: 0.5", "B: [[0.5, -0.4]]")
                    .replace("covariance: 1}", "covariance: [[1, 0], [0, 0.25]]}")
                + "horizon: 3");
    for (int i = 0; i < 2; i++) {
      assertEquals(law(exact).gain(0, i, 0), law(design).gain(0, i, 0), 1e-3);
      assertEquals(law(exact).offset(0, i), law(design).offset(0, i), 1e-3);
    }
  }

  @Test
  void aLinearPlantGetsTheRiccatiLawInItsOwnFeatures() {
    String plant =
        """
        plant: {type: linear, A: [[1, 0.2], [0, 0.9]], B: [[0], [0.2]], noise: [[0.01, 0], [0, 0.01]]}
        ideal: {state: {mean: [2, 0], covariance: [[0.1, 0], [0, 1]]}, action: {covariance: 1}}
        horizon: 20
        """;
    Design exact = design(plant);
    Design design =
        design(
            plant
                + "controller: {family: gaussian, features: [(x1 - 2)/3, sqrt(x1), x1 + 4*x2, -x2, 1]}");
    assertEquals(exact.cost(), design.cost());
    double[] wanted = new double[1];
    double[] got = new double[1];
    for (double[] state : new double[][] {{0, 0}, {-3, 1}, {2, 5}}) {
      assertTrue(
          law(exact).sampler().mean(7, state, wanted) && law(design).sampler().mean(7, state, got));
      assertEquals(wanted[0], got[0], 1e-12);
    }
    assertTrue(design.solution().notes().get(0).contains("sqrt(x1)"));
    assertRefused(
        plant + "controller: {family: gaussian, features: [x1, 2*x1, x2^3]}",
        "do not determine its state");
    assertRefused(
        plant + "controller: {family: gaussian, features: [x1^2]}", "do not determine its state");
    assertRefused(plant + "controller: {family: exponential, features: [u1]}", "not supported");
  }

  @Test
  void theSplitMatchesQuadratureAndItsDerivatives() {
    Axis axis = Axis.range("u", -1, 2, 7);
    for (double mean : new double[] {-3, -1, 0.3, 0.5, 1.9}) {
      double[] wanted = new double[7];
      double dz = 1e-4;
      for (double z = -9; z < 9; z += dz) {
        double position = Math.max(0, Math.min(6, (mean + 0.4 * z + 1) / 0.5));
        for (int j = 0; j < 7; j++)
          wanted[j] +=
              Math.max(0, 1 - Math.abs(position - j))
                  * Math.exp(-z * z / 2)
                  * dz
                  / Math.sqrt(2 * Math.PI);
      }
      SplitNormal split = split(axis, mean, 0.4);
      for (int j = 0; j < 7; j++) {
        assertEquals(wanted[j], split.probability[j][0], 1e-8);
        assertEquals(
            (split(axis, mean + 1e-5, 0.4).probability[j][0]
                    - split(axis, mean - 1e-5, 0.4).probability[j][0])
                / 2e-5,
            split.byMean[j][0],
            1e-8);
        assertEquals(
            (split(axis, mean, 0.4 * Math.exp(1e-5)).probability[j][0]
                    - split(axis, mean, 0.4 * Math.exp(-1e-5)).probability[j][0])
                / 2e-5,
            split.byLogStd[j][0],
            1e-8);
      }
    }
  }

  /** The same normal is split on a line of 41 turns, whose points are then added turn by turn. */
  @Test
  void aPeriodicSplitNormalIsTheSumOfItsTurns() {
    for (int points : new int[] {2, 7}) {
      Axis circle = Axis.periodic("u", 1, 4, points);
      Axis line = Axis.range("u", 1 - 60, 4 + 60, 41 * points + 1);
      for (double[] normal : new double[][] {{1, 0.05}, {3.9, 0.4}, {-8.2, 1.3}, {2.2, 5}}) {
        SplitNormal wrapped = split(circle, normal[0], normal[1]);
        SplitNormal unrolled = split(line, normal[0], normal[1]);
        double[][] sums = new double[points][3];
        for (int j = 0; j < line.size(); j++) {
          sums[j % points][0] += unrolled.probability[j][0];
          sums[j % points][1] += unrolled.byMean[j][0];
          sums[j % points][2] += unrolled.byLogStd[j][0];
        }
        for (int j = 0; j < points; j++) {
          double[] found = {
            wrapped.probability[j][0], wrapped.byMean[j][0], wrapped.byLogStd[j][0]
          };
          assertArrayEquals(sums[j], found, 1e-11);
        }
      }
    }
  }

  /** The best free law is a normal about the wind's direction, wrapped across the seam. */
  @Test
  void aPeriodicActionFollowsAnAngleAcrossItsSeam() {
    String yaml =
        """
      plant:
        type: equations
        state: {wind: {range: [-pi, pi], points: 24, periodic: true}}
        action: {aim: {range: [-pi, pi], points: 24, periodic: true}}
        next: {wind: {mean: wind, std: 0.3}}
      cost: 2*wrap(aim - wind - 1)^2
      horizon: 1
      """;
    Design design = design(yaml + "controller: {family: gaussian, features: [wind]}");
    GaussianLaw law = (GaussianLaw) design.controller().law();
    assertEquals(1, law.gain(0, 0, 0), 1e-3);
    assertEquals(1, law.offset(0, 0), 1e-3);
    assertEquals(design(yaml).cost(), design.cost(), 1e-5);
  }

  /** The search begins in the middle of a range, which on a circle may face the wrong way. */
  @Test
  void aPeriodicActionIsAsGoodWhereverItsBestDirectionLies() {
    String yaml =
        """
      plant:
        type: equations
        state: {y: {range: [-1, 1], points: 3}}
        action: {aim: {range: [-pi, pi], points: 24, periodic: true}}
        next: {y: y}
      cost: 10*(1 - cos(aim - %d*pi/6))
      horizon: 1
      controller: {family: gaussian, features: [y]}
      """;
    double ahead = design(yaml.formatted(0)).cost();
    for (int sixths = 1; sixths <= 6; sixths++)
      assertEquals(ahead, design(yaml.formatted(sixths)).cost(), 1e-5, sixths + " sixths of pi");
  }

  private static SplitNormal split(Axis axis, double mean, double std) {
    SplitNormal split = new SplitNormal(axis, 1);
    split.set(new double[] {mean}, std, 1);
    split.differentiate(1);
    return split;
  }

  @Test
  void whatANormalCannotHonourIsRefused() {
    String yaml = gridded(21) + "horizon: 2\n";
    assertRefused(
        yaml.replace("action: {normal", "action: {forbid: u > 5, normal"),
        "A normal can draw any action");
    assertRefused(
        yaml.replace("{range: [-6, 6], points: 21}", "{values: [0, 1]}"), "has listed values");
    assertRefused(yaml.replace("*x, 1]", "*x, u]"), "names an action");
  }
}
