package dev.formiga.simulator.metrics;

import dev.formiga.control.model.Simulation;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.expr.Expression;
import java.util.ArrayList;
import java.util.List;

/**
 * The totals that a fleet has, and the conditions on them. It knows the outputs by name only, and
 * nothing of the plants that give them. Threads may share it.
 */
final class FleetOutputs {
  final List<Total> totals;
  final List<Condition> conditions = new ArrayList<>();

  /**
   * A total of the fleet.
   *
   * @param ofActions whether it exists at steps 0 to T − 1, and not at 1 to T
   */
  record Total(String name, boolean ofActions) {}

  /**
   * A condition that must never hold. It is checked at each step at which a total that it names
   * exists.
   *
   * @param expression bound to the totals, then t
   */
  record Condition(Expression expression, boolean atFirstStep, boolean atLastStep) {}

  FleetOutputs(Scenario scenario) {
    totals =
        scenario.outputs().stream()
            .map(output -> new Total(output.name(), output.namesAction()))
            .toList();
    List<String> names = scenario.outputs().stream().map(NamedOutput::name).toList();
    for (Simulation.FleetNever rule : scenario.simulation().fleetConditions()) {
      Expression bound = rule.bind(names, scenario.plant());
      List<Total> named =
          totals.stream().filter(total -> bound.names().contains(total.name)).toList();
      conditions.add(
          new Condition(
              bound,
              named.stream().anyMatch(Total::ofActions),
              named.stream().anyMatch(total -> !total.ofActions)));
    }
  }

  /** The three figures of each total. */
  List<MeanOverRuns> metrics() {
    List<MeanOverRuns> metrics = new ArrayList<>();
    for (int k = 0; k < totals.size(); k++) {
      int index = k;
      String name = totals.get(k).name;
      String total = "the fleet's total " + name;
      metrics.add(
          new MeanOverRuns(
              name + "_mean", total + ", averaged over the steps", run -> run.outputs.mean(index)));
      metrics.add(
          new MeanOverRuns(
              name + "_peak", total + " at a run's highest step", run -> run.outputs.peak(index)));
      metrics.add(
          new MeanOverRuns(
              name + "_last", total + " at its last step", run -> run.outputs.last(index)));
    }
    return metrics;
  }
}
