package dev.formiga.control.filter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.scenario.Scenario;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RegularizationTest {
  /** A level that rises at an unknown rate. It is linear, so Kalman's filter is exact. */
  private static final String RAMP =
      """
      plant:
        type: equations
        state: {level: {range: [0, 10], points: 11}, rate: {range: [0, 0.05], points: 11}}
        next: {level: {mean: level + rate, std: %s}, rate: {mean: rate}}
      sensor: {gauge: {mean: level, std: %s}}
      initial: {normal: {level: {mean: 1, std: 0.2}%s}}
      """;

  private static final String NORMAL_RATE = ", rate: {mean: 0.02, std: 0.02}";

  private static ParticleFilter particles(Scenario scenario, int count) {
    return (ParticleFilter) Filters.of(scenario, FilterOptions.DEFAULT.withParticles(count));
  }

  private static void feed(int steps, double rate, double noise, Filter... filters) {
    SplittableRandom random = new SplittableRandom(3);
    double level = 1;
    for (int t = 0; t < steps; t++) {
      double gauge = level + 0.1 * random.nextGaussian();
      for (Filter filter : filters) filter.next(Input.NONE, gauge);
      level += rate + noise * random.nextGaussian();
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.005, 0})
  void anUnknownConstantKeepsItsExactMeanAndSpread(double noise) {
    Scenario scenario = Scenario.parse(RAMP.formatted(noise, 0.1, NORMAL_RATE));
    Filter exact = Filters.of(scenario);
    ParticleFilter sampled = particles(scenario, 10_000);
    feed(1500, 0.031, noise, exact, sampled);
    assertEquals("kalman", exact.method());
    // Up to about 100 kernel steps each add about 1/2500 of the variance, since that many values
    // are
    // distinct. So the mean is off by about 0.2 std at most, and the std by 14%; three times
    // passes.
    assertEquals(exact.mean(1), sampled.mean(1), 0.6 * exact.std(1));
    assertEquals(exact.std(1), sampled.std(1), 0.42 * exact.std(1));
    assertEquals(Map.of(), sampled.exhausted());
  }

  @Test
  void aConstantStaysWithinItsPriorsBounds() {
    ParticleFilter filter = particles(Scenario.parse(RAMP.formatted(0.02, 0.1, "")), 2000);
    feed(300, -0.004, 0.02, filter);
    filter.forEachPoint((point, weight) -> assertTrue(point[1] >= 0, () -> "rate " + point[1]));
    assertTrue(filter.std(1) > 0);
  }

  @Test
  void aVariableThatOneReadingExhaustsIsNamed() {
    ParticleFilter filter =
        particles(Scenario.parse(RAMP.formatted(0.005, 0.002, NORMAL_RATE)), 200);
    filter.next(Input.NONE, 1);
    filter.next(Input.NONE, 1.02);
    assertEquals(Map.of("rate", 0), filter.exhausted());
  }
}
