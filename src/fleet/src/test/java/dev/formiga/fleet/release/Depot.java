package dev.formiga.fleet.release;

import dev.formiga.agent.release.Updater;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.Swarm;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.runtime.law.Thresholds;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** A broker's retained messages, in memory, and controller files to put there. */
final class Depot implements Shelf {
  final Map<String, byte[]> retained = new TreeMap<>();
  final List<String> delivered = new ArrayList<>();
  int writesLeft = Integer.MAX_VALUE;

  /** A random law of 4 bytes a state, in a file. */
  static Upload upload(Path folder, int seed, int states) throws IOException {
    Space space = new ProductSpace(List.of(Axis.range("x", 0, 1, states)));
    Space actions = new NamedSpace("action", List.of("off", "on"));
    int[] totals = new SplittableRandom(seed).ints(states, 0, Thresholds.ONE).toArray();
    TableLaw law =
        new TableLaw(space, actions, states, new int[1], List.of(IntBuffer.wrap(totals)));
    SafeAction off = new SafeAction.Fixed(List.of(0.0));
    Path file = folder.resolve(seed + ".fpc");
    new Controller(law, new Schedule(0, false, 0.1), new Swarm(1, false), off, null).save(file);
    return new Upload(file);
  }

  @Override
  public Map<String, byte[]> read(String filter) {
    Map<String, byte[]> found = new TreeMap<>(retained);
    found.keySet().removeIf(topic -> !topic.matches(filter.replace("+", "[^/]+")));
    return found;
  }

  @Override
  public void write(String topic, byte[] message) throws IOException {
    if (writesLeft-- <= 0) throw new IOException("the connection was lost");
    if (message.length == 0) retained.remove(topic);
    else retained.put(topic, message);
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
}
