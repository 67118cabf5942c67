package dev.formiga.fleet.release;

import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;

/** The messages that a broker retains for a fleet. Topics are below the fleet's own. */
public interface RetainedStore {
  /** Something to do while a read is under way. */
  interface Action {
    /** Does it. */
    void run() throws IOException;
  }

  /** What is retained under the topics that match an MQTT filter. It runs the action once. */
  Map<String, byte[]> read(String filter, Action meanwhile) throws IOException;

  /** Retains a message, and returns once the broker has it. An empty one clears the topic. */
  void write(String topic, byte[] message) throws IOException;

  /** What is retained under the topics that match an MQTT filter. */
  default Map<String, byte[]> read(String filter) throws IOException {
    return read(filter, () -> {});
  }

  /** What is retained under one topic, which is empty if nothing is. */
  default byte[] get(String topic) throws IOException {
    return read(topic).getOrDefault(topic, new byte[0]);
  }

  /**
   * Whether a message that was written is there. MQTT 3.1.1 has no way to refuse a message, so only
   * reading it back shows that. A cluster acknowledges before it stores, so this reads up to 200
   * times, for up to ten seconds.
   */
  default boolean keeps(String topic, byte[] message, Action meanwhile) throws IOException {
    if (Arrays.equals(message, read(topic, meanwhile).get(topic))) return true;
    long end = System.nanoTime() + Duration.ofSeconds(10).toNanos();
    for (int reads = 1; reads < 200 && System.nanoTime() - end < 0; reads++) {
      if (Arrays.equals(message, get(topic))) return true;
    }
    return false;
  }
}
