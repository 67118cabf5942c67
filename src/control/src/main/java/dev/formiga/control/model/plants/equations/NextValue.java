package dev.formiga.control.model.plants.equations;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.Scope;
import java.util.List;
import java.util.Optional;

/** The normal distribution of one state variable's next value, given by expressions or by code. */
public abstract class NextValue {
  NextValue() {}

  /** The next value that two expressions give. */
  public static NextValue of(NormalFormula formula, Scope scope) {
    return new FormulaValue(formula, scope);
  }

  /** This value where its names have other meanings. */
  NextValue withScope(Scope other) {
    return this;
  }

  /** The mean and the standard deviation at one point. */
  record MeanAndStd(double mean, double std) {}

  /** Computes means and stds for the design model. An instance serves one thread. */
  interface Evaluator {
    /** Evaluates points that are laid out as [item][slot]. */
    void evaluate(double[][] points, int count, double[] means, double[] stds);

    default MeanAndStd at(double[] point) {
      double[] mean = new double[1];
      double[] std = new double[1];
      evaluate(new double[][] {point}, 1, mean, std);
      return new MeanAndStd(mean[0], std[0]);
    }
  }

  /** Draws next values for the true plant. An instance serves one thread. */
  interface BlockSampler {
    /** Writes n draws to {@code out}, which may be {@code scratch} or one of the columns. */
    void draw(
        double[][] columns, double[] common, int n, Noise noise, double[] scratch, double[] out);
  }

  abstract Evaluator evaluator(List<String> slots, Scope scope);

  /** A sampler for blocks in which the first {@code columnSlots} slots differ from item to item. */
  abstract BlockSampler sampler(List<String> slots, Scope scope, int columnSlots);

  /** Refuses a mean and a std, computed at a point, that no normal distribution can have. */
  abstract void check(double mean, double std, List<String> slots, double[] point);

  /** Where the mean was stated. */
  abstract String place();

  abstract boolean meanUses(String name);

  abstract boolean stdUses(String name);

  final boolean uses(String name) {
    return meanUses(name) || stdUses(name);
  }

  /** Whether the std is known to be 0 everywhere. */
  abstract boolean isCertain(EquationsPlant plant);

  /** Whether the mean is known to equal a state variable everywhere. */
  abstract boolean meanEquals(EquationsPlant plant, int variable);

  /** The expressions, if it has any. */
  Optional<NormalFormula> formula() {
    return Optional.empty();
  }
}
