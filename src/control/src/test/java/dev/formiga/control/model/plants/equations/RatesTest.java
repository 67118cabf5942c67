package dev.formiga.control.model.plants.equations;

import static dev.formiga.control.Designs.assertRefused;
import static dev.formiga.control.Designs.design;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.filter.Filter;
import dev.formiga.control.filter.Filters;
import dev.formiga.control.filter.Input;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.Axis;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RatesTest {
  private static final String PLANT =
      """
      period: %s
      plant:
        type: equations
        constants: {k: 2}
        state: {x: {range: [-4, 4], points: 5}, y: {range: [-4, 4], points: 5}}
        next: {x: {rate: "%s"}, y: {rate: "%s"}}
      """;

  private static double[] move(Scenario scenario, double... start) {
    Points points = new Points(start.length, 1);
    points.set(0, start);
    new TruePlant(scenario).dynamics().move(0, points, new double[0], new Noise(0, 0));
    double[] end = new double[start.length];
    points.get(0, end);
    return end;
  }

  private static double number(String expression) {
    return Formula.parse(expression, Location.inCode("test")).constant(Scope.EMPTY);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        // Linear, and linear but stiff.
        "3; y; -x; 1; 0; cos(3); -sin(3)",
        "900; 1e9*(y - x); -y/900; 0; 1; exp(-1); exp(-1)",
        // Smooth, and smooth over many turns.
        "2; x*(1 - x); x; 0.5; 0; 1/(1 + exp(-2)); log((1 + exp(2))/2)",
        "60; y*hypot(x, y); -x*hypot(x, y); 1; 0; cos(60); -sin(60)",
        // Stiff.
        "1; 1e8*(y^2 - x); -y^2; 3; 1; 0.25; 0.5",
        // A tank that runs dry, a kink, and a jump that is crossed.
        "5; -sqrt(max(x, 0)); x; 1; 0; 0; 2/3",
        "2; 1; abs(x); -0.7; 0; 1.3; (0.49 + 1.69)/2",
        "1; if(x < 1, 3, 1); x > 1; 0; 0; 5/3; 2/3",
        // Jumps that the solution slides along: dry friction, and a full battery with its meter.
        "1; y; 0.5 - 2*sign(y); 0; 0.6; 0.12; 0",
        "900; (x < 1)/300 - 1/900; (x < 1)/300; 0.5; 0; 1; 1.5",
        "1; 1; if(y < -x^2, 9, -9); 0; 1; 1; -1",
        "1; -sign(x); -3*sign(y); 0.3; -0.2; 0; 0"
      })
  void ratesReachTheirClosedForm(
      double period, String dx, String dy, double x, double y, String endX, String endY) {
    assertArrayEquals(
        new double[] {number(endX), number(endY)},
        move(Scenario.parse(PLANT.formatted(period, dx, dy)), x, y),
        1e-6);
  }

  @Test
  void eachItemHasItsOwnConstantAndItsOwnSteps() {
    Scenario scenario =
        Scenario.parse(PLANT.formatted(1, "-k*x^2", "k") + "simulation: {vary: {k: 0.5}}");
    double[] constants = {0, 1e4, 1, 30, 0.1};
    Points points = new Points(2, 1, constants.length);
    Arrays.fill(points.state[0], 1);
    System.arraycopy(constants, 0, points.constants[0], 0, constants.length);
    new TruePlant(scenario, List.of("k"))
        .dynamics()
        .move(0, points, new double[0], new Noise(0, 0));
    assertArrayEquals(
        Arrays.stream(constants).map(k -> 1 / (1 + k)).toArray(), points.state[0], 1e-6);
    assertArrayEquals(constants, points.state[1], 1e-6);
  }

  @Test
  void aVariableWithNoRateIsHeld() {
    String yaml = PLANT.formatted(2, "y^2", "").replace("{rate: \"\"}", "x + 0.25");
    assertArrayEquals(new double[] {1.5, 1.25}, move(Scenario.parse(yaml), 1, 0.5), 1e-9);
  }

  /** The rates x' = v, v' = u − v have a step that can be written out. */
  @Test
  void linearRatesAreDesignedAndFilteredAsTheirExactStep() {
    String yaml =
        """
        period: 500 ms
        horizon: 5
        plant:
          type: equations
          constants: {a: exp(-0.5), b: 1 - a}
          state: {x: {range: [-2, 2], points: 9}, v: {range: [-2, 2], points: 7}}
          action: {u: {values: [-1, 1]}}
          next: {x: {%s, std: 0.1}, v: {%s, std: 0.2}}
        ideal: {state: {cost: x^2}}
        initial: {normal: {x: {mean: 0, std: 1}, v: {mean: 0, std: 1}}}
        sensor: {seen: {mean: x, std: 0.3}}
        """;
    String rates = yaml.formatted("rate: v", "rate: u - v");
    String step = yaml.formatted("mean: x + b*v + (0.5 - b)*u", "mean: a*v + b*u");
    assertEquals(design(step).cost(), design(rates).cost(), 1e-10);
    assertTrue(Filters.isKalman(Scenario.parse(rates)));
    Filter ofRates = Filters.of(Scenario.parse(rates));
    Filter ofStep = Filters.of(Scenario.parse(step));
    for (double reading : new double[] {0.3, 0.9, -0.4, 0.1}) {
      ofRates.next(Input.around(new double[] {0.5}, new double[] {0.2}), reading);
      ofStep.next(Input.around(new double[] {0.5}, new double[] {0.2}), reading);
    }
    assertEquals(ofStep.logLikelihood(), ofRates.logLikelihood(), 1e-12);
    assertEquals(ofStep.mean(1), ofRates.mean(1), 1e-12);
    assertEquals(ofStep.std(1), ofRates.std(1), 1e-12);
  }

  @Test
  void aRateInCodeIsIntegratedWithThoseInExpressions() {
    EquationsPlant plant =
        EquationsPlant.builder()
            .period(1)
            .rate(
                Axis.range("x", -1, 1, 3),
                List.of("y"),
                (in, count, rate, std) -> System.arraycopy(in[0], 0, rate, 0, count))
            .rate(Axis.range("y", -1, 1, 3), "u - x", "0")
            .action(Axis.values("u", 0))
            .build();
    double[] firstVariable = {-1, -1, -1, 0, 0, 0, 1, 1, 1};
    assertEquals(Math.cos(1), plant.kernel(0).expect(firstVariable)[0][7], 1e-6);
    assertTrue(plant.dependsOn(0, "u"));
    InputException refusal =
        assertThrows(InputException.class, () -> Scenario.builder(plant).period(2).build());
    assertTrue(refusal.getMessage().contains("integrated over 1 s"), refusal.getMessage());
  }

  @Test
  void ratesThatCannotBeIntegratedAreRefused() {
    String designed = "  action: {u: {values: [0, 1]}}\nhorizon: 2\ncost: u";
    assertRefused(
        PLANT.formatted(1, "x^2", "0") + designed, "plant.next.x.rate cannot be integrated");
    assertRefused(
        PLANT.formatted(1, "x", "0").replace("period: 1\n", "") + designed, "there is no period");
    assertRefused(PLANT.formatted(1, "x\", mean: \"x", "0") + designed, "rate");
  }
}
