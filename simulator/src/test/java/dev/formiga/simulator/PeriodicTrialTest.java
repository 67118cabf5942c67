package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.Outcome;
import org.junit.jupiter.api.Test;

class PeriodicTrialTest {
  /** The heading is normal around the target on the seam, with a variance of 0.04 + 0.01·t. */
  @Test
  void errorsAndMeansGoTheShortWayRound() {
    Outcome outcome =
        TestScenarios.run(
            """
            plant:
              type: equations
              state: {heading: {range: [-pi, pi], points: 60, periodic: true}}
              action: {course: {range: [0, 360], points: 12, periodic: true}}
              next: {heading: {mean: heading, std: 0.1}}
            ideal:
              state: {normal: {heading: {mean: pi, std: 0.3}}}
              action: {normal: {course: {mean: 0, std: 30}}}
            initial: {normal: {heading: {mean: pi, std: 0.2}}}
            horizon: 3
            swarm: {agents: 4000}
            simulation: {runs: 1}
            """,
            Plan.of(1));
    Figure error =
        outcome.figures().stream()
            .filter(each -> each.name().equals("heading_rms"))
            .findFirst()
            .orElseThrow();
    assertEquals(Math.sqrt(0.06), error.value(), 5 * Math.sqrt(0.06 / 8000));
    for (double mean : TestScenarios.means(outcome, "heading"))
      assertEquals(Math.PI, Math.abs(mean), 5 * Math.sqrt(0.07 / 4000));
    double course = TestScenarios.means(outcome, "course")[0];
    assertTrue(Math.min(course, 360 - course) < 5 * 30 / Math.sqrt(4000), "course " + course);
  }
}
