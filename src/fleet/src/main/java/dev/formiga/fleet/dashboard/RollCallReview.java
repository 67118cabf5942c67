package dev.formiga.fleet.dashboard;

import dev.formiga.control.internal.input.Numbers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Judges the latest roll call against the fleet that there should be. Answers take seconds to come
 * in, so a roll call that began before the frames changed says nothing of how agents took the
 * change.
 */
final class RollCallReview {
  private static final int LISTED = 12;

  /** With less than this share of its agents, a fleet or a class gets a warning. */
  static final double NEARLY_ALL = 0.95;

  /** The nanoseconds that agents may take to show a frame in their answers. */
  private static final long REACTION = 250_000_000;

  private @Nullable AgentCount count;
  private @Nullable AgentCount previous;
  private String failure = "";
  private Map<String, Double> designedFor = Map.of();
  private final Map<String, Long> mostCounted = new HashMap<>();

  /** The leader's latest problems. Its bulletins say sooner than its answers when one is over. */
  private final Deque<String> leadersProblems = new ArrayDeque<>();

  void add(AgentCount next) {
    previous = count;
    count = next;
    failure = "";
    AgentCount before = previous;
    if (before == null) return;
    // An agent that restarts under a new id answers one roll call twice, so two must agree.
    next.classes()
        .forEach(
            (name, part) ->
                mostCounted.merge(
                    name, Math.min(part.alive(), before.ofClass(name).alive()), Math::max));
  }

  /** Drops the count, so that it is not taken for the present. The reason may be empty. */
  void drop(String reason) {
    count = null;
    failure = reason;
  }

  void onBulletin(Bulletin bulletin) {
    if (!bulletin.designedFor().equals(designedFor) && !designedFor.isEmpty()) forgetSize();
    designedFor = bulletin.designedFor();
    if (bulletin.problem().isEmpty() || leadersProblems.contains(bulletin.problem())) return;
    leadersProblems.addFirst(bulletin.problem());
    if (leadersProblems.size() > LISTED) leadersProblems.removeLast();
  }

  /** Forgets how many agents there have been, since a new run may have fewer by design. */
  void forgetSize() {
    mostCounted.clear();
  }

  @Nullable AgentCount count() {
    return count;
  }

  /** Whether there is a count that shows how agents took the frames that now come. */
  boolean isCurrent(HeardFrames frames) {
    return !frames.any ? count != null : beganAfter(frames.modeSince);
  }

  private boolean beganAfter(long change) {
    return count != null && count.began() - change >= REACTION;
  }

  /** The agents that a class should have: those of the design, or more if more have answered. */
  private long expected(String name) {
    double designed =
        name.isEmpty()
            ? designedFor.values().stream().mapToDouble(n -> n).sum()
            : designedFor.getOrDefault(name, 0.0);
    return Math.max((long) designed, mostCounted.getOrDefault(name, 0L));
  }

  List<Alert> alerts(HeardFrames frames, long now) {
    List<Alert> alerts = new ArrayList<>();
    if (!failure.isEmpty())
      alerts.add(Alert.warn("Agents cannot be counted", Phrases.sentence(failure)));
    AgentCount latest = count;
    if (latest == null) return alerts;
    boolean acting = frames.isActing(now);
    addMissing(latest, acting, alerts);
    if (latest.withoutController() > 0)
      alerts.add(
          Alert.warn(
              "Agents with no controller",
              "Deploy one, or give them a controller file: "
                  + Numbers.count(latest.withoutController(), "agent")
                  + " cannot act."));
    long foreign =
        latest.running().entrySet().stream()
            .filter(entry -> isForeign(entry.getKey(), frames, now))
            .mapToLong(Map.Entry::getValue)
            .sum();
    if (foreign > 0)
      alerts.add(
          Alert.warn(
              "Agents with another controller",
              "Frames name a controller that is not the one of "
                  + Numbers.count(foreign, "agent")
                  + "."));
    latest.devices().alert().ifPresent(alerts::add);
    long explained = foreign + latest.withoutController() + latest.devices().leftAlone();
    AgentCount.ClassCount all = latest.ofClass("");
    if (acting && isCurrent(frames) && all.safe() > explained) {
      alerts.add(
          new Alert(
              2 * all.safe() > all.alive() ? Alert.Severity.BAD : Alert.Severity.WARN,
              "Agents are not following the law",
              String.format(
                  Locale.ROOT,
                  "%,d of %,d took the safe action at the last roll call.",
                  all.safe(),
                  all.alive())));
    }
    addReports("A release was refused", latest.refusals(), alerts);
    addReports("A problem was reported", lastingProblems(latest), alerts);
    if (!latest.clashes().isEmpty())
      alerts.add(
          Alert.warn(
              "An id is used twice",
              "Give each process an id of its own: "
                  + String.join(", ", latest.clashes().stream().limit(LISTED).toList())
                  + "."));
    return alerts;
  }

  private void addMissing(AgentCount latest, boolean acting, List<Alert> alerts) {
    Alert.Severity worst = acting ? Alert.Severity.BAD : Alert.Severity.WARN;
    if (latest.ofClass("").alive() == 0) {
      alerts.add(new Alert(worst, "No agents", "None answered the last roll call."));
      return;
    }
    designedFor.keySet().stream()
        .filter(name -> latest.ofClass(name).alive() < NEARLY_ALL * expected(name))
        .limit(LISTED)
        .forEach(
            name -> {
              long alive = latest.ofClass(name).alive();
              alerts.add(
                  new Alert(
                      2 * alive < expected(name) ? worst : Alert.Severity.WARN,
                      name.isEmpty() ? "Agents are missing" : "Agents are missing: " + name,
                      String.format(
                          Locale.ROOT,
                          "%,d of %,d answered the last roll call.",
                          alive,
                          expected(name))));
            });
  }

  /** Agents are judged by frames that they should act on, and only once they have had one. */
  private boolean isForeign(String digest, HeardFrames frames, long now) {
    return frames.isActing(now)
        && beganAfter(frames.digestSince)
        && !digest.startsWith(frames.digest());
  }

  /**
   * A problem that only one roll call shows has passed, as a standby's does in a healthy switch.
   */
  private Map<String, String> lastingProblems(AgentCount latest) {
    AgentCount before = previous;
    Map<String, String> lasting = new TreeMap<>(latest.problems());
    lasting
        .entrySet()
        .removeIf(
            entry ->
                before == null
                    || !before.problems().containsKey(entry.getKey())
                    || leadersProblems.stream()
                        .anyMatch(text -> text.startsWith(entry.getValue())));
    return lasting;
  }

  private static void addReports(String title, Map<String, String> byId, List<Alert> alerts) {
    String others =
        byId.size() > 1
            ? " There are " + byId.size() + " such reports, which formiga status lists."
            : "";
    byId.entrySet().stream()
        .findFirst()
        .ifPresent(
            first ->
                alerts.add(
                    Alert.warn(
                        title,
                        first.getKey()
                            + " reports this. "
                            + Phrases.sentence(first.getValue())
                            + others)));
  }

  /** The figures and tables of the page, or none if there is no count. */
  Map<String, Object> data(HeardFrames frames, long now) {
    AgentCount latest = count;
    if (latest == null) return Map.of();
    Map<String, Object> data = new HashMap<>(classRow("", latest, frames));
    data.put("age", (now - latest.ended()) / 1e9);
    data.put("broadcasters", latest.broadcasters());
    if (!latest.devices().byCondition().isEmpty())
      data.put("devices", latest.devices().byCondition());
    data.put("missed", latest.missedSteps());
    data.put("controllers", controllerRows(latest, frames, now));
    Map<String, Object> names = new TreeMap<>(designedFor);
    names.putAll(latest.classes());
    data.put(
        "classes",
        names.keySet().stream()
            .filter(name -> !name.isEmpty())
            .map(name -> classRow(name, latest, frames))
            .toList());
    return data;
  }

  private Map<String, Object> classRow(String name, AgentCount latest, HeardFrames frames) {
    AgentCount.ClassCount part = latest.ofClass(name);
    return Map.of(
        "name",
        name,
        "alive",
        part.alive(),
        "expected",
        Math.max(part.alive(), expected(name)),
        "short",
        part.alive() < NEARLY_ALL * expected(name),
        "safe",
        isCurrent(frames) ? (double) part.safe() : Double.NaN);
  }

  private List<Map<String, Object>> controllerRows(
      AgentCount latest, HeardFrames frames, long now) {
    List<Map<String, Object>> rows = new ArrayList<>();
    boolean switching = frames.any && !beganAfter(frames.digestSince);
    addRows(
        rows,
        latest.running(),
        digest ->
            isForeign(digest, frames, now)
                ? Alert.warn("not the one that frames name", "")
                : Alert.neutral(
                    switching && !digest.startsWith(frames.digest()) ? "being replaced" : "in use",
                    ""));
    addRows(rows, latest.staged(), digest -> Alert.neutral("staged", ""));
    addRows(rows, latest.refused(), digest -> Alert.warn("refused by a broadcaster", ""));
    addRows(rows, Map.of("", latest.withoutController()), none -> Alert.warn("no controller", ""));
    addRows(rows, Map.of("", latest.fetching()), none -> Alert.neutral("fetching a release", ""));
    return rows;
  }

  private static void addRows(
      List<Map<String, Object>> rows, Map<String, Long> byDigest, Function<String, Alert> state) {
    byDigest.entrySet().stream()
        .filter(entry -> entry.getValue() > 0)
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(LISTED)
        .forEach(
            entry ->
                rows.add(
                    Map.of(
                        "digest",
                        entry.getKey(),
                        "agents",
                        entry.getValue(),
                        "state",
                        state.apply(entry.getKey()).data())));
  }
}
