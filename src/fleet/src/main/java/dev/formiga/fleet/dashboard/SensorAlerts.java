package dev.formiga.fleet.dashboard;

import dev.formiga.fleet.broadcast.BroadcasterSnapshot;
import dev.formiga.fleet.broadcast.RunPhase;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Tells sensors that are silent from those whose messages are malformed or too old. */
final class SensorAlerts {
  /** A malformed message among good ones is mentioned for this many nanoseconds. */
  private static final long MALFORMED_MEMORY = 10_000_000_000L;

  private SensorAlerts() {}

  /** The alerts of a shared plant's sensors. Without them, its agents stop. */
  static List<Alert> ofPlant(RunMoment moment, List<SensorValue> sensors) {
    Alert.Severity severity =
        moment.isRunning() && !moment.isActing() ? Alert.Severity.BAD : Alert.Severity.WARN;
    List<SensorValue> silent = sensors.stream().filter(sensor -> !sensor.isFresh(moment)).toList();
    List<Alert> alerts =
        new ArrayList<>(
            ofAll(moment, severity, "sensor", names(sensors), "Check the sensor and its link."));
    if (moment.hasFreshReading() && !silent.isEmpty()) {
      SensorValue first = silent.get(0);
      String since =
          first.exists()
              ? "for " + Phrases.duration(moment.secondsSince(first.time()))
              : "since the broadcaster started";
      alerts.add(
          new Alert(
              severity,
              "Silent sensor: " + names(silent),
              "No reading of %s has come %s.".formatted(Phrases.clip(first.name()), since)));
    }
    return alerts;
  }

  /** The alerts of a meter that feedback steers by. Without it, agents go on with the plan. */
  static List<Alert> ofMeter(RunMoment moment, String key) {
    return ofAll(
        moment,
        Alert.Severity.WARN,
        "meter",
        key,
        "Without the meter, feedback cannot correct the fleet.");
  }

  private static List<Alert> ofAll(
      RunMoment moment, Alert.Severity severity, String noun, String keys, String advice) {
    BroadcasterSnapshot.Heard heard = moment.snapshot().heard();
    long age = moment.snapshot().status().readingAge();
    boolean malformed = heard.malformedAge() >= 0;
    String form = "A reading is a JSON object with a possible value under the key " + keys + ".";
    if (moment.hasFreshReading()) {
      return malformed && heard.malformedAge() < MALFORMED_MEMORY
          ? List.of(
              Alert.warn("Some readings are malformed", "The broadcaster skips them. " + form))
          : List.of();
    }
    if (heard.dropped() != null)
      return List.of(
          new Alert(
              severity,
              "Readings are refused for their time",
              Phrases.sentence(heard.dropped()) + " " + advice));
    if (malformed
        && heard.malformedAge() <= Math.max(heard.staleAfter(), MALFORMED_MEMORY)
        && (age < 0 || heard.malformedAge() < age))
      return List.of(new Alert(severity, "Readings are malformed", form + " " + advice));
    if (age < 0 && moment.snapshot().status().phase() == RunPhase.WAITING) return List.of();
    String since = age < 0 ? "since the broadcaster started" : "for " + Phrases.duration(age / 1e9);
    return List.of(
        new Alert(severity, "Silent " + noun, "No reading has come " + since + ". " + advice));
  }

  private static String names(List<SensorValue> sensors) {
    return Phrases.clip(sensors.stream().map(SensorValue::name).collect(Collectors.joining(", ")));
  }
}
