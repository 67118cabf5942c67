package dev.formiga.control.model.plants.graph;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.BlockedMoves.AtState;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.runtime.space.NamedSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;

/**
 * An agent that travels along the edges of a graph. The first states are the nodes, in the order in
 * which the edges name them. An edge of k steps adds k − 1 states for each direction, which are
 * named as in {@code gate>lab:1}. The actions are {@code stay} and then the nodes.
 */
public final class GraphPlant implements FinitePlant {
  private static final String STAY = "stay";
  private static final double BYTES_PER_NAME = 150;

  private final List<Edge> edges;
  private final Map<String, Integer> nodes;
  private final Scope scope;
  private final NamedSpace states;
  private final NamedSpace actions;
  private final GraphKernel kernel;

  /** The actions that have no edge, for each node. One more entry serves all states along edges. */
  private final AtState[] missing;

  /** The graph of these edges. */
  public GraphPlant(List<Edge> edges) {
    this(edges, Location.inCode("plant.edges"), i -> "plant.edges[" + i + "]");
  }

  /**
   * The graph of these edges, which were read from a file.
   *
   * @param places says where each edge was stated, for a message
   */
  public GraphPlant(List<Edge> edges, Location location, IntFunction<String> places) {
    if (edges.isEmpty()) throw location.error("the graph has no edges", "Add one, as in [A, B]");
    this.edges = List.copyOf(edges);
    nodes = new LinkedHashMap<>();
    for (int i = 0; i < edges.size(); i++) addNodes(edges.get(i), places.apply(i));
    List<Edge> arcs = arcs(edges, places);
    double size = nodes.size() + arcs.stream().mapToDouble(arc -> arc.steps() - 1).sum();
    Limits.requirePlant(
        location.place(), size, nodes.size() + 1, "Use fewer nodes, or a longer period");
    Memory.require(location.place(), BYTES_PER_NAME * size, "this graph");

    List<String> names = new ArrayList<>(nodes.keySet());
    int[] onward = new int[(int) size];
    Arrays.setAll(onward, x -> x);
    List<SortedMap<Integer, Integer>> exits = new ArrayList<>();
    for (int node = 0; node < nodes.size(); node++) exits.add(new TreeMap<>());
    for (Edge arc : arcs) {
      int end = node(arc.to());
      exits.get(node(arc.from())).put(end + 1, arc.steps() == 1 ? end : names.size());
      for (int step = 1; step < arc.steps(); step++) {
        onward[names.size()] = step == arc.steps() - 1 ? end : names.size() + 1;
        names.add(arc.from() + ">" + arc.to() + ":" + step);
      }
    }
    if (new HashSet<>(names).size() < names.size())
      throw location.error(
          "a node has the name of a state along an edge", "Leave \">\" out of the nodes' names");
    states = new NamedSpace("state", names);
    List<String> choices = new ArrayList<>(List.of(STAY));
    choices.addAll(nodes.keySet());
    actions = new NamedSpace("action", choices);
    int[][] taken = exits.stream().map(exit -> ints(exit.keySet())).toArray(int[][]::new);
    int[][] entered = exits.stream().map(exit -> ints(exit.values())).toArray(int[][]::new);
    kernel = new GraphKernel(onward, taken, entered);
    missing = new AtState[nodes.size() + 1];
    Arrays.setAll(
        missing,
        x ->
            x < taken.length
                ? allBut(taken[x], BlockedMoves.Weight.DROPPED)
                : allBut(new int[0], BlockedMoves.Weight.FORCED_STAY));
    scope = names();
  }

  private GraphPlant(GraphPlant other, Scope scope) {
    edges = other.edges;
    nodes = other.nodes;
    states = other.states;
    actions = other.actions;
    kernel = other.kernel;
    missing = other.missing;
    this.scope = scope;
  }

  @Override
  @SuppressWarnings("exports") // Only Formiga's own modules change a scope.
  public GraphPlant withScope(Scope other) {
    return new GraphPlant(this, other);
  }

  private void addNodes(Edge edge, String place) {
    for (String name : List.of(edge.from(), edge.to())) {
      if (name.isBlank())
        throw new InputException(place, "an end of this edge has no name", "Name both ends");
      if (name.equals(STAY))
        throw new InputException(
            place, "a node is named \"stay\", which is the name of an action", "Rename it");
      nodes.putIfAbsent(name, nodes.size());
    }
    if (edge.steps() < 1)
      throw new InputException(
          place, "this edge takes " + edge.steps() + " steps", "Give a whole number from 1");
  }

  /** Each direction of each edge once: those that were stated, and then the ways back. */
  private static List<Edge> arcs(List<Edge> edges, IntFunction<String> places) {
    Map<List<String>, Edge> arcs = new LinkedHashMap<>();
    for (int k = 0; k < 2 * edges.size(); k++) {
      Edge edge = edges.get(k % edges.size());
      boolean back = k >= edges.size();
      if (back && edge.directed()) continue;
      Edge arc = back ? new Edge(edge.to(), edge.from(), edge.steps()) : edge;
      Edge other = arcs.putIfAbsent(List.of(arc.from(), arc.to()), arc);
      if (other == null || other.steps() == arc.steps()) continue;
      throw new InputException(
          places.apply(k % edges.size()),
          "the way from %s to %s takes both %s and %s steps"
              .formatted(
                  Names.quote(arc.from()), Names.quote(arc.to()), other.steps(), arc.steps()),
          back ? "Add directed: true if each direction has its own time" : "List each edge once");
    }
    return List.copyOf(arcs.values());
  }

  private int node(String name) {
    return Objects.requireNonNull(nodes.get(name));
  }

  private static int[] ints(Collection<Integer> values) {
    return values.stream().mapToInt(Integer::intValue).toArray();
  }

  private AtState allBut(int[] exits, BlockedMoves.Weight weight) {
    BitSet moves = new BitSet();
    moves.set(1, actions.size());
    for (int action : exits) moves.clear(action);
    return new AtState(moves, weight);
  }

  /** The edges, as they were given. */
  public List<Edge> edges() {
    return edges;
  }

  @Override
  public NamedSpace states() {
    return states;
  }

  @Override
  public NamedSpace actions() {
    return actions;
  }

  /** If nodes are numbered, a number that is compared with a state or an action is a name. */
  @Override
  @SuppressWarnings("exports") // Only Formiga's own modules read a scope.
  public Scope scope() {
    return scope;
  }

  private Scope names() {
    boolean numbered =
        nodes.keySet().stream().anyMatch(name -> Double.isFinite(Numbers.parse(name)));
    return Scope.of(variables(), Map.of())
        .withMembers(states, numbered)
        .withMembers(actions, numbered)
        .withExpression(STAY, Formula.parse("action == stay", Location.inCode("plant")));
  }

  @Override
  public Kernel kernel(int t) {
    return kernel;
  }

  @Override
  public BlockedMoves blockedMoves() {
    return new BlockedMoves(state -> missing[Math.min(state, nodes.size())]);
  }

  @Override
  public String type() {
    return "graph";
  }
}
