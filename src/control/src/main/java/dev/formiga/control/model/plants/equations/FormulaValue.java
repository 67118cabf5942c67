package dev.formiga.control.model.plants.equations;

import dev.formiga.control.expr.ColumnExpression;
import dev.formiga.control.expr.ColumnProgram;
import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.expr.Expression;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A next value whose mean and std are expressions. */
final class FormulaValue extends NextValue {
  private final NormalFormula formula;
  private final Scope scope;
  private final Set<String> meanNames;
  private final Set<String> stdNames;

  /** Kernels ask for an evaluator very often, so each way of binding is compiled once. */
  private final Map<List<Object>, ColumnExpression> compiled = new ConcurrentHashMap<>();

  private final Map<List<Object>, ColumnProgram> programs = new ConcurrentHashMap<>();

  FormulaValue(NormalFormula formula, Scope scope, boolean rate) {
    super(rate);
    this.formula = formula;
    this.scope = scope;
    meanNames = formula.mean().names(scope);
    stdNames = formula.std().names(scope);
  }

  @Override
  NextValue withScope(Scope other) {
    return new FormulaValue(formula, other, isRate());
  }

  @Override
  Evaluator evaluator(List<String> slots, Scope scope, int columnSlots) {
    ColumnExpression mean = compile(false, slots, scope, columnSlots);
    ColumnExpression std = compile(true, slots, scope, columnSlots);
    return new Evaluator() {
      @Override
      public double[] mean(double[][] columns, double[] common, int count) {
        return mean.evaluate(columns, common, count);
      }

      @Override
      public double[] std(double[][] columns, double[] common, int count) {
        return std.evaluate(columns, common, count);
      }

      @Override
      public double commonStd(double[] common, int count) {
        return std.isCommon() ? std.common(common) : Double.NaN;
      }
    };
  }

  /** One program for the means of several equations. The first of them keeps it for later calls. */
  static ColumnProgram means(
      List<FormulaValue> equations, List<String> slots, Scope scope, int columnSlots) {
    return equations
        .get(0)
        .programs
        .computeIfAbsent(
            List.of(equations, List.copyOf(slots), scope, columnSlots),
            unused ->
                new ColumnProgram(
                    equations.stream().map(each -> each.formula.mean().bind(slots, scope)).toList(),
                    columnSlots))
        .copy();
  }

  private ColumnExpression compile(
      boolean ofStd, List<String> slots, Scope scope, int columnSlots) {
    Formula part = ofStd ? formula.std() : formula.mean();
    return compiled
        .computeIfAbsent(
            List.of(ofStd, List.copyOf(slots), scope, columnSlots),
            unused -> new ColumnExpression(part.bind(slots, scope), columnSlots))
        .copy();
  }

  @Override
  void refuse(double mean, double std, List<String> slots, double[] point) {
    formula.check(mean, std, slots, point, scope);
  }

  @Override
  Location location() {
    return formula.mean().location();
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
    return isZero(formula.std().bind(plant.slotsWithRandom(), plant.scope()));
  }

  @Override
  boolean meanEquals(EquationsPlant plant, int variable) {
    Expression mean = formula.mean().bind(plant.slotsWithRandom(), plant.scope());
    if (isRate()) return isZero(mean);
    return mean instanceof Expression.Variable same
        && same.name().equals(plant.states().variables().get(variable));
  }

  private static boolean isZero(Expression expression) {
    return expression instanceof Expression.Constant constant && constant.value() == 0;
  }

  @Override
  Optional<NormalFormula> formula() {
    return Optional.of(formula);
  }
}
