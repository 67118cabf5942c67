package dev.formiga.agent.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.formiga.agent.release.UpdateStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One connection's status message: lines of a name, a space and a value, as docs/wire.md lists
 * them. Unknown names are skipped, and most may be left out.
 *
 * @param instance tells two processes with one id apart
 * @param uptime milliseconds since the process began to report
 */
public record StatusReport(String instance, long uptime, Vitals vitals, UpdateStatus updateStatus) {
  private static final String HEADER = "formiga-status 1";
  private static final String DEVICES = "devices_";
  private static final int MAX_BYTES = 2048;
  private static final int MAX_PROBLEM = 200;
  private static final int MAX_AGENTS = 10_000_000;
  private static final Pattern HEX = Pattern.compile("[0-9a-f]{0,64}");
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\s]+");

  /** Returns the report as a message. */
  public byte[] encode() {
    StringBuilder head = new StringBuilder(HEADER);
    vitals
        .devices()
        .forEach((condition, count) -> head.append("\n" + DEVICES + condition + " " + count));
    return String.join(
            "\n",
            head,
            "instance " + instance,
            "uptime " + uptime,
            "agents " + vitals.agents(),
            "safe " + vitals.safe(),
            "controller " + vitals.controller(),
            "frame_age " + vitals.frameAge(),
            "missed " + vitals.missed(),
            "class " + vitals.agentClass(),
            "keys " + String.join(" ", updateStatus.keys()),
            "release " + updateStatus.release(),
            "holds " + updateStatus.holds(),
            "fetched " + updateStatus.fetched(),
            "tried " + updateStatus.tried(),
            "refused " + updateStatus.refused(),
            "heard " + updateStatus.heard(),
            "problem " + oneLine(updateStatus.problem()))
        .getBytes(UTF_8);
  }

  /** Reads a message, or returns null if it is no report. Its texts are safe to print. */
  public static @Nullable StatusReport decode(byte[] message) {
    if (message.length > MAX_BYTES) return null;
    List<String> lines = new String(message, UTF_8).lines().toList();
    if (lines.isEmpty() || !lines.get(0).equals(HEADER)) return null;
    Map<String, String> fields = new HashMap<>();
    for (String line : lines) {
      String[] parts = line.split(" ", 2);
      if (parts.length == 2 && !parts[1].isBlank()) fields.put(parts[0], parts[1].strip());
    }
    try {
      return new StatusReport(
          hex(fields.getOrDefault("instance", "")),
          number(fields, "uptime", 0, Long.MAX_VALUE >> 24),
          vitals(fields),
          updateStatus(fields));
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  private static Vitals vitals(Map<String, String> fields) {
    int agents = (int) number(fields, "agents", 0, MAX_AGENTS);
    return new Vitals(
        agents,
        (int) number(fields, "safe", 0, agents),
        hex(fields.getOrDefault("controller", "")),
        number(fields, "frame_age", -1, Long.MAX_VALUE),
        number(fields, "missed", 0, Long.MAX_VALUE),
        oneLine(fields.getOrDefault("class", "")),
        devices(fields, agents));
  }

  private static Map<String, Long> devices(Map<String, String> fields, int agents) {
    Map<String, Long> counts = new TreeMap<>();
    for (String name : fields.keySet()) {
      if (name.startsWith(DEVICES))
        counts.put(oneLine(name.substring(DEVICES.length())), number(fields, name, 0, agents));
    }
    return counts;
  }

  private static UpdateStatus updateStatus(Map<String, String> fields) {
    String keys = fields.get("keys");
    return new UpdateStatus(
        keys == null ? List.of() : UNPRINTABLE.splitAsStream(keys).map(StatusReport::hex).toList(),
        number(fields, "release", 0, Long.MAX_VALUE),
        hex(fields.getOrDefault("holds", "")),
        (int) number(fields, "fetched", -1, 100),
        number(fields, "tried", 0, Long.MAX_VALUE),
        number(fields, "refused", 0, Long.MAX_VALUE),
        oneLine(fields.getOrDefault("problem", "")),
        number(fields, "heard", 0, Long.MAX_VALUE));
  }

  /** Reads a number within a range. A field that is left out gives the minimum. */
  private static long number(Map<String, String> fields, String name, long min, long max) {
    String text = fields.get(name);
    long value = text == null ? min : Long.parseLong(text);
    if (value < min || value > max) throw new IllegalArgumentException(name);
    return value;
  }

  private static String hex(String text) {
    if (!HEX.matcher(text).matches()) throw new IllegalArgumentException(text);
    return text;
  }

  private static String oneLine(String text) {
    String start = text.substring(0, Math.min(MAX_PROBLEM, text.length()));
    return UNPRINTABLE.matcher(start).replaceAll(" ").strip();
  }
}
