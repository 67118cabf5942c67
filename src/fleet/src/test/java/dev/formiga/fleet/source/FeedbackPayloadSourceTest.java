package dev.formiga.fleet.source;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.feedback.Feedback;
import dev.formiga.control.feedback.FeedbackModel;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FeedbackPayloadSourceTest {
  private static final String HEATERS =
      """
      plant:
        type: markov
        states: [idle, hot, resting]
        actions: [stop, run]
        transitions:
          stop: [[1, 0, 0], [0, 0, 1], [1, 0, 0]]
          run: [[0, 1, 0], [0, 1, 0], [0, 1, 0]]
      ideal: {action: {cost: 3*abs(action - (state == 1))}}
      objective: {type: track, output: {hot: 100}, reference: 49 + 10*sin(2*pi*t/100), weight: 10}
      initial: nominal
      horizon: 100
      then: repeat
      safe_action: nominal
      """;

  private static final Scenario SCENARIO = Scenario.parse(HEATERS);
  private static final Controller CONTROLLER = Synthesizer.synthesize(SCENARIO).controller();

  private final Feedback feedback = new Feedback(new FeedbackModel(SCENARIO, CONTROLLER));

  @Test
  void framesCarryTheTiltUntilReadingsGoStale() {
    PayloadSource source =
        new FeedbackPayloadSource(new FeedbackModel(SCENARIO, CONTROLLER), CONTROLLER);
    Frame frame = new Frame();
    assertFalse(source.read(new Reading(Map.of("power", 40.0), 10)));
    assertFalse(source.read(new Reading(Map.of("output", 4e6), 10)));
    assertTrue(source.read(new Reading(Map.of("output", 40.0), 10)));
    source.reference(30);
    assertTrue(source.putPayload(0, 0, frame));
    assertEquals(feedback.zeta(0, 40, 30), frame.value(0), 1e-7);
    assertEquals(30, requireNonNull(source.belief()).estimates().get(0).target());
    assertTrue(source.putPayload(1, 5, frame));
    assertNotEquals(0, frame.value(0));
    assertTrue(source.putPayload(2, 11, frame));
    assertEquals(Frame.Kind.TILT, frame.kind());
    assertEquals(0, frame.value(0));
    assertNull(source.belief());
  }
}
