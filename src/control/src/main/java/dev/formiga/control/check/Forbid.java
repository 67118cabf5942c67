package dev.formiga.control.check;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.internal.numerics.Combinations;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.Plant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A condition under which one of a scenario's distributions has no weight, or its cost is infinite.
 *
 * @param location where it stands
 * @param text the condition as the user wrote it
 * @param subject what it rules out
 * @param slots what the condition is bound to: the state's variables, those of the step before, the
 *     action's, then t
 * @param condition 0 wherever it allows a point. It reads any varied constants from slots after t
 */
public record Forbid(
    Location location, String text, Subject subject, List<String> slots, Expression condition) {
  /** A search for a matching point gives up after this many, which take about a second. */
  private static final long MAX_POINTS = 1 << 24;

  /** What a condition may rule out. */
  public enum Subject {
    /** States, as {@code ideal.state} does, at steps 1 to T. */
    STATE,
    /** Actions, as {@code ideal.action} does, at steps 0 to T − 1. */
    ACTION,
    /** First states, as {@code initial} does. */
    INITIAL
  }

  /** Every {@code forbid} key of a scenario, including those in the parts of a mixture. */
  public static List<Forbid> keys(Scenario scenario) {
    Stream<Forbid> ofDistributions =
        Stream.of(Subject.values())
            .flatMap(
                subject ->
                    distribution(scenario, subject).stream()
                        .flatMap(Forbid::keys)
                        .map(key -> of(key, subject, scenario.plant())));
    return Stream.concat(ofDistributions, costs(scenario).stream()).toList();
  }

  /** The conditions of the scenario's own {@code forbid}, which belong to no distribution. */
  public static List<Forbid> costs(Scenario scenario) {
    return costs(scenario, List.of());
  }

  /** The same for plants whose own values of the {@code varied} constants are in slots. */
  public static List<Forbid> costs(Scenario scenario, List<String> varied) {
    return scenario.costs().forbidden().stream()
        .map(
            rule ->
                of(
                    rule.formula(),
                    rule.namesAction() ? Subject.ACTION : Subject.STATE,
                    scenario.plant(),
                    varied))
        .toList();
  }

  private static Stream<Formula> keys(Distribution distribution) {
    return Stream.concat(
        distribution.forbid().stream(),
        distribution.parts().stream().flatMap(part -> keys(part.distribution())));
  }

  /**
   * The ideals' conditions that must never hold in a run. A mixture forbids only what all its parts
   * forbid.
   */
  public static List<Forbid> inForce(Scenario scenario) {
    return Stream.of(Subject.STATE, Subject.ACTION)
        .flatMap(
            subject ->
                distribution(scenario, subject).stream()
                    .flatMap(ideal -> whole(ideal, subject, scenario.plant()).stream()))
        .toList();
  }

  private static Optional<Forbid> whole(Distribution distribution, Subject subject, Plant plant) {
    List<Optional<Forbid>> parts =
        distribution.parts().stream()
            .map(part -> whole(part.distribution(), subject, plant))
            .toList();
    Optional<Forbid> common =
        parts.stream().allMatch(Optional::isPresent)
            ? parts.stream()
                .flatMap(Optional::stream)
                .reduce((a, b) -> a.join(Operator.MIN, "and", b))
            : Optional.empty();
    return Stream.concat(
            distribution.forbid().map(key -> of(key, subject, plant)).stream(), common.stream())
        .reduce((a, b) -> a.join(Operator.MAX, "or", b));
  }

  private Forbid join(Operator operator, String word, Forbid other) {
    return new Forbid(
        location,
        "(" + text + ") " + word + " (" + other.text + ")",
        subject,
        slots,
        new Expression.Binary(
            operator,
            new Expression.Unary(Operator.ABS, condition),
            new Expression.Unary(Operator.ABS, other.condition)));
  }

  private static Optional<Distribution> distribution(Scenario scenario, Subject subject) {
    if (!(scenario.ideals() instanceof Ideals.Finite ideals)) return Optional.empty();
    return Optional.ofNullable(
        switch (subject) {
          case STATE -> ideals.state();
          case ACTION -> ideals.action();
          case INITIAL -> ideals.initial();
        });
  }

  private static Forbid of(Formula key, Subject subject, Plant plant) {
    return of(key, subject, plant, List.of());
  }

  private static Forbid of(Formula key, Subject subject, Plant plant, List<String> varied) {
    List<String> variables = plant.states().variables();
    List<String> slots = new ArrayList<>(plant.slots());
    // Only ideal.state may name the step before. Elsewhere such a name is a constant's.
    slots.addAll(
        variables.size(),
        variables.stream().map(name -> subject == Subject.STATE ? "prev_" + name : "").toList());
    return new Forbid(
        key.location(),
        key.text().strip(),
        subject,
        List.copyOf(slots),
        key.bind(Stream.concat(slots.stream(), varied.stream()).toList(), plant.scope()));
  }

  /** Whether it holds at no point of the grid, at any step. False if there are too many to try. */
  boolean matchesNoPoint(Scenario scenario) {
    Plant plant = scenario.plant();
    int dimension = plant.states().dimension();
    Combinations points =
        new Combinations(slots, condition.names())
            .over(plant.states(), 0)
            .over(plant.states(), dimension)
            .over(plant.actions(), 2 * dimension)
            .overSteps(subject == Subject.STATE ? 1 : 0, scenario.schedule().steps());
    long size = points.size();
    if (size > MAX_POINTS) return false;
    double[] at = new double[slots.size()];
    for (long i = 0; i < size; i++) {
      points.write(i, at);
      if (condition.evaluate(at) != 0) return false;
    }
    return true;
  }
}
