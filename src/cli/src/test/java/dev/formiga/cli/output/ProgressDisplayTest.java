package dev.formiga.cli.output;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.scenario.Scenario;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProgressDisplayTest {
  private double now;

  /** What a meter prints for work that takes a step each second, for 12 seconds. */
  private String shown(boolean terminal, ObjIntConsumer<ProgressDisplay> step) {
    StringWriter err = new StringWriter();
    now = 0;
    try (ProgressDisplay meter =
        new ProgressDisplay("work", new PrintWriter(err), terminal, () -> now)) {
      for (int second = 1; second <= 12; second++) {
        now = second;
        step.accept(meter, second);
      }
    }
    return err.toString();
  }

  @Test
  void onlyATerminalGetsABar() {
    assertEquals("", shown(false, (meter, done) -> meter.report(done, 12)));
    assertTrue(shown(true, (meter, done) -> meter.report(done, 12)).contains("\rwork 100% [="));
  }

  @Test
  void aResidualThatFallsTenfoldEachSecondGivesTheExactTimeLeft() {
    ObjIntConsumer<ProgressDisplay> step =
        (meter, done) -> meter.iterated(done, Math.pow(10, -done), 1e-13);
    assertEquals(
        List.of(
            "work: pass 5, residual 1.0e-05, target 1e-13, about 8 s left",
            "work: pass 10, residual 1.0e-10, target 1e-13, about 3 s left"),
        shown(false, step).lines().toList());
    assertTrue(
        shown(true, step)
            .contains("\rwork: pass 2, residual 1.0e-02, target 1e-13, about 11 s left"));
  }

  @Test
  void aResidualThatDoesNotFallPromisesNothing() {
    assertTrue(
        shown(false, (meter, done) -> meter.iterated(done, done, 1e-9))
            .contains("time left unknown"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "horizon: infinite",
        "horizon: 9\ncontroller: {family: exponential, features: [action*col]}",
        "horizon: 9\nswarm: {agents: 100}\nobjective: {type: density}"
      })
  void everyIterativeDesignReportsAFallingResidual(String rest) {
    List<Double> residuals = new ArrayList<>();
    new Synthesizer(
            Scenario.parse(
                "plant: {type: grid, rows: ['......'], slip: 0.1}\nideal: {state: {cost: col}}\n"
                    + rest))
        .solve(
            new Progress() {
              @Override
              public void report(long done, long total) {}

              @Override
              public void iterated(long iterations, double residual, double target) {
                assertTrue(target > 0);
                residuals.add(residual);
              }
            });
    assertTrue(residuals.get(residuals.size() - 1) < residuals.get(0), residuals.toString());
  }
}
