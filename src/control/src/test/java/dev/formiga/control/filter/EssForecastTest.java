package dev.formiga.control.filter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.scenario.Scenario;
import org.junit.jupiter.api.Test;

class EssForecastTest {
  @Test
  void withNoResamplingItIsThePathWeightsSecondMoment() {
    EssForecast plan =
        new EssForecast(
            Models.CHAIN, FilterOptions.DEFAULT.withThreshold(Double.POSITIVE_INFINITY));
    double first = 0;
    double second = 0;
    for (int path = 0; path < 27; path++) {
      int[] x = {path % 3, path / 3 % 3, path / 9};
      double chance = Models.START[x[0]] * Models.MOVES[x[0]][x[1]] * Models.MOVES[x[1]][x[2]];
      double weight = Models.LAMP[x[0]][0] * Models.LAMP[x[1]][1] * Models.LAMP[x[2]][1];
      first += chance * weight;
      second += chance * weight * weight;
    }
    plan.next(Input.NONE, 0);
    plan.next(Input.NONE, 1);
    assertEquals(second / (first * first), plan.next(Input.NONE, 1), 1e-10);
  }

  @Test
  void realFiltersApproachIt() {
    double few = gap(Models.CHAIN, Models.SEEN, 200);
    double many = gap(Models.CHAIN, Models.SEEN, 200_000);
    // N/ESS has a relative error of a few times 1/√N, which is 0.002.
    assertTrue(many < 0.015 && many < few / 5, few + " then " + many);
    assertTrue(gap(Models.WALK, Models.walk(12), 200_000) < 0.015);
  }

  /**
   * The worst relative gap between the predicted N/ESS and the real one. Another schedule shows as
   * a large gap.
   */
  private static double gap(Scenario scenario, double[] readings, int particles) {
    EssForecast plan = new EssForecast(scenario, FilterOptions.DEFAULT);
    ParticleFilter filter = (ParticleFilter) Filters.of(scenario, Models.particles(particles));
    double worst = 0;
    int resamplings = 0;
    for (double reading : readings) {
      filter.next(reading);
      worst =
          Math.max(worst, Math.abs(particles / filter.ess() / plan.next(Input.NONE, reading) - 1));
      resamplings += plan.resamples() ? 1 : 0;
    }
    assertTrue(resamplings > 0 && resamplings < readings.length);
    return worst;
  }
}
