package dev.formiga.control.model.plants.equations;

import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.io.Location;
import java.util.List;
import java.util.Optional;

/**
 * The equation of one state variable, given by expressions or by code. It has a std, and either the
 * mean of the next value or a rate of change.
 */
public abstract class NextValue {
  private final boolean rate;

  NextValue(boolean rate) {
    this.rate = rate;
  }

  /** The next value that two expressions give. */
  public static NextValue of(NormalFormula formula, Scope scope) {
    return new FormulaValue(formula, scope, false);
  }

  /** The next value whose first expression is the variable's change for each second. */
  public static NextValue ofRate(NormalFormula formula, Scope scope) {
    return new FormulaValue(formula, scope, true);
  }

  /**
   * Whether it gives a rate to integrate. If so, "mean" stands for that rate in the other methods.
   */
  final boolean isRate() {
    return rate;
  }

  /** This equation in a scope that gives its names other meanings. */
  NextValue withScope(Scope other) {
    return this;
  }

  /**
   * Evaluates the equation for blocks of items. The first slots have a column each, and the others
   * have one value in {@code common}. A result may be read until the next block, and may be one of
   * the columns. An instance serves one thread.
   */
  interface Evaluator {
    double[] mean(double[][] columns, double[] common, int count);

    /** The stds of the block that {@link #mean} was last given. */
    double[] std(double[][] columns, double[] common, int count);

    /** The std that all items of that block are known to have, or else NaN. */
    double commonStd(double[] common, int count);
  }

  /** An evaluator for blocks in which the first {@code columnSlots} slots have columns. */
  abstract Evaluator evaluator(List<String> slots, Scope scope, int columnSlots);

  /** Throws the refusal of a mean and a std that no normal distribution can have, at a point. */
  abstract void refuse(double mean, double std, List<String> slots, double[] point);

  /** Where the mean was stated. */
  abstract Location location();

  abstract boolean meanUses(String name);

  abstract boolean stdUses(String name);

  final boolean uses(String name) {
    return meanUses(name) || stdUses(name);
  }

  /** Whether the std is known to be 0 everywhere. */
  abstract boolean isCertain(EquationsPlant plant);

  /** Whether the mean of the next value is known to equal a state variable everywhere. */
  abstract boolean meanEquals(EquationsPlant plant, int variable);

  /** The expressions, if it has any. */
  Optional<NormalFormula> formula() {
    return Optional.empty();
  }
}
