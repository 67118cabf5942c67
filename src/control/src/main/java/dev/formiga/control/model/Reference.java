package dev.formiga.control.model;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.expr.Expression;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;

/**
 * The values that an output should follow, or stay within, at the T steps at which it exists. Those
 * steps start at 0 if the output names the action, and otherwise at 1.
 */
public final class Reference {
  private static final String BASELINE = "baseline";

  private final Location location;
  private final Optional<Formula> formula;
  private final Scope scope;

  /** If there is no formula: the values by step, given the first step. */
  private final PerStep<IntToDoubleFunction> table;

  /** The number of values, if they are a list, or else −1. */
  private final int length;

  private Reference(
      Location location,
      Optional<Formula> formula,
      Scope scope,
      IntFunction<IntToDoubleFunction> table,
      int length) {
    this.location = location;
    this.formula = formula;
    this.scope = scope;
    this.table = new PerStep<>(true, table);
    this.length = length;
  }

  /** The reference that has a value for each of the T steps. */
  public static Reference of(double[] values, Location at) {
    double[] copy = values.clone();
    return new Reference(
        at, Optional.empty(), Scope.EMPTY, first -> step -> copy[step - first], copy.length);
  }

  /** The reference that an expression of t, {@code baseline} and a scope's names gives. */
  public static Reference of(Formula formula, Scope scope) {
    return new Reference(formula.location(), Optional.of(formula), scope, first -> step -> 0, -1);
  }

  /** The reference that a table gives by step, once the output's first step is known. */
  public static Reference ofTable(IntFunction<IntToDoubleFunction> table, Location at) {
    return new Reference(at, Optional.empty(), Scope.EMPTY, table, -1);
  }

  /** This reference for a plant that differs in the values of its constants. */
  Reference withConstantsOf(Plant plant) {
    return formula.map(given -> of(given, plant.scope())).orElse(this);
  }

  /** Where it stands in the scenario. */
  public Location location() {
    return location;
  }

  /** Whether it is an expression that depends on t. */
  public boolean changesWithTime() {
    return formula.filter(given -> given.uses("t", scope)).isPresent();
  }

  /** Whether it names the output's baseline. A constant or a signal of that name comes first. */
  public boolean namesBaseline() {
    return !scope.defines(BASELINE) && formula.filter(f -> f.uses(BASELINE, scope)).isPresent();
  }

  /** Refuses it unless it has {@link #values}, as far as that is known without the baseline. */
  public void require(int firstStep, int firstMove, int moves) {
    var unused = values(firstStep, namesBaseline() ? moves : firstMove, moves, () -> new double[0]);
  }

  /**
   * Its finite value for each move, with NaN before the first that counts.
   *
   * @param firstStep the step to which move 0 belongs
   * @param baseline gives the output's baseline for each move, if that is needed
   */
  public double[] values(int firstStep, int firstMove, int moves, Supplier<double[]> baseline) {
    if (length >= 0) Checks.count(location, length, moves);
    IntToDoubleFunction byStep =
        formula.isEmpty() ? table.at(firstStep) : bind(formula.get(), firstStep, baseline);
    double[] values = Vectors.filled(moves, Double.NaN);
    for (int move = firstMove; move < moves; move++) {
      values[move] = byStep.applyAsDouble(move + firstStep);
      if (Double.isFinite(values[move])) continue;
      throw location.error(
          location.path() + " is " + Numbers.show(values[move]) + " at t=" + (move + firstStep),
          "Make it finite from t=" + (firstMove + firstStep) + " to " + (moves - 1 + firstStep));
    }
    return values;
  }

  private IntToDoubleFunction bind(Formula given, int firstStep, Supplier<double[]> baseline) {
    if (!namesBaseline()) {
      Expression bound = given.bind(List.of("t"), scope);
      return step -> bound.evaluate(new double[] {step});
    }
    Expression bound = given.bind(List.of("t", BASELINE), scope);
    return step -> bound.evaluate(new double[] {step, baseline.get()[step - firstStep]});
  }
}
