package dev.formiga.fleet.dashboard;

import dev.formiga.control.check.Forbid;
import dev.formiga.control.expr.Boundary;
import dev.formiga.control.expr.Formula;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.output.LiveCondition;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.expr.Expression;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A condition that must never hold, checked against the values that are known now. */
final class ConditionCheck {
  private static final String STEP = "t";

  private final String name;
  private final String text;
  private final List<String> slots;
  private final Expression condition;
  private final Set<String> named;

  private ConditionCheck(String name, String text, List<String> slots, Expression condition) {
    this.name = name;
    this.text = text;
    this.slots = slots;
    this.condition = condition;
    named = condition.names();
  }

  /** A shared plant's {@code never} conditions, and the states that its scenario forbids. */
  static List<ConditionCheck> onState(Scenario model, Controller controller) {
    Stream<ConditionCheck> forbidden =
        Stream.concat(Forbid.inForce(model).stream(), Forbid.costs(model).stream())
            .filter(forbid -> forbid.subject() == Forbid.Subject.STATE)
            .map(
                forbid ->
                    new ConditionCheck(
                        "forbid", forbid.text(), forbid.slots(), forbid.condition()));
    return Stream.concat(stated(model, controller, false, model.plant().slots()), forbidden)
        .toList();
  }

  /** The {@code fleet_never} conditions. */
  static List<ConditionCheck> onTotals(Scenario model, Controller controller) {
    List<String> slots = new ArrayList<>();
    model.outputs().forEach(output -> slots.add(output.name()));
    slots.add(STEP);
    return stated(model, controller, true, slots).toList();
  }

  /** A controller of format 1 carries no conditions, but its model is a whole scenario. */
  private static Stream<ConditionCheck> stated(
      Scenario model, Controller controller, boolean onTotals, List<String> slots) {
    List<LiveCondition> own = StoredModel.liveConditions(model);
    return (own.isEmpty() ? StoredModel.liveConditions(controller) : own)
        .stream()
            .filter(rule -> rule.onTotals() == onTotals)
            .map(
                rule ->
                    new ConditionCheck(
                        rule.name(),
                        rule.text(),
                        slots,
                        Formula.parse(rule.text(), Location.inCode(rule.name()))
                            .bind(slots, model.plant().scope())));
  }

  /**
   * An alert if the condition holds. There is none if it names a value that is not known.
   *
   * @param source where the values come from, such as "reading"
   * @param format writes the value that a name has
   */
  Optional<Alert> check(
      Map<String, Double> known, long t, String source, BiFunction<String, Double, String> format) {
    List<String> inputs =
        slots.stream().filter(slot -> named.contains(slot) && !slot.equals(STEP)).toList();
    if (inputs.isEmpty() || !known.keySet().containsAll(inputs)) return Optional.empty();
    if (condition.evaluate(point(t, known)) == 0) return Optional.empty();
    String values =
        inputs.stream()
            .map(slot -> slot + " = " + format.apply(slot, known.getOrDefault(slot, Double.NaN)))
            .collect(Collectors.joining(", "));
    return Optional.of(
        Alert.bad(
            "Must never happen: " + Phrases.clip(name),
            "The scenario rules out %s, and the %s has %s."
                .formatted(Phrases.clip(text), source, Phrases.clip(values))));
  }

  /** Adds the lines {@code neverAbove} and {@code neverBelow}, where it bounds a variable alone. */
  void addBounds(String variable, long t, double scale, Map<String, Double> lines) {
    for (Boundary boundary : Boundary.allOf(condition, variable)) {
      if (boundary.holds() == Boundary.Side.ABOVE)
        lines.merge("neverAbove", scale * boundary.at(t), Math::min);
      if (boundary.holds() == Boundary.Side.BELOW)
        lines.merge("neverBelow", scale * boundary.at(t), Math::max);
    }
  }

  private double[] point(long t, Map<String, Double> known) {
    double[] point = new double[slots.size()];
    Arrays.setAll(
        point, i -> slots.get(i).equals(STEP) ? t : known.getOrDefault(slots.get(i), Double.NaN));
    return point;
  }
}
