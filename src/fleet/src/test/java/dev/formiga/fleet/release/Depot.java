package dev.formiga.fleet.release;

import dev.formiga.agent.release.Updater;
import dev.formiga.fleet.status.FleetStatus;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.Swarm;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A broker's retained messages, in memory, and controller files to put there. */
final class Depot implements RetainedStore {
  final Map<String, byte[]> retained = new TreeMap<>();
  final List<String> delivered = new ArrayList<>();
  int largestMessage = Integer.MAX_VALUE;
  int writesLeft = Integer.MAX_VALUE;

  /** A random law of 4 bytes a state, in a file. */
  static Upload upload(Path folder, int seed, int states) throws IOException {
    return upload(folder, Laws.of(seed, states, new Schedule(0, false, 0.1), new Swarm(1, false)));
  }

  static Upload upload(Path folder, Controller controller) throws IOException {
    Path file = folder.resolve(controller.digest() + ".fpc");
    controller.save(file);
    return new Upload(file);
  }

  @Override
  public Map<String, byte[]> read(String filter, Action meanwhile) throws IOException {
    Map<String, byte[]> found = new TreeMap<>();
    if (filter.contains("+")) {
      found.putAll(retained);
      found.keySet().removeIf(topic -> !topic.matches(filter.replace("+", "[^/]+")));
    } else if (retained.containsKey(filter)) {
      found.put(filter, retained.get(filter));
    }
    meanwhile.run();
    return found;
  }

  @Override
  public void write(String topic, byte[] message) throws IOException {
    if (writesLeft-- <= 0) throw new IOException("the connection was lost");
    if (message.length == 0) retained.remove(topic);
    else if (message.length <= largestMessage) retained.put(topic, message);
  }

  /** Delivers each retained message that the updater comes to want, once. */
  void serve(Updater updater) {
    serve(updater, () -> {});
  }

  void serve(Updater updater, Runnable afterEach) {
    Set<String> served = new HashSet<>();
    while (true) {
      served.retainAll(updater.wanted());
      String next = updater.wanted().stream().sorted().filter(served::add).findFirst().orElse(null);
      if (next == null) return;
      if (!retained.containsKey(next)) continue;
      delivered.add(next);
      updater.receive(next, retained.get(next));
      afterEach.run();
    }
  }

  /** The canaries of a fleet in which nobody answers the roll call. */
  static Canaries noCanaries() {
    return new Canaries(() -> new FleetStatus(List.of()), 0, Duration.ZERO, () -> 0);
  }
}
