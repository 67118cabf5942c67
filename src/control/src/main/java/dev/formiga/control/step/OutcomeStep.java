package dev.formiga.control.step;

import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.PointProgram;
import dev.formiga.runtime.expr.Expression;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The mean of a plant's next state for given values of its random variables, and the exact
 * derivatives of that mean.
 *
 * <p>Rates are integrated by the classical Runge-Kutta method in equal substeps. The derivatives
 * are carried through the same substeps, and so are exactly those of the result. An instance serves
 * one thread and allocates nothing in a step.
 */
final class OutcomeStep {
  /** Where each stage lies within a substep, and its weight in the result. */
  private static final double[] NODES = {0, 0.5, 0.5, 1};

  private static final double[] WEIGHTS = {1 / 6.0, 1 / 3.0, 1 / 3.0, 1 / 6.0};

  /** The value of each random variable, which the caller sets. */
  final double[] drawn;

  private final StepEquations equations;
  private final int slots;
  private final int width;
  private final int[] rateVariables;
  private final int[] meanVariables;
  private final int[] periodicVariables;
  private final ChainTerms terms;

  // Each variable's mean or rate, without and with its derivatives, and its std.
  private final PointProgram values;
  private final SparseJacobian slopes;
  private final PointProgram stds;

  // The variables with rates, at a substep's start and end.
  private final double[] start;
  private final double[] end;
  private final Sensitivities sensitivities;

  /** The rates at a stage. */
  private final double[] rates;

  /** Compiles the equations over a point's slots, of which the first {@code width} have slopes. */
  OutcomeStep(StepEquations equations, List<String> point, int width) {
    this.equations = equations;
    this.width = width;
    slots = point.size();
    List<String> names = new ArrayList<>(point);
    names.addAll(equations.randomNames());
    drawn = new double[equations.random().size()];
    int n = equations.next().size();
    rateVariables = IntStream.range(0, n).filter(equations.rates()::get).toArray();
    meanVariables = IntStream.range(0, n).filter(v -> !equations.rates().get(v)).toArray();
    periodicVariables =
        IntStream.range(0, n).filter(v -> equations.states().circle(v) != null).toArray();
    List<Expression> means = new ArrayList<>();
    List<Expression> spreads = new ArrayList<>();
    for (NormalFormula formula : equations.next()) {
      means.add(formula.mean().bind(names, equations.scope()));
      spreads.add(formula.std().bind(names, equations.scope()));
    }
    values = new PointProgram(means, names.size());
    slopes = new SparseJacobian(means, names, width);
    stds = new PointProgram(spreads, names.size());
    terms = new ChainTerms(slopes, rateVariables, width);
    start = new double[rateVariables.length];
    end = start.clone();
    rates = start.clone();
    sensitivities = new Sensitivities(slopes, terms, rateVariables, width);
  }

  private OutcomeStep(OutcomeStep other) {
    equations = other.equations;
    slots = other.slots;
    width = other.width;
    rateVariables = other.rateVariables;
    meanVariables = other.meanVariables;
    periodicVariables = other.periodicVariables;
    drawn = other.drawn.clone();
    terms = other.terms;
    values = other.values.copy();
    slopes = other.slopes.copy();
    stds = other.stds.copy();
    start = new double[rateVariables.length];
    end = start.clone();
    rates = start.clone();
    sensitivities = new Sensitivities(slopes, terms, rateVariables, width);
  }

  /** The same step for another thread. It shares the compiled code. */
  OutcomeStep copy() {
    return new OutcomeStep(this);
  }

  /** Writes the mean of the next state, with each periodic variable within its range. */
  void mean(double[] point, int substeps, double[] next) {
    load(point, values);
    if (meanVariables.length > 0) evaluate(values);
    for (int v : meanVariables) next[v] = values.result(v);
    integrate(values, substeps, false, next);
  }

  /**
   * Writes the mean of the next state, and its derivatives.
   *
   * @param jacobian receives a row of {@link #width} entries for each state variable
   */
  void linearize(double[] point, int substeps, double[] next, double[] jacobian) {
    PointProgram program = slopes.program();
    load(point, program);
    if (meanVariables.length > 0) evaluate(program);
    for (int v : meanVariables) {
      next[v] = program.result(v);
      Arrays.fill(jacobian, v * width, (v + 1) * width, 0);
      slopes.writeRow(v, jacobian, v * width);
    }
    sensitivities.reset();
    integrate(program, substeps, true, next);
    sensitivities.writeRows(jacobian);
  }

  /** Whether every mean and rate is finite at a point. */
  boolean isDefined(double[] point) {
    load(point, values);
    evaluate(values);
    for (int v = 0; v < equations.next().size(); v++) {
      if (!Double.isFinite(values.result(v))) return false;
    }
    return true;
  }

  /** Writes the std of each variable's noise. */
  void stds(double[] point, double[] out) {
    load(point, stds);
    evaluate(stds);
    for (int v = 0; v < equations.next().size(); v++) out[v] = stds.result(v);
  }

  private void load(double[] point, PointProgram program) {
    System.arraycopy(point, 0, program.slots(), 0, slots);
    System.arraycopy(drawn, 0, program.slots(), slots, drawn.length);
  }

  /** Expressions see a periodic variable within its range. */
  private void evaluate(PointProgram program) {
    wrap(program.slots());
    program.evaluate();
  }

  private void wrap(double[] state) {
    for (int v : periodicVariables) state[v] = equations.states().wrap(v, state[v]);
  }

  private void integrate(PointProgram program, int substeps, boolean withSlopes, double[] next) {
    double[] at = program.slots();
    for (int k = 0; k < end.length; k++) end[k] = at[rateVariables[k]];
    for (int s = 0; s < substeps && end.length > 0; s++)
      substep(program, equations.period() / substeps, withSlopes);
    for (int k = 0; k < end.length; k++) next[rateVariables[k]] = end[k];
    wrap(next);
  }

  private void substep(PointProgram program, double length, boolean withSlopes) {
    double[] at = program.slots();
    for (int k = 0; k < end.length; k++) at[rateVariables[k]] = start[k] = end[k];
    if (withSlopes) sensitivities.beginSubstep();
    for (int stage = 0; stage < NODES.length; stage++) {
      evaluate(program);
      double weight = length * WEIGHTS[stage];
      double reach = length * NODES[(stage + 1) % NODES.length];
      if (withSlopes) sensitivities.advance(weight, reach);
      advance(program, weight, reach);
    }
  }

  /** Adds a stage's rates to the end, and moves the program's slots to the next stage. */
  private void advance(PointProgram program, double weight, double reach) {
    // A rate may be a slot itself, so all are read before any slot is written.
    for (int k = 0; k < end.length; k++) rates[k] = program.result(rateVariables[k]);
    double[] at = program.slots();
    for (int k = 0; k < end.length; k++) {
      end[k] += weight * rates[k];
      at[rateVariables[k]] = start[k] + reach * rates[k];
    }
  }
}
