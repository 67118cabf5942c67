package dev.formiga.control.model;

import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.model.plants.linear.LinearPlant;
import dev.formiga.control.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A scenario's {@code ideal} and {@code initial}. */
public sealed interface Ideals {
  /**
   * For a finite plant.
   *
   * @param state S, given the step before's variables, the action's, then t; null if there is none,
   *     or if it is the plant itself
   * @param action C, given the state's variables, then t
   * @param initial the distribution of x_0; null for the long-run distribution under C
   * @param conditional whether S names the step before or the action
   */
  record Finite(
      @Nullable Distribution state,
      Distribution action,
      @Nullable Distribution initial,
      boolean conditional)
      implements Ideals {}

  /**
   * For a linear plant.
   *
   * @param state S; null if there is none, or if it is the plant itself
   * @param action C; null if there is none
   */
  record Linear(
      @Nullable MultivariateNormal state,
      @Nullable MultivariateNormal action,
      MultivariateNormal initial)
      implements Ideals {}

  /** Reads them from the top of a scenario. */
  static Ideals read(Node root, Plant plant) {
    Optional<Node> ideal = root.find("ideal").map(node -> node.allow("state", "action"));
    Optional<Node> state =
        ideal.flatMap(node -> node.find("state")).filter(node -> !node.is("plant"));
    Optional<Node> action = ideal.flatMap(node -> node.find("action"));
    if (plant instanceof FinitePlant finite) return finite(root, finite, state, action);
    int n = ((LinearPlant) plant).states().dimension();
    return new Linear(
        state.map(node -> definite(node, n)).orElse(null),
        action.map(node -> definite(node, plant.actions().dimension())).orElse(null),
        root.find("initial")
            .map(node -> MultivariateNormal.read(node, n))
            .orElse(MultivariateNormal.origin(n)));
  }

  private static MultivariateNormal definite(Node node, int size) {
    MultivariateNormal gaussian = MultivariateNormal.read(node, size);
    MultivariateNormal.requireDefinite(gaussian.covariance(), node.get("covariance"));
    return gaussian;
  }

  private static Finite finite(
      Node root, FinitePlant plant, Optional<Node> state, Optional<Node> action) {
    List<String> before = new ArrayList<>();
    for (String name : plant.states().variables()) before.add("prev_" + name);
    before.addAll(plant.actions().variables());
    List<String> givenToState = withTime(before);
    List<String> givenToAction = withTime(plant.states().variables());
    Distribution anyAction = Distribution.uniform(root, plant.actions(), givenToAction);
    Optional<Distribution> anyStart =
        Optional.of(Distribution.uniform(root, plant.states(), List.of()));

    ErrorCollector problems = new ErrorCollector();
    Optional<Distribution> s =
        problems.read(
            () ->
                state.map(
                    node ->
                        Distribution.read(node, plant.states(), givenToState, plant.constants())),
            Optional.empty());
    Distribution c =
        problems.read(
            () ->
                action
                    .map(
                        node ->
                            Distribution.read(
                                node, plant.actions(), givenToAction, plant.constants()))
                    .orElse(anyAction),
            anyAction);
    Optional<Distribution> initial =
        !root.has("initial")
            ? anyStart
            : problems.read(
                () ->
                    root.find("initial")
                        .filter(node -> !node.is("nominal"))
                        .map(
                            node ->
                                Distribution.read(
                                    node, plant.states(), List.of(), plant.constants())),
                anyStart);
    problems.throwIfAny();
    return new Finite(
        s.orElse(null),
        c,
        initial.orElse(null),
        s.isPresent() && before.stream().anyMatch(s.get()::uses));
  }

  private static List<String> withTime(List<String> names) {
    List<String> all = new ArrayList<>(names);
    all.add("t");
    return all;
  }
}
