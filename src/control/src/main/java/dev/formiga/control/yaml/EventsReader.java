package dev.formiga.control.yaml;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.scenario.Event;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads a scenario's {@code simulation.events}. */
final class EventsReader {
  /** Each event that sets keys holds a whole scenario. */
  private static final int MAX_EVENTS = 1000;

  private EventsReader() {}

  /** The top of a scenario without its events. */
  static Node withoutEvents(Node root) {
    return root.find("simulation")
        .map(node -> root.with(List.of("simulation"), node.without("events")))
        .orElse(root);
  }

  /** Reads the events in the order of their steps. Each change builds on the earlier ones. */
  static List<Event> read(Node root) {
    List<Node> items = root.find("simulation", "events").map(Node::items).orElse(List.of());
    Limits.require(
        root.near("simulation").near("events").place(),
        items.size(),
        MAX_EVENTS,
        "events",
        "Use a signal for what changes often");
    items.forEach(item -> step(item.allow("at", "set", "remove")));
    List<Event> events = new ArrayList<>();
    Node changed = withoutEvents(root);
    for (Node item : items.stream().sorted(Comparator.comparingInt(EventsReader::step)).toList()) {
      if (item.either("set", "remove").equals("remove")) {
        events.add(removal(step(item), item.get("remove")));
        continue;
      }
      Node set = item.get("set");
      if (set.entries().isEmpty())
        throw set.error("this event sets nothing", "Name a key, as in {effort: 2}");
      for (Map.Entry<String, Node> key : set.entries().entrySet()) {
        requireSettable(key.getKey(), key.getValue());
        changed = with(changed, List.of(key.getKey().split("\\.", -1)), key.getValue());
      }
      events.add(new Event.Change(set, step(item), label(set), ScenarioReader.read(changed)));
    }
    return events;
  }

  private static int step(Node event) {
    return event.get("at").integer(0, Limits.HORIZON);
  }

  private static Event removal(int step, Node node) {
    if (node.allow("where", "share", "class").entries().isEmpty())
      throw node.error("remove does not say which agents leave", "Give where, share or both");
    return new Event.Removal(
        node,
        step,
        node.find("class").map(Node::text),
        node.find("where").map(Node::formula).orElseGet(() -> Formula.parse("1", node)),
        node.numberOr("share", 1));
  }

  private static void requireSettable(String key, Node value) {
    if (key.matches("(.*\\.)?simulation(\\..*)?")
        && !key.matches("simulation\\.(truth|reference)(\\..*)?"))
      throw value.error(
          "an event cannot set " + key + ", which holds for the whole run",
          "Of simulation, set only truth or reference");
  }

  private static String label(Node set) {
    return set.entries().entrySet().stream()
        .map(
            key ->
                key.getKey()
                    + (key.getValue().isText() ? " becomes " + key.getValue().text() : " changes"))
        .collect(Collectors.joining(", "));
  }

  /** A copy of a node with a value under a path, whose parts may be keys, or items of a list. */
  private static Node with(Node node, List<String> path, Node value) {
    if (path.isEmpty()) return value;
    String key = path.get(0);
    List<String> rest = path.subList(1, path.size());
    if (node.isList()) {
      int index = node.positionOf(key, value);
      return node.withItem(index, with(node.items().get(index), rest, value));
    }
    if (node.isText() && node.path().endsWith(".scenario"))
      return with(Node.read(node.toFile()), path, value);
    if (!node.isMap())
      throw value.error(
          node.path() + " is a single value, so it has no key " + Names.quote(key),
          "Set " + node.path() + " as a whole");
    return node.has(key)
        ? node.with(List.of(key), with(node.get(key), rest, value))
        : node.with(path, value);
  }
}
