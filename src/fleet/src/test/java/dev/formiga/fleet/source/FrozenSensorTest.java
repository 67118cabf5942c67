package dev.formiga.fleet.source;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.model.ControllerModels;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Decider;
import dev.formiga.runtime.wire.Frame;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Closed loops around plants that are written out here, with time counted in steps. */
class FrozenSensorTest {
  private static final String TANK =
      """
      plant:
        type: equations
        state: {level: {range: [0, 10], points: 101}}
        action: {pump: {values: [0, 1]}}
        next: {level: {mean: 0.8*level + 2*pump, std: 0.08}}
      swarm: {agents: 50, coupling: shared}
      ideal: {state: {normal: {level: {mean: 5, std: 0.2}}}}
      initial: {normal: {level: {mean: 4, std: 0.25}}}
      horizon: 20
      then: repeat
      safe_action: {pump: 0}
      """;

  private static final String FILTERED = TANK + "sensor: {level: {mean: level, std: 0.1}}\n";

  private static final String HEATERS =
      """
      plant:
        type: equations
        state: {on: {values: [0, 1]}}
        action: {pump: {values: [0, 1]}}
        next: {on: {mean: pump}}
      swarm: {agents: 1000}
      ideal: {action: {cost: 3*abs(pump - on)}}
      objective: {type: track, output: 100*on, reference: 50, weight: 10}
      initial: nominal
      horizon: 20
      then: repeat
      safe_action: nominal
      """;

  private static final Map<String, Controller> DESIGNS = new HashMap<>();

  private final SplittableRandom random = new SplittableRandom(1);

  private final class Loop {
    final Controller controller;
    final PayloadSource source;
    final Decider decider;
    final Frame frame = new Frame();

    /** The next value, from the present one and the agents' mean action. */
    DoubleBinaryOperator plant = (level, pump) -> 0.8 * level + 2 * pump;

    double value = 4;
    double highest;
    int step;

    Loop(String yaml) {
      controller =
          DESIGNS.computeIfAbsent(
              yaml, key -> Synthesizer.synthesize(Scenario.parse(key)).controller());
      source =
          new ControllerModels(null, PayloadSourceFactory.Options.DEFAULT)
              .payloadSource(controller);
      decider = new Decider(controller);
    }

    /** Runs some steps with a sensor, and returns how many of them had a frame to act on. */
    int run(int steps, DoubleUnaryOperator sensor) {
      int acted = 0;
      boolean shared = controller.swarm().shared();
      for (int end = step + steps; step < end; step++) {
        String key = shared ? controller.states().variables().get(0) : "output";
        source.read(new Reading(Map.of(key, sensor.applyAsDouble(value)), step));
        boolean acts = source.putPayload(step, step - 3, frame);
        if (acts) acted++;
        value = shared ? plant.applyAsDouble(value, acts ? meanAction() : 0) : fleetOutput(acts);
        highest = Math.max(highest, value);
      }
      return acted;
    }

    private double meanAction() {
      double[] action = new double[1];
      double sum = 0;
      for (int i = 0; i < controller.swarm().agents(); i++) {
        assertTrue(decider.decide(step, new double[] {frame.value(0)}, 0, random, action));
        sum += action[0];
      }
      return sum / (double) controller.swarm().agents();
    }

    private double fleetOutput(boolean acts) {
      double[] action = new double[1];
      int on = 0;
      for (int i = 0; i < 1000; i++) {
        double[] state = {i < Math.round(10 * value) ? 1 : 0};
        assertTrue(
            acts
                ? decider.decide(step, state, frame.value(0), random, action)
                : decider.fallBack(step, state, random, action));
        on += (int) action[0];
      }
      return on / 10.0;
    }
  }

  private double noisy(double value) {
    return value + 0.1 * random.nextGaussian();
  }

  private static DoubleUnaryOperator rounded(double step) {
    return value -> step * Math.rint(value / step);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 3, 4, 7})
  void aFrozenSensorSendsTheFleetSafeUntilItMoves(double frozenAt) {
    for (String yaml : List.of(TANK, FILTERED)) {
      Loop loop = new Loop(yaml);
      assertEquals(30, loop.run(30, this::noisy));
      loop.run(10, level -> frozenAt);
      assertEquals(0, loop.run(600, level -> frozenAt));
      assertTrue(loop.highest < 8.5, "level " + loop.highest);
      String problem = String.valueOf(loop.source.problem());
      assertTrue(problem.contains("\"level\" repeats " + (int) frozenAt), problem);
      assertEquals(30, loop.run(30, this::noisy));
      assertNull(loop.source.problem());
      assertEquals(5, loop.value, 1);
    }
  }

  @Test
  void aHeadingOnTheSeamIsHeldAndItsFrozenCompassIsNoticed() {
    String boat =
        """
        plant:
          type: equations
          state: {heading: {range: [-pi, pi], points: 72, periodic: true}}
          action: {pump: {values: [0, 1]}}
          next: {heading: {mean: heading + 0.6*pump - 0.3, std: 0.03}}
        swarm: {agents: 50, coupling: shared}
        ideal: {state: {normal: {heading: {mean: pi, std: 0.1}}}}
        horizon: 20
        then: repeat
        safe_action: {pump: 0}
        """;
    for (String yaml : List.of(boat, boat + "sensor: {heading: {mean: heading, std: 0.1}}")) {
      Loop loop = new Loop(yaml);
      loop.plant = (heading, pump) -> heading + 0.6 * pump - 0.3;
      assertEquals(60, loop.run(60, heading -> Math.IEEEremainder(noisy(heading), 2 * Math.PI)));
      assertEquals(Math.PI, loop.value, 0.5);
      loop.run(12, heading -> 2.8);
      assertEquals(0, loop.run(30, heading -> 2.8));
    }
  }

  @Test
  void aNoisySensorThatFreezesOnTheTargetIsNoticedToo() {
    for (String yaml : List.of(TANK, FILTERED)) {
      Loop loop = new Loop(yaml);
      loop.run(40, this::noisy);
      loop.run(12, level -> 5);
      assertEquals(0, loop.run(100, level -> 5));
    }
  }

  @Test
  void aCoarseOrExactSensorThatFreezesIsNoticed() {
    for (DoubleUnaryOperator sensor : List.of(rounded(0.5), DoubleUnaryOperator.identity())) {
      Loop loop = new Loop(TANK);
      loop.run(40, sensor);
      loop.run(6, level -> 3);
      assertEquals(0, loop.run(600, level -> 3));
      assertTrue(loop.highest < 8.5, "level " + loop.highest);
    }
  }

  @Test
  void aSensorThatNeverWorkedCannotOverdose() {
    Loop loop = new Loop(TANK);
    assertTrue(loop.run(1000, level -> 3) < 50);
    assertTrue(loop.highest < 8.5, "level " + loop.highest);
  }

  @Test
  void agentsThatJoinLateFindTheirPlantTriedAgain() {
    Loop loop = new Loop(TANK);
    DoubleBinaryOperator dosed = loop.plant;
    loop.value = 0;
    loop.plant = (level, pump) -> level;
    loop.run(30, level -> level);
    loop.plant = dosed;
    loop.run(40, level -> level);
    assertEquals(30, loop.run(30, level -> level));
    assertEquals(5, loop.value, 1);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.01, 0.1, 0.5, 1, 2})
  void aCoarseSensorDoesNotTripItEvenIfTheDoseIsOff(double resolution) {
    for (double dose : new double[] {1.4, 2, 2.6}) {
      Loop loop = new Loop(TANK);
      loop.plant = (level, pump) -> 0.8 * level + dose * pump;
      assertEquals(1000, loop.run(1000, rounded(resolution)), "dose " + dose);
    }
  }

  @Test
  void aCoarseSensorOnASlowPlantDoesNotTripIt() {
    String slow = "0.99*level + 0.1*pump, std: 0.01";
    for (String yaml : List.of(TANK, FILTERED.replace("std: 0.1}", "std: 0.3}"))) {
      Loop loop = new Loop(yaml.replace("0.8*level + 2*pump, std: 0.08", slow));
      loop.plant = (level, pump) -> 0.99 * level + 0.1 * pump;
      assertEquals(1000, loop.run(1000, rounded(1)));
    }
  }

  @Test
  void aPlantThatRestsWhereItsModelDoesIsLeftAlone() {
    for (String yaml : List.of(TANK, FILTERED)) assertEquals(500, new Loop(yaml).run(500, x -> 5));
  }

  @Test
  void aPlantWithNoNoiseMayRestAtAnEquilibriumOrABound() {
    String full = TANK.replace("ideal: {", "ideal: {action: [0, 1], ");
    Loop weak = new Loop(full);
    weak.plant = (level, pump) -> 0.8 * level + 0.5 * pump;
    assertEquals(500, weak.run(500, level -> level));
    assertEquals(weak.value, weak.plant.applyAsDouble(weak.value, 1));

    Loop overflowing = new Loop(full.replace("0.8*level", "level"));
    overflowing.plant = (level, pump) -> Math.min(10, level + 2 * pump);
    assertEquals(500, overflowing.run(500, level -> level));
    assertEquals(10, overflowing.value);
  }

  @Test
  void oneAgentMayDrawTheSameActionForLong() {
    Loop loop =
        new Loop(
            TANK.replace("agents: 50", "agents: 1")
                .replace("0.8*level + 2*pump, std: 0.08", "level + 0.0013*pump")
                .replace("{normal: {level: {mean: 5, std: 0.2}}}", "uniform, action: [1, 4]"));
    loop.plant = (level, pump) -> level + 0.0013 * pump;
    assertEquals(5000, loop.run(5000, level -> level));
  }

  @Test
  void aDiscreteStateIsNeverJudged() {
    Loop loop =
        new Loop(
            """
            plant:
              type: equations
              state: {gear: {values: [0, 1, 2, 3]}}
              action: {pump: {values: [0, 1]}}
              next: {gear: {mean: "min(3, gear + pump)"}}
            swarm: {agents: 1, coupling: shared}
            ideal: {state: uniform, action: [0, 1]}
            horizon: 100
            safe_action: {pump: 0}
            """);
    assertEquals(100, loop.run(100, gear -> 0));
  }

  @Test
  void aLinearPlantsSensorIsJudgedToo() {
    Loop loop =
        new Loop(
            """
            plant: {type: linear, A: 0.8, B: 2, noise: 0.01}
            swarm: {agents: 50, coupling: shared}
            sensor: {C: 1, noise: 0.01, names: [x1]}
            ideal: {state: {mean: [5], covariance: 0.04}, action: {covariance: 1}}
            initial: {mean: [4], covariance: 0.1}
            horizon: infinite
            safe_action: {u1: 0}
            """);
    assertEquals(30, loop.run(30, this::noisy));
    loop.run(10, level -> 4.5);
    assertEquals(0, loop.run(100, level -> 4.5));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 45, 49.5, 60})
  void aFrozenMeterSendsTheFleetSafeUntilItMoves(double frozenAt) {
    Loop loop = new Loop(HEATERS);
    loop.value = 50;
    assertEquals(40, loop.run(40, this::noisy));
    loop.run(15, output -> frozenAt);
    assertEquals(0, loop.run(100, output -> frozenAt));
    assertTrue(String.valueOf(loop.source.problem()).contains("\"output\" repeats"));
    assertEquals(40, loop.run(40, this::noisy));
    assertEquals(50, loop.value, 5);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.1, 1, 3, 8})
  void aCoarseMeterDoesNotTripIt(double resolution) {
    Loop loop = new Loop(HEATERS);
    loop.value = 50;
    assertEquals(400, loop.run(400, rounded(resolution)));
  }

  @Test
  void aMeterMayRestOnItsReferenceOrWithEveryAgentOn() {
    assertEquals(200, new Loop(HEATERS).run(200, output -> 50));
    Loop weak = new Loop(HEATERS);
    weak.value = 50;
    weak.source.reference(95);
    assertEquals(200, weak.run(200, output -> 0.7 * output));
    // Feedback gives way to a reference out of reach, so a few agents still switch off.
    assertTrue(weak.value > 95, "the output is " + weak.value);
  }
}
