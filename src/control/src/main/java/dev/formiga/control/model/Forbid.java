package dev.formiga.control.model;

import dev.formiga.control.model.plants.equations.Combinations;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.Node;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A condition under which one of a scenario's distributions has no weight.
 *
 * @param node where it stands
 * @param text the condition as the user wrote it
 * @param subject the distribution that it belongs to
 * @param slots what the condition is bound to: the state's variables, those of the step before, the
 *     action's, then t
 * @param condition 0 wherever it allows a point
 */
public record Forbid(
    Node node, String text, Subject subject, List<String> slots, Expression condition) {
  /** A search for a matching point gives up after this many, which take about a second. */
  private static final long MOST_POINTS = 1 << 24;

  /** The distributions that may forbid. */
  public enum Subject {
    /** {@code ideal.state}, at steps 1 to T. */
    STATE,
    /** {@code ideal.action}, at steps 0 to T − 1. */
    ACTION,
    /** {@code initial}. */
    INITIAL
  }

  /** Every {@code forbid} key of a scenario, including those in the parts of a mixture. */
  public static List<Forbid> keys(Scenario scenario) {
    return Stream.of(Subject.values())
        .flatMap(
            subject ->
                distribution(scenario, subject).stream()
                    .flatMap(Forbid::keys)
                    .map(key -> read(key, subject, scenario.plant())))
        .toList();
  }

  private static Stream<Node> keys(Node distribution) {
    return Stream.concat(
        distribution.find("forbid").stream(), parts(distribution).stream().flatMap(Forbid::keys));
  }

  /**
   * The conditions that must never hold in a run. A mixture forbids only what all its parts forbid.
   */
  public static List<Forbid> inForce(Scenario scenario) {
    return Stream.of(Subject.STATE, Subject.ACTION)
        .flatMap(
            subject ->
                distribution(scenario, subject).stream()
                    .flatMap(node -> whole(node, subject, scenario.plant()).stream()))
        .toList();
  }

  private static Optional<Forbid> whole(Node distribution, Subject subject, Plant plant) {
    List<Optional<Forbid>> parts =
        parts(distribution).stream().map(part -> whole(part, subject, plant)).toList();
    Optional<Forbid> common =
        parts.stream().allMatch(Optional::isPresent)
            ? parts.stream()
                .flatMap(Optional::stream)
                .reduce((a, b) -> a.join(Operator.MIN, "and", b))
            : Optional.empty();
    return Stream.concat(
            distribution.find("forbid").map(key -> read(key, subject, plant)).stream(),
            common.stream())
        .reduce((a, b) -> a.join(Operator.MAX, "or", b));
  }

  private Forbid join(Operator operator, String word, Forbid other) {
    return new Forbid(
        node,
        "(" + text + ") " + word + " (" + other.text + ")",
        subject,
        slots,
        new Expression.Binary(
            operator,
            new Expression.Unary(Operator.ABS, condition),
            new Expression.Unary(Operator.ABS, other.condition)));
  }

  private static List<Node> parts(Node distribution) {
    return distribution.find("mixture").map(Node::items).orElse(List.of());
  }

  private static Optional<Node> distribution(Scenario scenario, Subject subject) {
    Optional<Node> ideal = scenario.root().find("ideal");
    Optional<Node> node =
        switch (subject) {
          case STATE -> ideal.flatMap(ideals -> ideals.find("state"));
          case ACTION -> ideal.flatMap(ideals -> ideals.find("action"));
          case INITIAL -> scenario.root().find("initial");
        };
    return node.filter(Node::isMap);
  }

  private static Forbid read(Node key, Subject subject, Plant plant) {
    List<String> variables = plant.states().variables();
    List<String> slots = new ArrayList<>(plant.slots());
    // Only ideal.state may name the step before. Elsewhere such a name is a constant's.
    slots.addAll(
        variables.size(),
        variables.stream().map(name -> subject == Subject.STATE ? "prev_" + name : "").toList());
    return new Forbid(
        key,
        key.text().strip(),
        subject,
        List.copyOf(slots),
        Formula.read(key).bind(slots, plant.constants()));
  }

  /** Whether it holds at no point of the grid, at any step. False if there are too many to try. */
  public boolean matchesNoPoint(Scenario scenario) {
    Plant plant = scenario.plant();
    int dimension = plant.states().dimension();
    Combinations points =
        new Combinations(slots, condition.names())
            .over(plant.states(), 0)
            .over(plant.states(), dimension)
            .over(plant.actions(), 2 * dimension)
            .overSteps(subject == Subject.STATE ? 1 : 0, scenario.schedule().steps());
    long size = points.size();
    if (size > MOST_POINTS) return false;
    double[] at = new double[slots.size()];
    for (long i = 0; i < size; i++) {
      points.write(i, at);
      if (condition.evaluate(at) != 0) return false;
    }
    return true;
  }
}
