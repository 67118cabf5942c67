package dev.formiga.control.fit;

import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.UnknownConstant;
import dev.formiga.control.filter.Filters;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.step.StepEquations;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.Axis;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a scenario that a fit reads. It refuses those that a Gaussian filter cannot follow.
 */
final class FitEquations {
  private static final int MAX_UNKNOWNS = 100;
  private static final int MAX_STATE_VARIABLES = 100;

  final Scenario scenario;
  final List<UnknownConstant> unknowns;
  final StepEquations step;
  final List<Axis> axes = new ArrayList<>();

  /** Each state variable at step 0. */
  final List<NormalFormula> start = new ArrayList<>();

  final List<String> sensorNames;
  final List<NormalFormula> sensors = new ArrayList<>();

  /** For each sensor, the circle on which its readings lie, or null. */
  final @Nullable Axis[] sensorCircles;

  FitEquations(Scenario scenario) {
    this.scenario = scenario;
    Location plant = scenario.location().near("plant");
    step = stepOf(scenario);
    unknowns = step.scope().unknowns();
    if (unknowns.isEmpty())
      throw plant
          .near("constants")
          .error(
              "the plant has no unknown constant to fit",
              "Write each under plant.constants, as in gain: {guess: 1, min: 0.1, max: 10}");
    Limits.require(plant.place(), unknowns.size(), MAX_UNKNOWNS, "unknown constants", "Fit fewer");
    int n = step.states().dimension();
    Limits.require(plant.place(), n, MAX_STATE_VARIABLES, "state variables in a fit", "Use fewer");
    for (int v = 0; v < n; v++) {
      Axis axis = Objects.requireNonNull(step.states().axis(v));
      if (!axis.isRange() && !remembersAction(v, axis))
        throw plant
            .near("state")
            .near(axis.name())
            .error(
                "a fit follows continuous variables, and " + axis.name() + " has listed values",
                "Such a variable may only copy an action that has the same values. If the log has a column for it, make it a signal in a scenario for the fit");
      axes.add(axis);
      start.add(startOf(v));
    }
    Sensors stated = Filters.sensors(scenario);
    sensorNames = stated.names();
    sensorCircles = new Axis[sensorNames.size()];
    for (Sensors.Channel channel : stated.channels()) {
      int measured = stated.measured(sensors.size());
      sensorCircles[sensors.size()] = measured < 0 ? null : step.states().circle(measured);
      sensors.add(formulaOf(channel));
    }
  }

  /** The names of the unknown constants. */
  List<String> names() {
    return unknowns.stream().map(UnknownConstant::name).toList();
  }

  private static StepEquations stepOf(Scenario scenario) {
    if (scenario.isMixed())
      throw scenario.unsupported("swarm", "fitting a mixed fleet", "Fit each class's own scenario");
    Location plant = scenario.location().near("plant");
    return scenario
        .plant()
        .stepEquations()
        .orElseThrow(
            () ->
                plant.error(
                    "a fit needs a plant of equations that are written as expressions",
                    "Write it so. A markov plant takes transitions: {log: FILE}"));
  }

  /** Whether a variable copies an action with no noise, so that the log gives it after step 0. */
  private boolean remembersAction(int variable, Axis axis) {
    NormalFormula next = step.next().get(variable);
    int action = step.actions().variables().indexOf(next.mean().text().strip());
    Axis copied = action < 0 ? null : step.actions().axis(action);
    return copied != null
        && !step.rates().get(variable)
        && next.std().expression().equals(new Expression.Constant(0))
        && copied.size() == axis.size()
        && IntStream.range(0, axis.size()).allMatch(i -> copied.value(i) == axis.value(i));
  }

  /**
   * A variable that {@code initial} leaves out has the mean and the std of a uniform. So has every
   * variable if it is {@code nominal}, which depends on the unknown constants.
   */
  private NormalFormula startOf(int variable) {
    Location at = scenario.location().near("initial");
    Distribution initial = ((Ideals.Finite) scenario.ideals()).initial();
    Axis axis = axes.get(variable);
    NormalFormula normal = initial == null ? null : initial.plainNormals().get(axis.name());
    if (normal != null) return normal;
    if (initial != null && initial.concerns(variable))
      throw at.error(
          "a fit starts each log from a normal distribution, and initial is not one",
          "Write it as {normal: {" + axis.name() + ": {mean, std}}}, or leave it out");
    return NormalFormula.parse(
        Double.toString((axis.min() + axis.max()) / 2),
        Double.toString((axis.max() - axis.min()) / Math.sqrt(12)),
        at);
  }

  private NormalFormula formulaOf(Sensors.Channel channel) {
    NormalFormula formula =
        channel instanceof Sensors.Scalar scalar && scalar.isNormal() ? scalar.formula() : null;
    if (formula != null) return formula;
    String name = channel.names().get(0);
    throw scenario
        .location()
        .near("sensor")
        .near(name)
        .error(
            "a fit needs sensors with normal errors, and " + Names.quote(name) + " is not one",
            "Write it as {mean, std} with expressions, and empty the cells of any wild readings");
  }
}
