package dev.formiga.control.check;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Designs;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NormalisationWarningsTest {
  private static final String HEATER =
      """
      plant:
        type: equations
        state: {temp: {range: [0, 10], points: 21}, on: {values: [0, 1]}}
        action: {run: {values: [0, 1]}}
        next: {temp: {mean: 0.8*temp + 2*run, std: 0.3}, on: {mean: run}}
      horizon: 6
      safe_action: {run: 0}
      """;

  private static final String FIELD =
      "plant: {type: grid, rows: ['..........']}\nhorizon: 2\nsafe_action: stay\n";

  private static List<String> warnings(String yaml) {
    return new Synthesizer(Scenario.parse(yaml)).warnings();
  }

  private static void assertWarns(String yaml, String words) {
    List<String> warnings = warnings(yaml);
    assertEquals(1, warnings.size(), warnings.toString());
    assertTrue(warnings.get(0).contains(words), warnings.get(0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          state: {cost: abs(temp - 5) + 3*(t > 2)*run} | names only "t", "run"
          state: uniform, action: {cost: run + (2 + sin(t))*on} | names only "t", "on"
          state: {cost: 0.5*(abs(temp - 5) + 4*run)} | cancels up to 2 of
          state: {cost: (temp - 5)^2 - 7*prev_on*(1 - on)} | cancels up to 7 of
          state: uniform, action: {cost: -4*run*(temp > 9)*(t == 3)} | cancels up to 4 of
          """)
  void aCancelledPriceIsNamed(String ideal, String words) {
    assertWarns(HEATER + "ideal: {" + ideal + "}", words);
  }

  @Test
  void theTermThatIsCalledCancelledIndeedChangesNothing() {
    assertEquals(
        Designs.design(HEATER + "ideal: {state: {cost: abs(temp - 5)}}").cost(),
        Designs.design(HEATER + "ideal: {state: {cost: abs(temp - 5) + 3*(t > 2)*run}}").cost(),
        1e-9);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "state: {cost: abs(temp - t) + (t > 2)*on + 1}, action: {cost: (2 + sin(t))*run}",
        "state: {cost: 3*(temp - 1.3*prev_temp - run)^2}",
        "state: {normal: {temp: {mean: prev_temp + 1, std: 1}}}",
        "state: uniform, action: {cost: 8*abs(run - on), forbid: (temp > 9)*run}",
        "state: uniform, action: {cost: 8*(run != on)}",
        "state: uniform, action: {cost: 3*(1 - run)*(temp < 3) + 3*run*(temp > 7)}",
        "state: uniform, action: {cost: (temp - 5)*run}",
        "state: {mixture: [{weight: 3, normal: {temp: {mean: 3, std: 0.5}}}, {weight: 1, normal: {temp: {mean: 6, std: 1}}}]}"
      })
  void anIdealThatMeansWhatItSaysGetsNoWarning(String ideal) {
    assertEquals(List.of(), warnings(HEATER + "ideal: {" + ideal + "}"));
  }

  @Test
  void aMixtureOfUnequalPartsGetsItsTrueSharesAndAFixThatWorks() {
    // Two cells at 0.6 and eight at 0.4 hold 1.2 and 3.2 of 4.4.
    String plain = "{mixture: [{weight: 0.6, forbid: col > 1}, {weight: 0.4, forbid: col < 2}]}";
    assertWarns(
        FIELD + "ideal: {state: " + plain + "}",
        "weights of 60%, 40% give them shares of 27.3%, 72.7%");
    assertWarns(
        FIELD + "ideal: {state: uniform}\ninitial: " + plain, "write share in place of weight");
    String mended = FIELD + "ideal: {state: uniform}\ninitial: " + plain.replace("weight", "share");
    assertEquals(List.of(), warnings(mended));
    double[] start = new FiniteMdp(Scenario.parse(mended)).initial();
    assertEquals(0.6, start[0] + start[1], 1e-12);
  }

  @Test
  void aMixtureThatChangesWithTimeIsJudgedWhereItIsOff() {
    assertWarns(
        FIELD
            + "ideal: {state: {mixture: [{weight: 1, forbid: col >= t}, {weight: 1, forbid: col < 9}]}}",
        "shares of 66.7%, 33.3% at t=2");
  }
}
