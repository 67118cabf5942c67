package dev.formiga.fleet.dashboard;

import dev.formiga.control.feedback.Concern;
import dev.formiga.control.feedback.Feedback;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.objective.Term;
import dev.formiga.control.model.objective.TermOutput;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.model.population.PlannedSeries;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.fleet.payload.Belief;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Controller;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The outputs' part of a bulletin: what their meters read, beside the plan and its limits. */
final class OutputValues {
  /** A meter may take this many nanoseconds, or a period if that is less, to show a new step. */
  private static final long METER_LAG = 5_000_000_000L;

  private final PlannedSeries planned;
  private final double agents;
  private final Map<String, ShownOutput> outputs = new LinkedHashMap<>();
  private final List<ConditionCheck> conditions;

  /** The output that a reading under the key {@code output} is about, if a term has one. */
  private @Nullable ShownOutput primary;

  private final boolean hasFeedback;

  /**
   * One chart, in the units of the first term that is about its output.
   *
   * @param key the name under which a meter publishes the fleet's total, if it has one
   */
  private record ShownOutput(
      String name, Optional<String> key, boolean isTotal, List<OutputTerm> terms) {}

  /** A term about an output. The first step is 0 if the output names the action, and else 1. */
  private record OutputTerm(String label, boolean isTotal, boolean hasRisk, int firstStep) {}

  OutputValues(Scenario model, Controller controller) {
    planned = StoredModel.planned(controller);
    agents = controller.swarm().agents();
    conditions = ConditionCheck.onTotals(model, controller);
    hasFeedback = !controller.swarm().shared() && Feedback.applies(model, controller);
    model.objective().ifPresent(objective -> addTerms(model, objective));
    for (NamedOutput output : model.outputs()) {
      String name = output.name();
      outputs.putIfAbsent(name, new ShownOutput(name, Optional.of(name), true, List.of()));
    }
  }

  /** The steered term comes first, so that its chart is in the units of a live reference. */
  private void addTerms(Scenario model, Objective objective) {
    List<Integer> order = new ArrayList<>();
    objective.steered().ifPresent(order::add);
    for (int k = 0; k < objective.terms().size(); k++) {
      if (!order.contains(k) && objective.terms().get(k).output().isPresent()) order.add(k);
    }
    Map<TermOutput, String> unnamed = new LinkedHashMap<>();
    for (int k : order) {
      Term term = objective.terms().get(k);
      TermOutput output = term.output().orElseThrow();
      Optional<String> key = output.among(model.outputs()).map(NamedOutput::name);
      unnamed.put(output, primary == null ? Reading.OUTPUT : "output of " + objective.label(k));
      String name =
          key.orElseGet(
              () ->
                  unnamed.entrySet().stream()
                      .filter(other -> other.getKey().isSameAs(output))
                      .findFirst()
                      .orElseThrow()
                      .getValue());
      ShownOutput shown =
          outputs.computeIfAbsent(
              name, any -> new ShownOutput(name, key, output.isTotal(), new ArrayList<>()));
      shown.terms.add(
          new OutputTerm(
              objective.label(k),
              output.isTotal(),
              term.risk().isPresent(),
              output.firstStep(model.population())));
      if (primary == null) primary = shown;
    }
  }

  void describe(RunMoment moment, List<WatchedValue> values, List<Alert> alerts) {
    Map<String, Double> totals = new HashMap<>();
    for (ShownOutput output : outputs.values()) {
      SensorValue reading = newest(output, moment.snapshot().heard().readings());
      Map<String, Double> lines = moment.hasPlan() ? lines(output, moment) : new HashMap<>();
      for (ConditionCheck condition : conditions)
        condition.addBounds(output.name, moment.scenarioStep(), fromTotal(output), lines);
      if (reading.isFresh(moment)) {
        totals.put(output.name, reading.value() / fromTotal(output));
        if (moment.hasPlan())
          output.terms.forEach(term -> checkLimit(output, term, reading, moment, alerts));
      }
      if (!reading.exists() && lines.values().stream().noneMatch(Double::isFinite)) continue;
      String unit = output.isTotal ? "total of the fleet" : "mean over the agents";
      values.add(
          new WatchedValue(
              output.name, unit, List.of(), reading.value(), reading.time() / 1e9, lines));
    }
    for (ConditionCheck condition : conditions)
      condition
          .check(totals, moment.scenarioStep(), "meter", (name, total) -> Phrases.number(total))
          .ifPresent(alerts::add);
    if (!hasFeedback || primary == null) return;
    alerts.addAll(SensorAlerts.ofMeter(moment, primary.key.orElse(Reading.OUTPUT)));
    Concern concern = Belief.concernOf(moment.snapshot().status().belief());
    if (concern != null && moment.isActing())
      alerts.add(
          Alert.warn(
              title(concern),
              Phrases.sentence(concern.what()) + " " + Phrases.sentence(concern.advice())));
  }

  private static String title(Concern concern) {
    return concern == Concern.FALLS_SHORT ? "Short of the reference" : "A limit is at risk";
  }

  @SuppressWarnings("ReferenceEquality") // There is one object for each output.
  private SensorValue newest(ShownOutput output, List<Reading> readings) {
    SensorValue newest = new SensorValue(output.name, -1, List.of(), Double.NaN, 0);
    for (Reading reading : readings) {
      double value =
          fromTotal(output)
              * output
                  .key
                  .filter(key -> output != primary || !key.equals(Reading.OUTPUT))
                  .map(reading::number)
                  .orElse(Double.NaN);
      if (Double.isNaN(value) && output == primary) value = reading.number(Reading.OUTPUT);
      if (!Double.isNaN(value))
        newest = new SensorValue(output.name, -1, List.of(), value, reading.time());
    }
    return newest;
  }

  @SuppressWarnings("ReferenceEquality") // There is one object for each output.
  private Map<String, Double> lines(ShownOutput output, RunMoment moment) {
    long move = moment.step() - (output.terms.isEmpty() ? 0 : output.terms.get(0).firstStep);
    Map<String, Double> lines = new HashMap<>();
    output.key.ifPresent(key -> lines.put("planned", fromTotal(output) * at(key, move, moment)));
    for (OutputTerm term : output.terms) {
      double reference = level(output, term, "reference", move, moment);
      double min = level(output, term, "min", move, moment);
      double max = level(output, term, "max", move, moment);
      if (Double.isFinite(reference)) lines.putIfAbsent("reference", reference);
      if (Double.isFinite(min)) lines.merge("min", min, Math::max);
      if (Double.isFinite(max)) lines.merge("max", max, Math::min);
    }
    if (hasFeedback && output == primary) {
      // A controller of format 1 has no planned series, but its feedback knows the reference.
      moment.estimates().forEach(estimate -> lines.putIfAbsent("reference", estimate.target()));
      double live = moment.snapshot().heard().reference();
      if (!Double.isNaN(live)) lines.computeIfPresent("reference", (line, designed) -> live);
    }
    return lines;
  }

  /**
   * A reading that may still show the step before passes a limit only if it passes that step's too.
   * An output of the state alone is on its way from one step's level to the next for a whole
   * period.
   */
  private void checkLimit(
      ShownOutput output,
      OutputTerm term,
      SensorValue reading,
      RunMoment moment,
      List<Alert> alerts) {
    long period = moment.snapshot().status().period();
    long sinceFrame = reading.time() - moment.snapshot().lastFrameTime();
    long lag = term.firstStep == 0 ? Math.min(period, METER_LAG) : period;
    long move = moment.step() + Math.min(0, Math.floorDiv(sinceFrame, period));
    long before = moment.step() + Math.min(0, Math.floorDiv(sinceFrame - lag, period));
    for (String side : List.of("min", "max")) {
      double sign = side.equals("max") ? 1 : -1;
      double limit = level(output, term, side, move, moment);
      double excess = sign * (reading.value() - limit);
      if (!(excess > 0 && sign * (reading.value() - level(output, term, side, before, moment)) > 0))
        continue;
      alerts.add(
          new Alert(
              term.hasRisk ? Alert.Severity.BAD : Alert.Severity.WARN,
              (sign > 0 ? "Above its limit: " : "Below its limit: ") + output.name,
              "The meter reads %s%s, and the %s of %s is %s."
                  .formatted(
                      Phrases.number(reading.value()),
                      output.isTotal ? "" : " for each agent",
                      side,
                      Phrases.clip(term.label),
                      Phrases.number(limit))));
    }
  }

  /** One of a term's levels on a move of the run, in the chart's units. */
  private double level(
      ShownOutput output, OutputTerm term, String series, long move, RunMoment moment) {
    double value = at(PlannedSeries.key(term.label, series), move, moment);
    return term.isTotal == output.isTotal ? value : term.isTotal ? value / agents : value * agents;
  }

  private double at(String key, long move, RunMoment moment) {
    int step = moment.schedule().lawStep(move);
    return planned
        .find(key)
        .filter(series -> step >= 0 && step < series.length)
        .map(series -> series[step])
        .orElse(Double.NaN);
  }

  /** What a total is multiplied by to give a chart's units. */
  private double fromTotal(ShownOutput output) {
    return output.isTotal ? 1 : 1 / agents;
  }
}
