package dev.formiga.control.filter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.model.density.SensorCircle;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A narrow belief on a circle is the belief on a line, wherever the seam is. */
class CircularFilterTest {
  private static final String BOAT =
      """
      plant:
        type: equations
        state: {heading: {range: [%s], points: 72, periodic: %s}}
        next: {heading: {mean: heading, std: %s}}
      sensor: {compass: {mean: %s, std: %s}}
      initial: %s
      """;

  @ParameterizedTest
  @CsvSource({
    "heading, 0.1, 1",
    "heading + 0.5, 0.1, 1",
    "heading*180/pi, 18/pi, 57.29577951308232"
  })
  void particlesOnTheSeamAgreeWithKalmanOnTheLine(String mean, String std, double scale) {
    String start = "{normal: {heading: {mean: 3.1, std: 0.1}}}";
    Filter line = Filters.of(Scenario.parse(BOAT.formatted("0, 7", false, 0.03, mean, std, start)));
    Filter circle =
        Filters.of(
            Scenario.parse(BOAT.formatted("-pi, pi", true, 0.03, mean, std, start)),
            Models.particles(20_000));
    Random random = new Random(1);
    for (int t = 0; t < 15; t++) {
      double reading =
          scale * (Math.PI + 0.1 * random.nextGaussian() + (mean.contains("+") ? 0.5 : 0));
      line.next(reading);
      double turns = scale * 2 * Math.PI * (random.nextInt(5) - 2);
      assertEquals(Filter.ReadingOutcome.USED, circle.next(reading + turns));
      // Over 2,500 effective particles make a standard error of at most std/50.
      double error = line.std(0) / 50;
      assertEquals(0, Math.IEEEremainder(circle.mean(0) - line.mean(0), 2 * Math.PI), 5 * error);
      assertEquals(line.std(0), circle.std(0), 5 * error);
      assertEquals(
          line.quantiles(0, 0.9)[0] - line.mean(0),
          circle.quantiles(0, 0.9)[0] - circle.mean(0),
          10 * error);
    }
    assertEquals("kalman", line.method());
    assertEquals(line.logLikelihood(), circle.logLikelihood(), 5 * Math.sqrt(15.0 / 2500));
  }

  @Test
  void aConstantAngleOnTheSeamKeepsItsSpreadThroughRegularization() {
    Filter filter =
        Filters.of(Scenario.parse(BOAT.formatted("-pi, pi", true, 0, "heading", 0.3, "uniform")));
    Random random = new Random(2);
    double sum = 0;
    for (int t = 0; t < 400; t++) {
      double reading = Math.PI + 0.3 * random.nextGaussian();
      sum += reading;
      filter.next(Math.IEEEremainder(reading, 2 * Math.PI));
    }
    double exact = 0.3 / Math.sqrt(400);
    assertEquals(0, Math.IEEEremainder(filter.mean(0) - sum / 400, 2 * Math.PI), exact / 2);
    assertEquals(exact, filter.std(0), exact / 4);
    assertTrue(((ParticleFilter) filter).exhausted().isEmpty());
  }

  @Test
  void onlyAMeanThatTurnsWithTheVariableIsOnACircle() {
    Axis heading = Axis.periodic("heading", -Math.PI, Math.PI, 36);
    Space states = new ProductSpace(List.of(Axis.range("bias", -1, 1, 5), heading));
    assertEquals(
        heading, SensorCircle.of(states, x -> Math.IEEEremainder(x[1] + x[0], 2 * Math.PI)));
    assertEquals(360, SensorCircle.of(states, x -> 90 - Math.toDegrees(x[1])).max(), 1e-9);
    assertNull(SensorCircle.of(states, x -> x[0]));
    assertNull(SensorCircle.of(states, x -> Math.sin(x[1])));
    assertNull(SensorCircle.of(states, x -> Math.abs(x[1])));
    assertNull(SensorCircle.of(states, x -> x[0] * x[1]));
  }
}
