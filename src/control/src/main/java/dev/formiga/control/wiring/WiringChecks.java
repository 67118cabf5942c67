package dev.formiga.control.wiring;

import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.Location;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks that a wiring's topics are valid in MQTT, and that they keep its devices apart. */
final class WiringChecks {
  private static final int MAX_TOPIC_BYTES = 0xFFFF;

  /** MQTT's wildcards, and the characters for which a broker may close the connection. */
  private static final Pattern NOT_IN_A_TOPIC =
      Pattern.compile("[+#\\p{Cc}\\p{Cs}\\p{IsNoncharacter_Code_Point}]");

  private static final Pattern RESERVED = Pattern.compile("\\$|formiga/|formiga-simulated/");
  private static final Pattern UNKNOWN_PLACEHOLDER = Pattern.compile("\\{(?!id})[^/{}]*}");

  private final Location idsAt;
  private final List<String> ids;
  private final Set<String> readTopics = new HashSet<>();
  private final Map<String, String> commandedIds = new HashMap<>();

  private WiringChecks(Location devices, List<String> ids) {
    this.idsAt = devices.near("ids");
    this.ids = ids;
  }

  static void check(
      Location devices,
      List<WiredInput> meter,
      List<String> ids,
      List<WiredInput> reads,
      List<WiredOutput> writes) {
    WiringChecks checks = new WiringChecks(devices, ids);
    ErrorCollector problems = new ErrorCollector();
    problems.require(checks::requireDistinctIds);
    meter.forEach(input -> problems.check(() -> checks.meter(input)));
    reads.forEach(input -> problems.check(() -> checks.read(input)));
    writes.forEach(output -> problems.check(() -> checks.write(output)));
    problems.throwIfAny();
  }

  private Set<String> requireDistinctIds() {
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < ids.size(); i++) {
      if (seen.add(ids.get(i))) continue;
      throw idsAt
          .item(i)
          .error("the id " + Names.quote(ids.get(i)) + " is given twice", "List each device once");
    }
    return seen;
  }

  private void meter(WiredInput input) {
    Location at = input.location().near("topic");
    if (input.topic().contains(Wiring.ID) || !input.field("").equals(input.field()))
      throw at.error(
          "a meter has no " + Wiring.ID, "Give the topic of the one meter of the whole fleet");
    requireTemplate(at, input.topic());
    readTopics.add(input.topic());
  }

  private void read(WiredInput input) {
    requireTemplate(input.location().near("topic"), input.topic());
    for (int i = 0; i < ids.size(); i++) readTopics.add(topicOf(i, input.topic(ids.get(i))));
  }

  private void write(WiredOutput output) {
    Location at = output.location().near("topic");
    requireTemplate(at, output.topic());
    for (int i = 0; i < ids.size(); i++) {
      String id = ids.get(i);
      String topic = topicOf(i, output.topic(id));
      if (readTopics.contains(topic))
        throw at.error(
            Names.quote(topic) + " is both read and written, so a command would pass for a report",
            "Give the topic on which the device takes commands");
      String other = commandedIds.putIfAbsent(topic, id);
      if (other != null && !other.equals(id) && !output.payloadsNameTheDevice())
        throw at.error(
            Names.list(List.of(other, id))
                + " would both take the commands on "
                + Names.quote(topic),
            "Put " + Wiring.ID + " in the topic or in each payload");
    }
  }

  private static void requireTemplate(Location at, String topic) {
    Matcher unknown = UNKNOWN_PLACEHOLDER.matcher(topic);
    if (unknown.find())
      throw at.error(
          "unknown placeholder " + Names.quote(unknown.group()) + " in " + at.path(),
          "Write " + Wiring.ID + " for a device's id");
    requireTopic(at, topic, "Give one whole topic, with " + Wiring.ID + " for a device's id");
  }

  private String topicOf(int device, String topic) {
    requireTopic(idsAt.item(device), topic, "Give the device another name");
    return topic;
  }

  private static void requireTopic(Location at, String topic, String fix) {
    String cause;
    if (NOT_IN_A_TOPIC.matcher(topic).find())
      cause = " holds +, # or a control character, which no MQTT topic may";
    else if (RESERVED.matcher(topic).lookingAt())
      cause = " is among the broker's or the fleet's own topics";
    else if (topic.getBytes(StandardCharsets.UTF_8).length > MAX_TOPIC_BYTES)
      cause = " is longer than MQTT allows";
    else return;
    throw at.error("the topic " + Names.quote(topic) + cause, fix);
  }
}
