package dev.formiga.control.model.plants.equations;

import dev.formiga.control.expr.ColumnExpression;
import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.density.NormalColumns;
import dev.formiga.control.step.StepEquations.WeightedValues;
import dev.formiga.runtime.space.Axis;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A variable that is drawn afresh at each step, once for all of a plant's equations. The weights of
 * its values may depend on the state, the action and t.
 */
public abstract class RandomVariable {
  /** Its name and values. */
  final Axis axis;

  /** Where its weights were stated. */
  final Location location;

  private RandomVariable(Axis axis, Location location) {
    this.axis = axis;
    this.location = location;
  }

  /** A variable with an expression for the weight of each value. */
  public static RandomVariable of(Axis axis, List<Formula> weights, Location at) {
    Checks.count(at, weights.size(), axis.size());
    return new FromFormulas(axis, List.copyOf(weights), at);
  }

  /** A variable whose values are equally likely. */
  public static RandomVariable uniform(Axis axis, Location at) {
    return of(axis, Collections.nCopies(axis.size(), Formula.parse("1", at)), at);
  }

  /** A variable whose weights are computed by the user's code. */
  static RandomVariable of(Axis axis, List<String> inputs, WeightFunction function) {
    return new FromCode(axis, List.copyOf(inputs), function);
  }

  /** Its values and weights, unless those are Java code. */
  Optional<WeightedValues> expressions() {
    return Optional.empty();
  }

  /** The names that its weights use. */
  abstract Set<String> names(Scope scope);

  /**
   * Computes the weights of a block's present items, as [value][item], whenever it is called. The
   * arrays are reused, and must not be changed. The supplier serves one thread.
   */
  abstract Supplier<double[][]> weights(SlotBlock block, Scope scope);

  private static final class FromFormulas extends RandomVariable {
    private final List<Formula> formulas;

    FromFormulas(Axis axis, List<Formula> formulas, Location location) {
      super(axis, location);
      this.formulas = formulas;
    }

    @Override
    Optional<WeightedValues> expressions() {
      return Optional.of(new WeightedValues(axis, formulas, location));
    }

    @Override
    Set<String> names(Scope scope) {
      Set<String> names = new HashSet<>();
      for (Formula formula : formulas) names.addAll(formula.names(scope));
      return names;
    }

    @Override
    Supplier<double[][]> weights(SlotBlock block, Scope scope) {
      List<ColumnExpression> bound =
          formulas.stream()
              .map(
                  weight ->
                      new ColumnExpression(weight.bind(block.slots, scope), block.columns.length))
              .toList();
      double[][] weights = new double[bound.size()][];
      return () -> {
        Arrays.setAll(
            weights, k -> bound.get(k).evaluate(block.columns, block.common, block.count));
        return weights;
      };
    }
  }

  private static final class FromCode extends RandomVariable {
    private final List<String> inputs;
    private final WeightFunction function;

    FromCode(Axis axis, List<String> inputs, WeightFunction function) {
      super(axis, Location.inCode("plant.random." + axis.name() + ".weights"));
      this.inputs = inputs;
      this.function = function;
    }

    @Override
    Set<String> names(Scope scope) {
      return Set.copyOf(inputs);
    }

    @Override
    Supplier<double[][]> weights(SlotBlock block, Scope scope) {
      double[][] weights = new double[axis.size()][];
      NormalColumns caller =
          new NormalColumns(
              location,
              (columns, count, unusedMean, unusedStd) -> function.fill(columns, count, weights),
              inputs,
              block.slots,
              scope.constants());
      return () -> {
        Arrays.setAll(weights, k -> new double[block.count]);
        caller.evaluate(block.columns, block.columns.length, block.common, block.count);
        return weights;
      };
    }
  }
}
