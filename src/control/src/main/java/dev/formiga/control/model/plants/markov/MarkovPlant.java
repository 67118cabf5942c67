package dev.formiga.control.model.plants.markov;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.model.FiniteDynamics;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.OperatingConditions;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.yaml.Node;
import dev.formiga.control.yaml.PlantSizeLimits;
import dev.formiga.control.yaml.TransitionsReader;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** A controlled Markov chain with listed transitions. */
public record MarkovPlant(NamedSpace states, Space actions, Kernel transitions)
    implements FinitePlant {
  public static MarkovPlant read(Node node) {
    node.allow("type", "states", "actions", "transitions");
    PlantSizeLimits.require(
        node, count(node.get("states")), node.find("actions").map(MarkovPlant::count).orElse(1));
    NamedSpace states = space("state", node.get("states"));
    Space actions =
        node.has("actions") ? space("action", node.get("actions")) : new ProductSpace(List.of());
    return new MarkovPlant(
        states, actions, new TransitionsReader(states, actions).read(node.get("transitions")));
  }

  private static int count(Node node) {
    return node.isList() ? node.items().size() : node.integer(1, Limits.STATES);
  }

  private static NamedSpace space(String variable, Node node) {
    if (!node.isList()) {
      Memory.require(node.place(), 150.0 * count(node), "this plant");
      return new NamedSpace(
          variable, IntStream.range(0, count(node)).mapToObj(Integer::toString).toList());
    }
    Set<String> names = new LinkedHashSet<>();
    for (Node item : node.items()) {
      if (!names.add(item.text()))
        throw item.error(node.path() + " has " + Names.quote(item.text()) + " twice", "Rename one");
    }
    if (names.isEmpty())
      throw node.error(node.path() + " is empty", "List the names, or give their count");
    return new NamedSpace(variable, List.copyOf(names));
  }

  @Override
  public Kernel kernel(int t) {
    return transitions;
  }

  /** Rows with more entries than this are faster to search than to scan. */
  private static final int LONG_ROW = 32;

  @Override
  public Dynamics dynamics(OperatingConditions conditions) {
    return transitions.rowSize() > LONG_ROW
        ? new FiniteDynamics(this, CachedRowSampler.sharingCache(transitions))
        : FinitePlant.super.dynamics(conditions);
  }
}
