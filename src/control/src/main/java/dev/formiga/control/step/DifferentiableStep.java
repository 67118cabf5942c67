package dev.formiga.control.step;

import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.PointProgram;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The mean of a plant's next state, and its exact derivatives by the state, the action and some
 * constants. A <i>point</i> holds a value for each of {@link StepEquations#slots}.
 *
 * <p>Rates are integrated by the classical Runge-Kutta method in equal substeps. The caller chooses
 * their number, so that the result is a smooth function of the point. The derivatives are carried
 * through the same substeps, and so are exactly those of that result. An instance serves one thread
 * and allocates nothing in a step.
 */
public final class DifferentiableStep {
  /** The most substeps that {@link #substeps} gives. */
  private static final int MAX_SUBSTEPS = 1024;

  /** The error within which a plant's rates are integrated. */
  public static final double ACCURACY = 1e-6;

  /**
   * Across a jump in a rate, the error falls only as fast as the substeps' length. So from this
   * many substeps on, an error of {@link #JUMP_ACCURACY} will do.
   */
  private static final int MANY_SUBSTEPS = 64;

  private static final double JUMP_ACCURACY = 1e-3;

  /** How far a nearby point is, as a share of each range. */
  private static final double NEARBY = 0.01;

  /** Where each stage lies within a substep, and its weight in the result. */
  private static final double[] NODES = {0, 0.5, 0.5, 1};

  private static final double[] WEIGHTS = {1 / 6.0, 1 / 3.0, 1 / 3.0, 1 / 6.0};

  private final StepEquations equations;
  private final int slots;
  private final int width;
  private final int[] rateVariables;
  private final int[] meanVariables;
  private final int[] periodicVariables;
  private final ChainTerms terms;

  /** How far a nearby point is in each state and action variable. */
  private final double[] nearbyOffsets;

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

  /** A step that is differentiated by the state and the action. */
  public DifferentiableStep(StepEquations equations) {
    this(equations, List.of(), 0);
  }

  /**
   * A step whose points also hold some constants or signals, in place of the scope's values. A
   * constant that is defined by one of them keeps the scope's value.
   *
   * @param differentiated how many of those inputs, from the first on, have derivatives too
   */
  public DifferentiableStep(StepEquations equations, List<String> inputs, int differentiated) {
    this.equations = equations;
    List<String> names = equations.slots(inputs);
    slots = names.size();
    width = slots - 1 - (inputs.size() - differentiated);
    int n = equations.next().size();
    rateVariables = IntStream.range(0, n).filter(equations.rates()::get).toArray();
    meanVariables = IntStream.range(0, n).filter(v -> !equations.rates().get(v)).toArray();
    periodicVariables =
        IntStream.range(0, n).filter(v -> equations.states().circle(v) != null).toArray();
    nearbyOffsets = nearbyOffsets(equations);
    List<Expression> means = new ArrayList<>();
    List<Expression> spreads = new ArrayList<>();
    for (NormalFormula formula : equations.next()) {
      means.add(formula.mean().bind(names, equations.scope()));
      spreads.add(formula.std().bind(names, equations.scope()));
    }
    values = new PointProgram(means, slots);
    slopes = new SparseJacobian(means, names, width);
    stds = new PointProgram(spreads, slots);
    terms = new ChainTerms(slopes, rateVariables, width);
    start = new double[rateVariables.length];
    end = start.clone();
    rates = start.clone();
    sensitivities = new Sensitivities(slopes, terms, rateVariables, width);
  }

  private DifferentiableStep(DifferentiableStep other) {
    equations = other.equations;
    slots = other.slots;
    width = other.width;
    rateVariables = other.rateVariables;
    meanVariables = other.meanVariables;
    periodicVariables = other.periodicVariables;
    nearbyOffsets = other.nearbyOffsets;
    terms = other.terms;
    values = other.values.copy();
    slopes = other.slopes.copy();
    stds = other.stds.copy();
    start = new double[rateVariables.length];
    end = start.clone();
    rates = start.clone();
    sensitivities = new Sensitivities(slopes, terms, rateVariables, width);
  }

  private static double[] nearbyOffsets(StepEquations equations) {
    int n = equations.states().dimension();
    double[] offsets = new double[n + equations.actions().dimension()];
    for (int j = 0; j < offsets.length; j++) {
      Axis axis = j < n ? equations.states().axis(j) : equations.actions().axis(j - n);
      // The offsets differ, so that the point also changes for a plant that depends only on
      // differences.
      if (axis != null) offsets[j] = NEARBY * (axis.max() - axis.min()) * Math.cos(2.4 * j);
    }
    return offsets;
  }

  /** The same step for another thread. It shares the compiled code. */
  public DifferentiableStep copy() {
    return new DifferentiableStep(this);
  }

  /** The number of entries of a point, from the first on, by which the step is differentiated. */
  public int width() {
    return width;
  }

  /** Writes the mean of the next state, with each periodic variable within its range. */
  public void mean(double[] point, int substeps, double[] next) {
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
  public void linearize(double[] point, int substeps, double[] next, double[] jacobian) {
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
  public boolean isDefined(double[] point) {
    load(point, values);
    evaluate(values);
    for (int v = 0; v < equations.next().size(); v++) {
      if (!Double.isFinite(values.result(v))) return false;
    }
    return true;
  }

  /** Writes the std of each variable's noise. */
  public void stds(double[] point, double[] out) {
    load(point, stds);
    evaluate(stds);
    for (int v = 0; v < equations.next().size(); v++) out[v] = stds.result(v);
  }

  /**
   * The fewest substeps, from a given number on, that integrate the rates at a point within an
   * error such as {@link #ACCURACY}. For a variable whose range is below 1, the error is a share of
   * that range.
   *
   * @return 0 if even 1,024 are too few, or if the rates are undefined
   */
  public int substeps(double[] point, int least, double error) {
    if (rateVariables.length == 0) return least;
    double[] coarse = new double[equations.next().size()];
    double[] fine = new double[coarse.length];
    for (int count = least, fineCount = 0; count <= MAX_SUBSTEPS; count += Math.max(1, count / 2)) {
      if (count == fineCount) System.arraycopy(fine, 0, coarse, 0, fine.length);
      else mean(point, count, coarse);
      fineCount = 2 * count;
      mean(point, fineCount, fine);
      if (gap(coarse, fine) <= (count < MANY_SUBSTEPS ? error : Math.max(error, JUMP_ACCURACY)))
        return count;
    }
    return 0;
  }

  /**
   * Like {@link #substeps}, but enough for the derivatives too. A plant at rest is integrated
   * exactly in one substep, so a point nearby is also tried, if the step is defined there.
   */
  public int substepsAround(double[] point, int least, double error) {
    double[] nearby = point.clone();
    for (int j = 0; j < nearbyOffsets.length; j++) nearby[j] += nearbyOffsets[j];
    int there = isDefined(nearby) ? substeps(nearby, least, error) : least;
    return substeps(point, Math.max(least, there), error);
  }

  private double gap(double[] coarse, double[] fine) {
    Space states = equations.states();
    double most = 0;
    for (int v : rateVariables) {
      Axis axis = states.axis(v);
      double unit = axis == null || axis.size() == 1 ? 1 : Math.min(1, axis.max() - axis.min());
      double gap = Math.abs(states.difference(v, coarse[v], fine[v]));
      most = Math.max(most, gap / Math.max(unit, Math.abs(fine[v]) / 1000));
    }
    return most;
  }

  private void load(double[] point, PointProgram program) {
    System.arraycopy(point, 0, program.slots(), 0, slots);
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
