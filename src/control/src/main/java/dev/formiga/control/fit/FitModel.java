package dev.formiga.control.fit;

import dev.formiga.control.expr.Derivatives;
import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.numerics.Affine;
import dev.formiga.control.step.DifferentiableStep;
import dev.formiga.control.step.SparseJacobian;
import dev.formiga.control.step.StepEquations;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.Axis;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A scenario's step, noises, sensors and first state, compiled with their derivatives. All read one
 * point: the state, the action, the unknown constants, some signals, and t. Threads may share it,
 * and each takes copies of the compiled parts.
 */
final class FitModel {
  /**
   * How some functions depend on the state.
   *
   * @param variables those that they name
   * @param hasFixedSlopes whether they are linear, with slopes that only the constants decide
   */
  @SuppressWarnings("ArrayRecordComponent") // These are never compared.
  record Dependence(int[] variables, boolean hasFixedSlopes) {}

  /** One sensor. */
  record SensorProgram(SparseJacobian mean, SparseJacobian std, Dependence dependence) {}

  final FitEquations equations;
  final List<String> slots;

  /** The entries of a point up to the last unknown constant, by which there are derivatives. */
  final int width;

  final DifferentiableStep step;
  final Dependence stepDependence;

  /** The std of each state variable, over a point and then the random variables. */
  final SparseJacobian noises;

  /** The mean of each state variable at step 0, and then the std of each. */
  final SparseJacobian start;

  final List<SensorProgram> sensors = new ArrayList<>();

  private final Scope scope;

  /** Compiles the equations in a log's scope. The named signals are read from the point. */
  FitModel(FitEquations equations, Scope scope, List<String> signals) {
    this.equations = equations;
    this.scope = scope;
    StepEquations stated = equations.step;
    List<String> inputs = Stream.concat(equations.names().stream(), signals.stream()).toList();
    slots = stated.slots(inputs);
    width = slots.size() - 1 - signals.size();
    step = new DifferentiableStep(stated.withScope(scope), inputs, equations.unknowns.size());
    // Each variable's next value depends on its present one if it has a rate.
    stepDependence =
        new Dependence(
            IntStream.range(0, equations.axes.size()).toArray(),
            !step.isRandom()
                && hasFixedSlopes(bind(stated.next().stream().map(NormalFormula::mean))));
    List<String> withRandom = Stream.concat(slots.stream(), stated.randomNames().stream()).toList();
    noises =
        new SparseJacobian(
            stated.next().stream().map(next -> next.std().bind(withRandom, scope)).toList(),
            withRandom,
            width);
    start =
        compile(
            bind(
                Stream.concat(
                    equations.start.stream().map(NormalFormula::mean),
                    equations.start.stream().map(NormalFormula::std))));
    for (NormalFormula sensor : equations.sensors) {
      List<Expression> mean = bind(Stream.of(sensor.mean()));
      int[] named =
          IntStream.range(0, equations.axes.size())
              .filter(v -> mean.get(0).names().contains(slots.get(v)))
              .toArray();
      sensors.add(
          new SensorProgram(
              compile(mean),
              compile(bind(Stream.of(sensor.std()))),
              new Dependence(named, hasFixedSlopes(mean))));
    }
  }

  private List<Expression> bind(Stream<Formula> formulas) {
    return formulas.map(formula -> formula.bind(slots, scope)).toList();
  }

  private SparseJacobian compile(List<Expression> bound) {
    return new SparseJacobian(bound, slots, width);
  }

  private boolean hasFixedSlopes(List<Expression> bound) {
    if (equations.axes.stream().anyMatch(Axis::isPeriodic)) return false;
    int n = equations.axes.size();
    Affine affine = new Affine(n);
    Derivatives derivatives = new Derivatives();
    List<String> constants = equations.names();
    for (Expression each : bound) {
      if (!affine.isAffine(each)) return false;
      for (int v = 0; v < n; v++) {
        if (!constants.containsAll(derivatives.of(each, v).names())) return false;
      }
    }
    return true;
  }
}
