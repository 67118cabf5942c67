package dev.formiga.control.model.plants.equations;

import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.internal.numerics.ColumnExpression;
import dev.formiga.runtime.expr.Expression;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A next value whose mean and std are expressions. */
final class FormulaValue extends NextValue {
  private final NormalFormula formula;

  FormulaValue(NormalFormula formula) {
    this.formula = formula;
  }

  @Override
  Evaluator evaluator(List<String> slots, Map<String, Double> constants) {
    Expression mean = formula.mean().bind(slots, constants);
    Expression std = formula.std().bind(slots, constants);
    return (points, count, means, stds) -> {
      for (int i = 0; i < count; i++) {
        means[i] = mean.evaluate(points[i]);
        stds[i] = std.evaluate(points[i]);
      }
    };
  }

  @Override
  BlockSampler sampler(List<String> slots, Map<String, Double> constants, int columnSlots) {
    ColumnExpression mean =
        new ColumnExpression(formula.mean().bind(slots, constants), columnSlots);
    ColumnExpression std = new ColumnExpression(formula.std().bind(slots, constants), columnSlots);
    return (columns, common, n, noise, scratch, out) -> {
      double[] means = mean.evaluate(columns, common, n);
      double scale = std.isCommon() ? std.common(common) : 1;
      double[] stds = std.isCommon() ? null : std.evaluate(columns, common, n);
      EquationsDynamics.addNoise(means, scale, stds, n, noise, scratch, out);
    };
  }

  @Override
  void check(double mean, double std, List<String> slots, double[] point) {
    formula.check(mean, std, slots, point);
  }

  @Override
  String place() {
    return formula.mean().location().place();
  }

  @Override
  boolean meanUses(String name) {
    return formula.mean().uses(name);
  }

  @Override
  boolean stdUses(String name) {
    return formula.std().uses(name);
  }

  @Override
  boolean isCertain(EquationsPlant plant) {
    return formula.std().bind(plant.slots(), plant.constants()) instanceof Expression.Constant std
        && std.value() == 0;
  }

  @Override
  boolean meanEquals(EquationsPlant plant, int variable) {
    return formula.mean().expression() instanceof Expression.Variable same
        && same.name().equals(plant.states().variables().get(variable));
  }

  @Override
  Optional<NormalFormula> formula() {
    return Optional.of(formula);
  }
}
