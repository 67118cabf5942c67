package dev.formiga.fleet.dashboard;

import dev.formiga.control.internal.numerics.Circular;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.TargetTrajectory;
import dev.formiga.fleet.page.PageData;
import dev.formiga.fleet.payload.Belief;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A shared plant's part of a bulletin: its readings and estimates, and what is wrong with them. */
final class PlantValues {
  /** A larger plant's target is left out, so that watching takes little from the broadcaster. */
  private static final int MAX_STATES = 1 << 18;

  private static final int MAX_NAMES = 256;

  private final Space states;
  private final @Nullable Sensors sensors;
  private final TargetTrajectory targets;
  private final List<ConditionCheck> conditions;

  PlantValues(Scenario model, Controller controller) {
    states = controller.states();
    sensors = model.sensors().orElse(null);
    targets = new TargetTrajectory(model);
    conditions = ConditionCheck.onState(model, controller);
  }

  void describe(RunMoment moment, List<WatchedValue> values, List<Alert> alerts) {
    List<SensorValue> readings =
        SensorValue.newest(moment.snapshot().heard().readings(), states, sensors);
    double[] wanted = moment.hasPlan() ? idealMean(moment) : Vectors.unknown(states.dimension());
    Map<String, Double> believed = new HashMap<>();
    Map<String, Double> read = new HashMap<>();
    List<SensorValue> undrawn = new ArrayList<>(readings);
    List<Belief.VariableEstimate> estimates = sensors == null ? List.of() : moment.estimates();
    for (int v = 0; v < states.dimension(); v++) {
      String name = states.variables().get(v);
      SensorValue reading = readingOf(v, readings);
      Belief.VariableEstimate estimate = estimates.isEmpty() ? null : estimates.get(v);
      undrawn.remove(reading);
      if (estimate != null) believed.put(name, estimate.mean());
      if (reading != null && reading.isFresh(moment)) read.put(name, reading.value());
      // An estimate may lie a little outside the range without stopping the fleet.
      Double judged =
          read.containsKey(name) || moment.isActing() ? read.get(name) : believed.get(name);
      Map<String, Double> lines = new HashMap<>();
      if (judged != null) checkRange(v, judged, moment, lines, alerts);
      for (ConditionCheck condition : conditions)
        condition.addBounds(name, moment.scenarioStep(), 1, lines);
      values.add(variable(v, reading, estimate, wanted[v], lines));
    }
    for (SensorValue other : undrawn) {
      values.add(
          new WatchedValue(
              "sensor " + other.name(),
              other.name(),
              shortNames(other.symbols()),
              other.value(),
              other.time() / 1e9,
              Map.of()));
    }
    believed.forEach(read::putIfAbsent);
    for (ConditionCheck condition : conditions) {
      condition
          .check(believed, moment.scenarioStep(), "estimate", this::format)
          .or(() -> condition.check(read, moment.scenarioStep(), "reading", this::format))
          .ifPresent(alerts::add);
    }
    alerts.addAll(SensorAlerts.ofPlant(moment, readings));
  }

  private String format(String variable, double value) {
    if (states instanceof NamedSpace) return states.name((int) value);
    String name = states.valueName(states.variables().indexOf(variable), value);
    return name == null ? Phrases.number(value) : name;
  }

  /** The first sensor that reads a variable directly, or null if none does. */
  private static @Nullable SensorValue readingOf(int variable, List<SensorValue> readings) {
    return readings.stream()
        .filter(reading -> reading.variable() == variable)
        .findFirst()
        .orElse(null);
  }

  private void checkRange(
      int v, double value, RunMoment moment, Map<String, Double> lines, List<Alert> alerts) {
    Axis axis = states.axis(v);
    if (axis == null || states.size() == 0 || axis.admits(value)) return;
    lines.put("rangeEnd", value > axis.max() ? axis.max() : axis.min());
    alerts.add(
        new Alert(
            moment.isActing() ? Alert.Severity.WARN : Alert.Severity.BAD,
            "Out of range: " + axis.name(),
            "It is at %s, and the law covers only %s to %s."
                .formatted(
                    Phrases.number(value),
                    Phrases.number(axis.min()),
                    Phrases.number(axis.max()))));
  }

  private WatchedValue variable(
      int v,
      @Nullable SensorValue reading,
      Belief.@Nullable VariableEstimate estimate,
      double target,
      Map<String, Double> lines) {
    List<String> names = states.valueNames(v);
    double mean = estimate == null ? Double.NaN : estimate.mean();
    double value = reading == null ? Double.NaN : reading.value();
    // On a circle the three are shown in the same turn, so that their distances are true.
    Axis circle = states.circle(v);
    if (circle != null) {
      mean = Circular.near(circle, mean, target);
      value = Circular.near(circle, value, estimate == null ? target : mean);
    }
    lines.put("target", target);
    lines.put("estimate", mean);
    if (estimate != null && names.isEmpty()) {
      lines.put("estimateLow", mean - 2 * estimate.std());
      lines.put("estimateHigh", mean + 2 * estimate.std());
    }
    String name = states.variables().get(v);
    return new WatchedValue(
        name,
        name,
        shortNames(names),
        value,
        reading == null ? Double.NaN : reading.time() / 1e9,
        lines);
  }

  private static List<String> shortNames(List<String> names) {
    return names.size() > MAX_NAMES
        ? List.of()
        : names.stream().map(name -> PageData.clip(name, 30)).toList();
  }

  /** E[x] under the ideal at the present step, or for named states the most wanted one. */
  private double[] idealMean(RunMoment moment) {
    TargetTrajectory.StepTarget target =
        states.size() > MAX_STATES ? null : targets.at(Math.max(1, moment.planStep()));
    if (target == null) return Vectors.unknown(states.dimension());
    double[] probabilities = target.probabilities();
    if (states instanceof NamedSpace) {
      return states.point(
          IntStream.range(0, probabilities.length)
              .reduce(0, (a, b) -> probabilities[b] > probabilities[a] ? b : a));
    }
    return IntStream.range(0, states.dimension())
        .mapToDouble(v -> targets.concerns(v) ? target.mean()[v] : Double.NaN)
        .toArray();
  }
}
