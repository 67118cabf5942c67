package dev.formiga.control.model.plants;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.io.InputException;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NominalStartTest {
  private static final String ONE_VARIABLE =
      """
      horizon: 5
      plant:
        type: equations
        state: {x: {range: [-4, 4]}}
        action: {u: {range: [0, 1]}}
        next: {x: {mean: "%s", std: "%s"}}
      initial: nominal
      ideal: {action: {normal: {u: {mean: "%s", std: %s}}}}
      controller: {family: affine}
      """;

  private static MultivariateNormal start(Scenario scenario) {
    return scenario
        .plant()
        .normalStart(scenario.ideals(), new TruePlant(scenario).conditions())
        .orElseThrow();
  }

  private static MultivariateNormal start(String yaml) {
    return start(Scenario.parse(yaml));
  }

  /** A step leaves the moments as they are. The gust has the mean 0.2 and the variance 0.36. */
  @Property(tries = 6, seed = "1")
  void linearEquationsSatisfyLyapunovsEquation(@ForAll long seed, @ForAll boolean shared) {
    double[] a = new Random(seed).doubles(4, -0.4, 0.4).toArray();
    MultivariateNormal start =
        start(
            """
            horizon: 5
            plant:
              type: equations
              state: {x: {range: [-9, 9]}, y: {range: [-9, 9]}}
              action: {u: {range: [-99, 99]}}
              random: {gust: {values: [0, 2], weights: [9, 1]}}
              next:
                x: {mean: %s*x + %s*y + gust + t, std: 0.1}
                y: %s*x + %s*y + u - gust
            initial: nominal
            ideal: {action: {normal: {u: {mean: 1 - 0.1*x + t, std: 0.5}}}}
            controller: {family: affine}
            swarm: {agents: 4, coupling: %s}
            """
                .formatted(a[0], a[1], a[2], a[3], shared ? "shared" : "independent"));
    SimpleMatrix loop = new SimpleMatrix(2, 2, true, a[0], a[1], a[2] - 0.1, a[3]);
    SimpleMatrix added =
        new SimpleMatrix(2, 2, true, 0.37, -0.36, -0.36, 0.36 + (shared ? 0.25 / 4 : 0.25));
    SimpleMatrix mean = loop.mult(start.mean()).plus(new SimpleMatrix(new double[] {0.2, 0.8}));
    SimpleMatrix covariance = loop.mult(start.covariance()).mult(loop.transpose()).plus(added);
    assertEquals(0, mean.minus(start.mean()).normF(), 1e-9);
    assertEquals(0, covariance.minus(start.covariance()).normF(), 1e-9);
  }

  /** m = 2·1/(1 − 0.5), and P = (2²·3/N + 0.75)/(1 − 0.5²). */
  @ParameterizedTest
  @CsvSource({"independent, 17", "shared, 5"})
  void aLinearPlantHasItsClosedForm(String coupling, double variance) {
    String yaml =
        """
        horizon: 5
        plant: {type: linear, A: [[0.5]], B: [[2]], noise: [[0.75]]}
        initial: nominal
        ideal: {action: {mean: [1 + t], covariance: [[3]]}}
        swarm: {agents: 4, coupling: %s}
        """
            .formatted(coupling);
    assertEquals(4, start(yaml).mean().get(0), 1e-12);
    assertEquals(variance, start(yaml).covariance().get(0, 0), 1e-12);
    InputException refusal =
        assertThrows(InputException.class, () -> start(yaml.replace("[[0.5]]", "[[1]]")));
    assertTrue(refusal.getMessage().contains("does not decay"));
  }

  /** A draw that is clamped at its mean has the mean σ/√2π and the variance σ²·(1/2 − 1/2π). */
  @Test
  void clampedDrawsMoveTheMean() {
    MultivariateNormal start = start(ONE_VARIABLE.formatted("0.9*x + u", 0, 0, 0.1));
    double variance = 0.01 * (0.5 - 0.5 / Math.PI) / (1 - 0.81);
    // The mean of 1,024 stratified draws is off by about σ/1,000, and the plant sums ten of them.
    assertEquals(1 / Math.sqrt(2 * Math.PI), start.mean().get(0), 2e-3);
    assertEquals(variance, start.covariance().get(0, 0), variance / 100);
  }

  /** P = 0.25·P + 0.3²·(1 + P), where the resting point alone would give 0.25·P + 0.3². */
  @Test
  void noiseThatGrowsWithTheStateWidensTheSpread() {
    String yaml = ONE_VARIABLE.formatted("0.5*x + 0*u", "0.3*sqrt(1 + x^2)", 0.5, 0.1);
    assertEquals(0.09 / 0.66, start(yaml).covariance().get(0, 0), 1e-4);
  }

  @ParameterizedTest
  @CsvSource({
    "x + 0.1*x*(1 - x^2/4) + u - 0.5, 0.01, 'more than one point, such as x=(2 and x=-2|-2 and x=2)'",
    "x + u - 0.5, 0.01, more than one point",
    "1.1*x + u, 0.01, it runs away",
    "u - x, 0.01, 'still moving after 131,072 steps'",
    "0.5*x + u - 0.5, 2*abs(x), 'rests at x=0, but with noise'"
  })
  void aPlantWithNoSingleRestIsRefused(String mean, String std, String found) {
    String yaml = ONE_VARIABLE.formatted(mean, std, 0.5, 0.01);
    String message = assertThrows(InputException.class, () -> start(yaml)).getMessage();
    assertTrue(message.matches("(?s).*" + found + ".*"), message);
  }
}
