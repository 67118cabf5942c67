package dev.formiga.simulator.metrics;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.formiga.simulator.result.RequirementResult;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OccurrencesTest {
  /**
   * At a risk of 0.01, 299 runs are all clean with a chance of just under 5%. One or more of 5 fail
   * with a chance of 4.9%, and two or more with 0.1%. Of 500, it is 1.3% for 11 and 0.5% for 12.
   */
  @ParameterizedTest
  @CsvSource({
    "0, 5, true, false",
    "1, 5, true, false",
    "2, 5, false, true",
    "0, 298, true, false",
    "0, 299, true, true",
    "11, 500, true, false",
    "12, 500, false, true"
  })
  void runsShowALimitsRiskOrRefuteItOrDoNeither(
      int failed, int runs, boolean met, boolean isDecided) {
    Occurrences seen = new Occurrences();
    for (int run = 0; run < runs; run++) seen.add(run, run < failed ? 3 : -1);
    RequirementResult result = seen.verdict("feeder", "", 0.01, runs, /* hasMargins= */ true);
    assertEquals(met, result.met());
    assertEquals(isDecided, !Double.isNaN(result.bound()));
    assertEquals(met && isDecided, result.isShown());
  }
}
