package dev.formiga.fleet.planner;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.formiga.fleet.payload.Reading;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.jr.ob.JSON;

/**
 * What a planner says of itself. The broker retains it, so it is still there if the planner dies.
 *
 * @param detail what it did last or waits for, or why the fleet has no new plan
 * @param step the first step of the last plan that it released, or −1
 * @param digest that plan's digest, or an empty text
 * @param plans how many plans it has released
 * @param failures how many times it has failed or been late
 * @param started when the process began, which also tells two planners apart
 * @param time when it said this
 */
public record PlannerStatus(
    State state,
    String detail,
    long step,
    String digest,
    long plans,
    long failures,
    Instant started,
    Instant time) {
  /** The topic, below the fleet's own. */
  public static final String TOPIC = "planner";

  /** A planner repeats its status this often, and at each roll call. */
  static final int HEARTBEAT_MILLIS = 5000;

  private static final int MAX_DETAIL = 1000;

  /** How the planner is doing. */
  public enum State {
    /** Nothing is wrong. */
    OK,
    /** There is no run to plan for. */
    WAITING,
    /** The last plan could not be read, designed or released, or was not a go. */
    FAILED,
    /** The last plan was not ready or not taken up by its first step. */
    LATE,
    /** It was told to end. */
    STOPPED,
    /** It no longer answers. Only a listener concludes this. */
    SILENT;

    /** Its name in JSON. */
    String text() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Makes the detail one line of bounded length, and rounds the times to milliseconds. */
  public PlannerStatus {
    detail = detail.strip().replaceAll("\\s+", " ");
    if (detail.length() > MAX_DETAIL) detail = detail.substring(0, MAX_DETAIL - 1) + "…";
    started = started.truncatedTo(ChronoUnit.MILLIS);
    time = time.truncatedTo(ChronoUnit.MILLIS);
  }

  /** Whether the fleet is missing plans that it should get. */
  public boolean isProblem() {
    return state != State.OK && state != State.WAITING;
  }

  /** One line for people. */
  public String describe() {
    String since = time.truncatedTo(ChronoUnit.SECONDS).toString();
    String kept = ", so the fleet keeps its plan. ";
    return switch (state) {
      case OK -> "The planner is running. " + detail;
      case WAITING -> "The planner is waiting. " + detail;
      case FAILED -> "The planner has failed" + kept + detail;
      case LATE -> "The planner is late" + kept + detail;
      case STOPPED -> "The planner was stopped at " + since + kept.stripTrailing();
      case SILENT -> "The planner has not answered since " + since + kept + "Last: " + detail;
    };
  }

  /** Its fields, as they are in its message. */
  public Map<String, Object> fields() {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("state", state.text());
    fields.put("detail", detail);
    fields.put("step", step);
    fields.put("digest", digest);
    fields.put("plans", plans);
    fields.put("failures", failures);
    fields.put("started", started.toEpochMilli() / 1e3);
    fields.put("time", time.toEpochMilli() / 1e3);
    return fields;
  }

  PlannerStatus in(State other) {
    return new PlannerStatus(other, detail, step, digest, plans, failures, started, time);
  }

  byte[] encode() {
    return JSON.std.asString(fields()).getBytes(UTF_8);
  }

  /** Reads a message, or returns null if it is no planner's status. */
  static @Nullable PlannerStatus decode(byte[] message) {
    Reading json = Reading.parse(message, 0);
    if (json == null) return null;
    return Arrays.stream(State.values())
        .filter(state -> state.text().equals(json.name("state")))
        .findFirst()
        .map(
            state ->
                new PlannerStatus(
                    state,
                    Objects.requireNonNullElse(json.name("detail"), ""),
                    (long) json.number("step"),
                    Objects.requireNonNullElse(json.name("digest"), ""),
                    (long) json.number("plans"),
                    (long) json.number("failures"),
                    Instant.ofEpochMilli(Math.round(1e3 * json.number("started"))),
                    Instant.ofEpochMilli(Math.round(1e3 * json.number("time")))))
        .orElse(null);
  }
}
