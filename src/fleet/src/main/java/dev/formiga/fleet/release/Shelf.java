package dev.formiga.fleet.release;

import java.io.IOException;
import java.util.Map;

/** The messages that a broker retains for a fleet. Topics are below the fleet's own. */
public interface Shelf {
  /** What is retained under the topics that match an MQTT filter. */
  Map<String, byte[]> read(String filter) throws IOException;

  /** Retains a message, and returns once the broker has it. An empty one clears the topic. */
  void write(String topic, byte[] message) throws IOException;
}
