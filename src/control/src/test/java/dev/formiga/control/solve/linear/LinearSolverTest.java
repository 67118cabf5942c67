package dev.formiga.control.solve.linear;

import static dev.formiga.control.Designs.design;
import static dev.formiga.control.Designs.refusal;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.runtime.law.GaussianLaw;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinearSolverTest {
  private static final String SCALAR =
      """
      plant: {type: linear, A: [[1.1]], B: [[0.5]], noise: [[0.04]]}
      ideal: {state: {mean: [2], covariance: [[0.25]]}, action: {mean: [-1], covariance: [[3]]}}
      initial: {mean: [0.5], covariance: [[0.1]]}
      effort: 0.7
      """;

  /** The cost of SCALAR under parameters [t][gain, offset, variance], from the state's moments. */
  private static double cost(double[][] law, int agents) {
    double mean = 0.5;
    double variance = 0.1;
    double cost = 0;
    for (double[] step : law) {
      double action = step[0] * mean + step[1];
      cost +=
          0.7
              * ((Math.pow(action + 1, 2) + step[0] * step[0] * variance + step[2]) / 3
                  - 1
                  + Math.log(3 / step[2]))
              / 2;
      mean = 1.1 * mean + 0.5 * action;
      variance = Math.pow(1.1 + 0.5 * step[0], 2) * variance + 0.25 * step[2] / agents + 0.04;
      cost += ((Math.pow(mean - 2, 2) + variance) / 0.25 - 1 + Math.log(0.25 / 0.04)) / 2;
    }
    return cost;
  }

  @ParameterizedTest
  @CsvSource({"1, 3", "25, 3", "25, 2"})
  void theLawIsAStationaryPointOfTheCostOfItsMoments(int agents, int freeParameters) {
    Design design =
        design(
            SCALAR
                + "horizon: 6\nswarm: {agents: "
                + agents
                + ", coupling: shared}\n"
                + (freeParameters == 2 ? "controller: {covariance: [[0.3]]}" : ""));
    GaussianLaw law = (GaussianLaw) design.controller().law();
    double[][] steps =
        IntStream.range(0, 6)
            .mapToObj(
                t -> new double[] {law.gain(t, 0, 0), law.offset(t, 0), law.covariance(t, 0, 0)})
            .toArray(double[][]::new);
    assertEquals(cost(steps, agents), design.cost(), 1e-11);
    for (double[] step : steps) {
      if (freeParameters == 2) assertEquals(0.3, step[2], 1e-15);
      for (int i = 0; i < freeParameters; i++) {
        step[i] += 1e-5;
        double above = cost(steps, agents);
        step[i] -= 2e-5;
        assertEquals(0, (above - cost(steps, agents)) / 2e-5, 1e-7);
        step[i] += 1e-5;
      }
    }
  }

  @Test
  void theEndlessLawIsTheLimitOfFiniteOnes() {
    Design endless = design(SCALAR + "horizon: infinite");
    Design finite = design(SCALAR + "horizon: 200");
    assertEquals(finite.cost() - design(SCALAR + "horizon: 199").cost(), endless.cost(), 1e-10);
    assertEquals(
        ((GaussianLaw) finite.controller().law()).offset(0, 0),
        ((GaussianLaw) endless.controller().law()).offset(0, 0),
        1e-10);
    assertTrue(((GaussianLaw) finite.controller().law()).storedSteps() < 50);
  }

  @Property(seed = "41", tries = 60)
  void theSolutionSatisfiesTheEquationAndStabilises(@ForAll long seed) {
    Random random = new Random(seed);
    int n = 1 + random.nextInt(7);
    int m = 1 + random.nextInt(3);
    SimpleMatrix a = SimpleMatrix.random_DDRM(n, n, -1, 1, random);
    if (random.nextBoolean()) a.setRow(0, 0, new double[n]);
    SimpleMatrix b = SimpleMatrix.random_DDRM(n, m, -1, 1, random);
    SimpleMatrix q = SimpleMatrix.identity(n).scale(Math.pow(10, random.nextInt(7) - 3));
    SimpleMatrix r = SimpleMatrix.identity(m);
    SimpleMatrix x = Dare.solve(a, b, q, r).orElseThrow().x();
    SimpleMatrix loop =
        a.minus(b.mult(r.plus(b.transpose().mult(x).mult(b)).solve(b.transpose().mult(x).mult(a))));
    assertEquals(0, a.transpose().mult(x).mult(loop).plus(q).minus(x).normF() / x.normF(), 1e-11);
    assertTrue(loop.eig().getEigenvalues().stream().allMatch(mode -> mode.getMagnitude() < 1));
  }

  @Test
  void aShiftRegisterHasItsClosedForm() {
    // A is nilpotent, and X = diag(1, 2, ..., n).
    int n = 40;
    SimpleMatrix a = new SimpleMatrix(n, n);
    for (int i = 1; i < n; i++) a.set(i - 1, i, 1);
    SimpleMatrix x =
        Dare.solve(
                a,
                SimpleMatrix.identity(n).getColumn(n - 1),
                SimpleMatrix.identity(n),
                SimpleMatrix.identity(1))
            .orElseThrow()
            .x();
    assertEquals(
        0,
        x.minus(SimpleMatrix.diag(IntStream.rangeClosed(1, n).asDoubleStream().toArray())).normF(),
        1e-12);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "[[1.5, 0, 0], [0, 0.2, 0], [0, 0, 3]]; 1.5",
        "[[1, 0, 0], [0, 0.2, 0], [0, 0, 3]]; 1",
        "[[0.6, 0.8, 0], [-0.8, 0.6, 0], [0, 0, 3]]; 0.6 ± 0.8i"
      })
  void anUnstabilisableModeIsNamed(String a, String mode) {
    String identity = "[[1, 0, 0], [0, 1, 0], [0, 0, 1]]";
    String yaml =
        "plant: {type: linear, A: %s, B: [[0], [0], [1]], noise: %s}\nideal: {state: {covariance: %s}, action: {covariance: 1}}\nhorizon: infinite"
            .formatted(a, identity, identity);
    String message = refusal(yaml);
    assertTrue(
        message.contains("cannot be stabilised") && message.contains("eigenvalue " + mode + ".\n"),
        message);
  }
}
