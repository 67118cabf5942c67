package dev.formiga.fleet.gateway;

import dev.formiga.control.wiring.Wiring;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Serves the topics of many devices with a few subscriptions. Each has {@code +} for the levels
 * that hold an id, and a message is then looked up by its whole topic. Retained messages are left
 * out, because their age is unknown.
 */
public final class TopicRouter {
  private final Map<String, List<Consumer<DeviceMessage>>> listeners = new HashMap<>();

  /** For each filter, the topics that it serves. No topic belongs to two. */
  private final Map<String, Map<String, List<Consumer<DeviceMessage>>>> byFilter =
      new LinkedHashMap<>();

  /** Adds a listener for the topic that a template gives for an id. */
  void add(String template, String id, Consumer<DeviceMessage> listener) {
    String topic = template.replace(Wiring.ID, id);
    List<Consumer<DeviceMessage>> ofTopic = listeners.get(topic);
    if (ofTopic == null) {
      ofTopic = new ArrayList<>(1);
      listeners.put(topic, ofTopic);
      byFilter.computeIfAbsent(filter(template, id), unused -> new HashMap<>()).put(topic, ofTopic);
    }
    ofTopic.add(listener);
  }

  /** Subscribes to all the topics that have been added. None may be added afterwards. */
  public void subscribe(DeviceBus bus) {
    byFilter.forEach(
        (filter, topics) ->
            bus.subscribe(
                filter,
                (topic, payload, retained) -> {
                  List<Consumer<DeviceMessage>> ofTopic = topics.get(topic);
                  // An empty message only erases a retained one.
                  if (ofTopic == null || retained || payload.length == 0) return;
                  DeviceMessage message = new DeviceMessage(topic, payload);
                  ofTopic.forEach(listener -> listener.accept(message));
                }));
  }

  /** An id that holds slashes takes up several levels. */
  private static String filter(String template, String id) {
    List<String> levels = new ArrayList<>();
    for (String level : template.split("/", -1)) {
      if (!level.contains(Wiring.ID)) levels.add(level);
      else for (String part : level.replace(Wiring.ID, id).split("/", -1)) levels.add(wild(part));
    }
    return String.join("/", levels);
  }

  /** Clients differ on whether {@code +} matches an empty level, so such a level is spelt out. */
  private static String wild(String level) {
    return level.isEmpty() ? level : "+";
  }
}
