package dev.formiga.control.model.plants.equations;

import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.numerics.ColumnExpression;
import dev.formiga.runtime.expr.Expression;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A next value whose mean and std are expressions. */
final class FormulaValue extends NextValue {
  private final NormalFormula formula;
  private final Scope scope;
  private final Set<String> meanNames;
  private final Set<String> stdNames;

  FormulaValue(NormalFormula formula, Scope scope) {
    this.formula = formula;
    this.scope = scope;
    meanNames = formula.mean().names(scope);
    stdNames = formula.std().names(scope);
  }

  @Override
  NextValue withScope(Scope other) {
    return new FormulaValue(formula, other);
  }

  @Override
  Evaluator evaluator(List<String> slots, Scope scope) {
    Expression mean = formula.mean().bind(slots, scope);
    Expression std = formula.std().bind(slots, scope);
    return (points, count, means, stds) -> {
      for (int i = 0; i < count; i++) {
        means[i] = mean.evaluate(points[i]);
        stds[i] = std.evaluate(points[i]);
      }
    };
  }

  @Override
  BlockSampler sampler(List<String> slots, Scope scope, int columnSlots) {
    ColumnExpression mean = new ColumnExpression(formula.mean().bind(slots, scope), columnSlots);
    ColumnExpression std = new ColumnExpression(formula.std().bind(slots, scope), columnSlots);
    return (columns, common, n, noise, scratch, out) -> {
      double[] means = mean.evaluate(columns, common, n);
      double scale = std.isCommon() ? std.common(common) : 1;
      double[] stds = std.isCommon() ? null : std.evaluate(columns, common, n);
      EquationsDynamics.addNoise(means, scale, stds, n, noise, scratch, out);
    };
  }

  @Override
  void check(double mean, double std, List<String> slots, double[] point) {
    formula.check(mean, std, slots, point, scope);
  }

  @Override
  String place() {
    return formula.mean().location().place();
  }

  @Override
  boolean meanUses(String name) {
    return meanNames.contains(name);
  }

  @Override
  boolean stdUses(String name) {
    return stdNames.contains(name);
  }

  @Override
  boolean isCertain(EquationsPlant plant) {
    return formula.std().bind(plant.slots(), plant.scope()) instanceof Expression.Constant std
        && std.value() == 0;
  }

  @Override
  boolean meanEquals(EquationsPlant plant, int variable) {
    return formula.mean().bind(plant.slots(), plant.scope()) instanceof Expression.Variable same
        && same.name().equals(plant.states().variables().get(variable));
  }

  @Override
  Optional<NormalFormula> formula() {
    return Optional.of(formula);
  }
}
