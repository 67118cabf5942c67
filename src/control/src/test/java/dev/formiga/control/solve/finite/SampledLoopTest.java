package dev.formiga.control.solve.finite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.scenario.Scenario;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Endless designs whose rows are long enough to be sampled must still solve the exact equation. */
class SampledLoopTest {
  private static final String SWING =
      """
      horizon: infinite
      plant:
        type: equations
        state:
          x: {range: [-2, 2], points: 23}
          v: {range: [-2, 2], points: 23}
          mode: {values: [0, 1]}
        action: {u: {values: [-1, 0, 1]}}
        next:
          x: {mean: 0.5*x + 0.2*v, std: 0.06}
          v: {mean: 0.8*v - 0.2*sin(x) + 0.3*u, std: 0.08}
          mode: %s
      cost: (x - mode)^2 + v^2 + mode
      forbid: %s
      """;

  /** The modes mix, take turns, or never change and so have different rates. */
  @ParameterizedTest
  @CsvSource({"0.1 + 0.8*mode, x > 1.9", "1 - mode, 0 > 1", "mode, 0 > 1"})
  void theValuesPutBackGiveTheRates(String mode, String forbid) {
    FiniteMdp mdp = new FiniteMdp(Scenario.parse(SWING.formatted(mode, forbid)));
    Coupling coupling = new IndependentCoupling(mdp, Projection.FREE);
    RelativeValueIteration solver = new RelativeValueIteration(coupling);
    solver.converge(Progress.NONE);
    double[] value = solver.values();
    double[] backed = new double[value.length];
    coupling.backup(0, value, backed, LawSink.NONE);
    int centre = 2 * (11 * 23 + 11);
    assertTrue(Double.isFinite(value[centre]));
    for (int x = 0; x < value.length; x++)
      assertEquals(value[x] + solver.rates()[centre + x % 2], backed[x], 1e-8);
  }
}
