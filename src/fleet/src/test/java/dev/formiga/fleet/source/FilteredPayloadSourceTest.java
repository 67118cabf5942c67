package dev.formiga.fleet.source;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.fleet.source.PayloadSourceFactory.Options;
import dev.formiga.fleet.source.PayloadSourceFactory.SensorUse;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Decider;
import dev.formiga.runtime.wire.Frame;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Time is counted in steps, and a reading is stale once it is more than three old. */
class FilteredPayloadSourceTest {
  private static final Scenario TANK =
      Scenario.parse(
          """
      plant:
        type: equations
        state: {level: {range: [0, 10], points: 51}}
        action: {pump: {values: [0, 1]}}
        next: {level: {mean: 0.9*level + pump, std: 0.05}}
      swarm: {agents: 20, coupling: shared}
      sensor: {gauge: {mean: level, std: 0.1}}
      ideal: {state: {normal: {level: {mean: 5, std: 0.3}}}}
      initial: {normal: {level: {mean: 4, std: 0.1}}}
      horizon: 30
      safe_action: {pump: 0}
      """);
  private static final Controller CONTROLLER = Synthesizer.synthesize(TANK).controller();

  private final Frame frame = new Frame();

  private static PayloadSource source(Scenario scenario, boolean sendLaw, int particles) {
    return new PayloadSourceFactory(
            scenario, new Options(SensorUse.FILTER, sendLaw, true, particles))
        .create(Synthesizer.synthesize(scenario).controller(), 1);
  }

  private static List<PayloadSource> exactAndSampled() {
    return List.of(source(TANK, false, 0), source(TANK, false, 10_000));
  }

  private boolean step(PayloadSource source, int t, double gauge) {
    if (!Double.isNaN(gauge)) assertTrue(source.read(new Reading(Map.of("gauge", gauge), t)));
    return source.putPayload(t, t - 3, frame);
  }

  private double secondActionsChance() {
    assertEquals(Frame.Kind.LAW, frame.kind());
    return frame.probability(1);
  }

  /** The same model under a new controller must believe what an unbroken filter does. */
  @Test
  void theNextControllersFilterContinuesFromTheBelief() {
    for (int[] particles : new int[][] {{0, 0}, {0, 20_000}, {20_000, 0}, {20_000, 20_000}}) {
      PayloadSource unbroken = source(TANK, false, 0);
      PayloadSource before = source(TANK, false, particles[0]);
      for (int t = 0; t < 10; t++) {
        step(unbroken, t, 5 + 0.01 * t);
        step(before, t, 5 + 0.01 * t);
      }
      PayloadSource after = source(TANK, false, particles[1]);
      after.continueFrom(before);
      // A filter that began afresh would have nothing to act on without a reading.
      assertTrue(step(after, 10, Double.NaN));
      step(unbroken, 10, Double.NaN);
      var expected = unbroken.belief().estimates().get(0);
      var actual = after.belief().estimates().get(0);
      // At least a quarter of the particles count, so five standard errors are std / 14.
      double tolerance = particles[0] + particles[1] == 0 ? 1e-12 : expected.std() / 14;
      assertEquals(expected.mean(), actual.mean(), tolerance);
      assertEquals(expected.std(), actual.std(), tolerance);
    }
  }

  /** A heading of π is no limit, so the filter must not expect draws to be cut off there. */
  @Test
  void aPeriodicActionIsExpectedAlikeAtTheEndOfItsRange() {
    String yaml =
        """
        plant:
          type: equations
          state: {y: {range: [-3, 3]}}
          action: {heading: {range: [%s], periodic: true}}
          next: {y: {mean: y - sin(heading), std: 0.05}}
        swarm: {agents: 1, coupling: shared}
        sensor: {gauge: {mean: y, std: 0.3}}
        initial: {normal: {y: {mean: 0, std: 0.1}}}
        cost: 20*y^2 + 10*(1 + cos(heading))
        horizon: 5
        controller: {family: affine, guess: {heading: 3}}
        safe_action: {heading: 3}
        """;
    for (String range : List.of("0, 2*pi", "-pi, pi")) {
      PayloadSource source = source(Scenario.parse(yaml.formatted(range)), false, 0);
      assertTrue(step(source, 0, 0));
      assertTrue(step(source, 1, Double.NaN));
      assertEquals(0, frame.value(0), 1e-6, range); // By symmetry, y stays at 0.
    }
  }

  /** With the pump off, a level of y rests only under an inflow of y/2, whose range ends at 1. */
  @Test
  void aDisturbanceALittleOutsideItsRangeCountsAsItsEnd() {
    Scenario scenario =
        Scenario.parse(
            """
            plant:
              type: equations
              state: {level: {range: [0, 10], points: 11}, inflow: {range: [-1, 1], points: 5}}
              action: {pump: {values: [0]}}
              next: {level: {mean: level/2 + inflow + pump, std: 0.1}, inflow: {mean: inflow, std: 0.1}}
            swarm: {agents: 1, coupling: shared}
            sensor: {gauge: {mean: level, std: 0.1}}
            ideal: {state: uniform}
            initial: {normal: {level: {mean: 3, std: 1}, inflow: {mean: 1, std: 0.5}}}
            horizon: 40
            safe_action: {pump: 0}
            """);
    for (double level : new double[] {2.8, 3.4}) {
      PayloadSource source = source(scenario, false, 0);
      for (int t = 0; t < 30; t++) step(source, t, level);
      assertEquals(level < 3, step(source, 30, level));
      if (level < 3) assertEquals(1, frame.value(1));
    }
  }

  @Test
  void itCoastsOnTheExpectedActionThenStopsAndResumes() {
    for (PayloadSource source : exactAndSampled()) {
      assertFalse(step(source, 0, Double.NaN));
      assertFalse(source.read(new Reading(Map.of("level", 4.0, "gauge", "high"), 0)));
      assertTrue(step(source, 0, 4.2));
      assertEquals(4.1, frame.value(0), 0.01); // prior and gauge are equally sure
      double[] law = new double[2];
      for (int t = 1; t <= 3; t++) {
        double level = frame.value(0);
        assertTrue(new Decider(CONTROLLER).probabilities(t - 1, new double[] {level}, 0, law));
        assertTrue(step(source, t, Double.NaN));
        assertEquals(0.9 * level + law[1], frame.value(0), 0.01);
      }
      assertFalse(step(source, 4, Double.NaN));
      assertFalse(step(source, 5, Double.NaN));
      assertTrue(step(source, 6, 2));
      assertEquals(2, frame.value(0), 0.03);
    }
  }

  @Test
  void aSpikeIsIgnoredButALastingJumpIsBelieved() {
    for (PayloadSource source : exactAndSampled()) {
      step(source, 0, 4);
      assertTrue(step(source, 1, 9));
      assertTrue(frame.value(0) < 4.7);
      step(source, 2, 9);
      assertTrue(step(source, 3, 9));
      assertEquals(9, frame.value(0), 0.03);
    }
  }

  @Test
  void aBrokenSensorStopsTheFleet() {
    for (PayloadSource source : exactAndSampled()) {
      step(source, 0, 4);
      for (int t = 1; t < 10; t++) assertEquals(t <= 2, step(source, t, 65_535));
    }
  }

  @Test
  void aPlantThatIsNotWhereInitialSaysIsFoundAtOnce() {
    for (int first : new int[] {0, 17}) {
      for (PayloadSource source : exactAndSampled()) {
        double level = first == 0 ? 8 : 4.4;
        assertTrue(step(source, first, level));
        assertEquals(level, frame.value(0), 0.03);
      }
    }
  }

  @Test
  void aLinearPlantIsFoundFarFromTheOrigin() {
    Scenario cart =
        Scenario.parse(
            """
    plant: {type: linear, A: 1, B: 1, noise: 0.01}
    swarm: {agents: 20, coupling: shared}
    sensor: {gauge: {mean: x1, std: 1}}
    ideal: {state: {covariance: 1}, action: {covariance: 1}}
    horizon: 5
    """);
    for (int particles : new int[] {0, 10_000}) {
      PayloadSource source = source(cart, false, particles);
      assertTrue(step(source, 0, 300));
      assertEquals(300, frame.value(0), 8); // the gate admits about 7 std
      assertTrue(step(source, 1, Double.NaN));
      assertTrue(frame.value(0) < 250, "the law pulls it towards 0");
    }
  }

  @Test
  void aSilentSensorStopsTheFleetOnceItMatters() {
    Scenario two =
        ScenarioFile.of(TANK)
            .with("sensor.gauge.std", "0.01")
            .with("sensor.air.mean", "20")
            .with("sensor.air.std", "1")
            .toScenario();
    for (String silent : List.of("gauge", "air")) {
      PayloadSource source = source(two, false, 0);
      boolean acts = true;
      for (int t = 0; t < 30; t++) {
        if (t == 0 || silent.equals("gauge")) source.read(new Reading(Map.of("air", 20.0), t));
        acts = step(source, t, t == 0 ? 4 : silent.equals("air") ? 4.6 : Double.NaN);
      }
      assertEquals(silent.equals("air"), acts, silent);
    }
  }

  @Test
  void aSureBeliefGivesTheControllersOwnLaw() {
    for (String change : List.of("horizon=30", "horizon=infinite", "swarm.agents=1")) {
      String[] parts = change.split("=", 2);
      Scenario sharp =
          ScenarioFile.of(TANK)
              .with("sensor.gauge.std", "0.001")
              .with(parts[0], parts[1])
              .toScenario();
      double[] law = new double[2];
      assertTrue(
          new Decider(Synthesizer.synthesize(sharp).controller())
              .probabilities(7, new double[] {5}, 0, law));
      assertTrue(step(source(sharp, true, 0), 7, 5));
      assertEquals(law[1], secondActionsChance(), 2e-6, change);
    }
  }

  @Test
  void twoModesAreNotMistakenForTheirMean() {
    // The sensor cannot tell −2 from 2. Pushing is free at their mean, and ruinous at either.
    Scenario ridge =
        Scenario.parse(
            """
        plant:
          type: equations
          state: {x: {range: [-4, 4], points: 33}}
          action: {push: {values: [0, 1]}}
          next: {x: {mean: x + push*x, std: 0.1}}
        swarm: {agents: 10, coupling: shared}
        sensor: {gauge: {mean: abs(x), std: 0.1}}
        ideal: {state: {cost: x^2}}
        horizon: 1
        """);
    assertTrue(step(source(ridge, false, 0), 0, 2));
    assertEquals(0, frame.value(0), 0.4); // 5σ for the mean of about 900 draws of ±2
    assertTrue(step(source(ridge, true, 0), 0, 2));
    assertTrue(secondActionsChance() < 0.01);
  }

  @Test
  void aFinitePlantGetsItsLikeliestState() {
    Scenario chain =
        Scenario.parse(
            """
        plant: {type: markov, states: [a, b, c], actions: [stay], transitions: {stay: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}}
        swarm: {agents: 1, coupling: shared}
        sensor: {lamp: {table: [[0.5, 0.5], [1, 0], [0.4, 0.6]], values: [dark, lit]}}
        ideal: {state: uniform}
        horizon: 2
        """);
    PayloadSource source = source(chain, false, 0);
    assertFalse(source.read(new Reading(Map.of("lamp", "dim"), 0)));
    assertTrue(source.read(new Reading(Map.of("lamp", "lit"), 0)));
    assertTrue(source.putPayload(0, 0, frame));
    assertEquals(2, frame.value(0));
  }

  @Test
  void anotherPlantsControllerIsRefused() {
    Scenario finer = ScenarioFile.of(TANK).with("plant.state.level.points", "61").toScenario();
    assertThrows(
        InputException.class,
        () -> new PayloadSourceFactory(finer, Options.DEFAULT).create(CONTROLLER, 0));
  }
}
