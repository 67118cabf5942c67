package dev.formiga.cli.lines;

import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Decider;
import dev.formiga.runtime.SafeReason;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/**
 * Answers each JSON line of state with one of action. A line that is of no use gets the safe action
 * and a reason, so that a program that waits for each answer never waits in vain.
 */
public final class LineAnswers {
  private static final JsonFactory JSON = new JsonFactory();

  /** Up to here, a double holds every whole number. */
  private static final double MAX_STEP = 0x1p53;

  private static final long NO_STEP = -1;

  private final Controller controller;
  private final Decider decider;
  private final RandomGenerator random;
  private final double[] state;
  private final boolean[] blocked;
  private final double[] action;
  private final StringBuilder text = new StringBuilder();

  /** Answers by a controller that has one law. */
  public LineAnswers(Controller controller, RandomGenerator random) {
    this.controller = controller;
    this.decider = new Decider(controller);
    this.random = random;
    state = new double[controller.states().dimension()];
    blocked = new boolean[controller.actions().size()];
    action = new double[controller.actions().dimension()];
  }

  /** Answers until the input ends. Every answer is written before more input is waited for. */
  public void serve(InputStream in, OutputStream out) throws IOException {
    InputLines.read(
        in,
        new InputLines.Listener() {
          @Override
          public void line(long number, byte[] bytes) {
            answer(bytes);
          }

          @Override
          public void caughtUp() throws IOException {
            out.write(text.toString().getBytes(StandardCharsets.UTF_8));
            out.flush();
            text.setLength(0);
          }
        });
  }

  private void answer(byte[] line) {
    Arrays.fill(state, Double.NaN);
    Arrays.fill(blocked, false);
    Reading reading = Reading.parse(line, 0);
    long step = reading == null ? NO_STEP : step(reading);
    String reason = reading == null ? "malformed line" : decide(reading, step);
    text.append('{');
    String id = id(line);
    if (id != null) text.append("\"id\": ").append(id).append(", ");
    if (step != NO_STEP) text.append("\"t\": ").append(step).append(", ");
    text.append("\"action\": ");
    if (reason == null || decider.fallBack(step, state, blocked, random, action))
      ActionJson.append(text, controller.actions(), action);
    else text.append("null");
    text.append(", \"safe\": ").append(reason != null);
    if (reason != null) text.append(", \"reason\": \"").append(reason).append('"');
    text.append("}\n");
  }

  /** Draws the law's action and returns null, or else returns why it cannot. */
  private @Nullable String decide(Reading reading, long step) {
    if (!reading.markBlocked(controller, blocked)) return "unknown action blocked";
    boolean located = reading.locate(controller.states(), state);
    if (step == NO_STEP) return "no step";
    if (!located) return SafeReason.NO_STATE.text();
    if (decider.decide(step, state, 0, blocked, random, action)) return null;
    return decider.reasonForNoAction(step, state).text();
  }

  private long step(Reading reading) {
    if (!reading.values().containsKey("t")) return controller.schedule().isEndless() ? 0 : NO_STEP;
    double t = reading.number("t");
    return t >= 0 && t <= MAX_STEP && t == Math.rint(t) ? (long) t : NO_STEP;
  }

  /** The line's id as JSON, with all its digits, or null if none comes before an error. */
  private static @Nullable String id(byte[] line) {
    try (JsonParser json = JSON.createParser(ObjectReadContext.empty(), line)) {
      if (json.nextToken() != JsonToken.START_OBJECT) return null;
      for (String key = json.nextName(); key != null; key = json.nextName()) {
        JsonToken value = json.nextToken();
        if (key.equals("id")) return value.isNumeric() ? json.getString() : copy(json);
        json.skipChildren();
      }
      return null;
    } catch (JacksonException e) {
      return null;
    }
  }

  private static String copy(JsonParser json) {
    StringWriter copy = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(ObjectWriteContext.empty(), copy)) {
      out.copyCurrentStructureExact(json);
    }
    return copy.toString();
  }
}
