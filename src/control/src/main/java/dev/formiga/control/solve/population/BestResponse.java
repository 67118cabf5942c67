package dev.formiga.control.solve.population;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.population.Linearization;
import dev.formiga.control.solve.finite.ClosedLoop;
import dev.formiga.control.solve.finite.FiniteHorizonSolver;
import dev.formiga.control.solve.finite.LawSink;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one class does when each agent minimises its own cost plus the prices that it pays. Prices
 * are laid out as [stage][term][number].
 */
final class BestResponse {
  private static final int MAX_POLICY_ITERATIONS = 60;

  /** How far from a constant the change of V over a cycle may be, in nats. */
  private static final double CYCLE_TOLERANCE = 1e-9;

  /** The same when the iterations have run out. Beyond it, V says nothing of the cycle's cost. */
  private static final double USABLE_TOLERANCE = 1e-3;

  /** What a state that holds nobody weighs in the mean over its group. */
  private static final double EMPTY_STATE_WEIGHT = 1e-30;

  final ClassFlow flow;

  /** V before each stage, and after the last. It leaves out the cost of arriving there. */
  final double[][] values;

  private final ClassModel model;
  private final int stages;
  private final boolean isCycle;

  /** The V from which a line search starts, and its derivative along that line. */
  private double[][] origin = new double[0][];

  private double[][] slope = new double[0][];

  /** The V from which the last secant started. */
  private double[][] centre = new double[0][];

  private ClassMove.Recursion recursion;
  private double effort;

  /** The equations of a cycle, as they were when something last needed them. */
  private @Nullable ClosedLoop equations;

  private boolean equationsAreCurrent;

  BestResponse(ClassModel model, Span span, Optional<double[]> endValues) {
    this.model = model;
    stages = span.stages();
    isCycle = span.isCycle();
    flow = new ClassFlow(model, span);
    values = new double[stages + 1][model.states];
    endValues.ifPresent(end -> values[stages] = end.clone());
    effort = model.effort;
    recursion = new ClassMove.Recursion(model.problem, model.states, effort);
  }

  double effort() {
    return effort;
  }

  /** Plans from now on with the class's own effort or this one, whichever is greater. */
  void raiseEffortTo(double least) {
    if (Math.max(least, model.effort) == effort) return;
    effort = Math.max(least, model.effort);
    recursion = new ClassMove.Recursion(model.problem, model.states, effort);
  }

  /**
   * Finds the states from which something forbidden cannot be avoided, and keeps a cycle from
   * ending in one. Returns V at the start, which is +∞ at those states.
   */
  double[] findDeadEnds(double[][][] prices) {
    do recurse(prices, stage -> {});
    while (isCycle && FiniteHorizonSolver.propagateInfeasible(values[stages], values[0]));
    return values[0];
  }

  /** Sets the law for these prices, and returns {@link #valueAtStart}. */
  double plan(double[][][] prices) {
    recurse(prices, stage -> {});
    for (int i = 0; isCycle && i < MAX_POLICY_ITERATIONS && !repeatsWithin(CYCLE_TOLERANCE); i++) {
      improveEndValues();
      recurse(prices, stage -> {});
    }
    return valueAtStart();
  }

  /** E[V] at the start, or the cost of one cycle. It is NaN if policy iteration has failed. */
  double valueAtStart() {
    return isCycle && !repeatsWithin(USABLE_TOLERANCE) ? Double.NaN : meanValue();
  }

  private double meanValue() {
    return Vectors.expectation(model.initial, values[0]);
  }

  private void recurse(double[][][] prices, IntConsumer beforeStage) {
    equationsAreCurrent = false;
    for (int s = stages - 1; s >= 0; s--) {
      beforeStage.accept(s);
      recursion.backup(
          flow.moves.get(s), prices[s], values[s + 1], values[s], LawSink.into(flow.law[s]));
    }
  }

  /** By how much V at a cycle's start, less the cycle's cost, exceeds V at its end. */
  private double[] cycleResidual() {
    double[] end = values[stages];
    double gain = meanValue();
    double[] residual = new double[end.length];
    for (int x = 0; x < end.length; x++) {
      if (Double.isFinite(end[x]))
        residual[x] = (1 - ClosedLoop.RESTART) * (values[0][x] - gain) - end[x];
    }
    return residual;
  }

  /** Whether V repeats from cycle to cycle, to within so many nats and rounding. */
  private boolean repeatsWithin(double nats) {
    double[] residual = cycleResidual();
    double largest = 0;
    double worst = 0;
    for (int x = 0; x < residual.length; x++) {
      if (Double.isInfinite(values[stages][x])) continue;
      largest = Math.max(largest, Math.abs(values[0][x]));
      worst = Math.max(worst, Math.abs(residual[x]));
    }
    return worst <= nats * effort + 32 * Math.sqrt(stages) * Math.ulp(largest);
  }

  /** One step of policy iteration on a cycle. */
  void improveEndValues() {
    double[] end = values[stages];
    Vectors.combine(end, 1, equations().relativeValues(cycleResidual()), end);
    double mean = Vectors.expectation(model.initial, end);
    for (int x = 0; x < end.length; x++) end[x] -= mean;
  }

  ClosedLoop equations() {
    if (!equationsAreCurrent)
      equations =
          new ClosedLoop(
                  flow.moves.stream().map(ClassMove::kernel).toList(),
                  flow.law,
                  model.initial,
                  equations)
              .factored();
    equationsAreCurrent = true;
    return Objects.requireNonNull(equations);
  }

  /** Notes that the flow's law has been changed from outside, as by rounding. */
  void lawChanged() {
    equationsAreCurrent = false;
  }

  /** Adds the class's part to the statistics under the present law, and returns its own cost. */
  double measure(double[][][] measured) {
    if (isCycle) return flow.measure(equations().stationaryDistribution(), measured);
    double ownCost = flow.measure(model.initial, measured);
    return ownCost + Vectors.expectation(flow.marginals[stages], values[stages]);
  }

  /**
   * A lower bound on what {@link #plan} would return at the class's own effort, from one pass that
   * leaves the law as it is. On a span that ends it is exact. On a cycle it is the least gain of V
   * over the cycle, which bounds the long-run cost whatever V was.
   *
   * @param scale by what the values after the last stage are multiplied
   */
  double lowerBoundAt(double[][][] prices, double scale) {
    ClassMove.Recursion own = new ClassMove.Recursion(model.problem, model.states, model.effort);
    double[] end = Arrays.stream(values[stages]).map(v -> isCycle ? v * scale : v).toArray();
    double[] value = end.clone();
    for (int s = stages - 1; s >= 0; s--)
      own.backup(flow.moves.get(s), prices[s], value, value, LawSink.NONE);
    if (!isCycle) return Vectors.expectation(model.initial, value);
    return IntStream.range(0, end.length)
        .filter(x -> Double.isFinite(end[x]))
        .mapToDouble(x -> value[x] - end[x])
        .min()
        .orElseThrow();
  }

  /** Starts a line search from the last plan. Returns the place for V's derivative along it. */
  double[][] beginLine() {
    if (origin.length == 0) {
      origin = new double[stages + 1][model.states];
      slope = new double[stages + 1][model.states];
    }
    Vectors.copy(values, origin);
    return slope;
  }

  /**
   * Starts a line search from the last plan, along which V moves away from where the line before
   * this one started, or from 0.
   */
  void beginSecant(boolean fromZero) {
    beginLine();
    if (centre.length == 0) centre = new double[stages + 1][model.states];
    for (int s = 0; s <= stages; s++) {
      for (int x = 0; x < model.states; x++) {
        boolean moves = Double.isFinite(values[s][x]) && (s < stages || isCycle);
        slope[s][x] = moves ? values[s][x] - (fromZero ? 0 : centre[s][x]) : 0;
      }
    }
    Vectors.copy(values, centre);
  }

  /** Like {@link #plan}, for prices that lie {@code length} along the line. */
  double planAlong(double length, double[][][] prices) {
    if (isCycle) Vectors.combine(origin[stages], length, slope[stages], values[stages]);
    return plan(prices);
  }

  /**
   * Like {@link #planAlong}, where one term has a price for each group of states. Those prices
   * absorb the group's mean of whatever V departs from its tangent. An overshoot then stays in the
   * group and step where it happens, and does not add up along paths, so much longer steps succeed.
   * If each state has a free price of its own, a cycle closes with no iteration.
   */
  double planAbsorbing(double length, double[][][] prices, int term, Linearization[][] rows) {
    double[] wanted = new double[model.states];
    if (isCycle) Vectors.combine(origin[stages], length, slope[stages], values[stages]);
    recurse(
        prices,
        s -> {
          Vectors.combine(origin[s + 1], length, slope[s + 1], wanted);
          absorb(s, term, wanted, prices[s][term], rows[s][term]);
        });
    if (!isCycle || prices[stages - 1][term].length == 0)
      return isCycle ? plan(prices) : valueAtStart();
    double[] end = values[stages];
    System.arraycopy(end, 0, wanted, 0, end.length);
    double gain = meanValue();
    Arrays.setAll(end, x -> (1 - ClosedLoop.RESTART) * (values[0][x] - gain));
    absorb(stages - 1, term, wanted, prices[stages - 1][term], rows[stages - 1][term]);
    return plan(prices);
  }

  private void absorb(int stage, int term, double[] wanted, double[] prices, Linearization rows) {
    if (prices.length == 0) return;
    int[] groupOf = flow.moves.get(stage).statistics().get(term).groupOfState().orElseThrow();
    double[] value = values[stage + 1];
    double[] marginal = flow.marginals[stage + 1];
    double[] mass = new double[prices.length];
    double[] departure = new double[prices.length];
    for (int x = 0; x < value.length; x++) {
      if (value[x] == Double.POSITIVE_INFINITY) continue;
      double weight = marginal[x] + EMPTY_STATE_WEIGHT;
      mass[groupOf[x]] += weight;
      departure[groupOf[x]] += weight * (wanted[x] - value[x]);
    }
    for (int g = 0; g < prices.length; g++) {
      if (mass[g] > 0) prices[g] += departure[g] / mass[g];
    }
    rows.clamp(prices);
  }

  /** Replaces an action's expected values by 1 where it is allowed and they are finite, else 0. */
  private static void markAllowed(ClassMove move, int action, double[] expected) {
    for (int x = 0; x < expected.length; x++)
      expected[x] = move.allows(x, action) && Double.isFinite(expected[x]) ? 1 : 0;
  }

  /**
   * Adds, to each number of each statistic, something above 0 if any allowed law can add to it. It
   * overwrites the law.
   */
  void addReach(double[][][] reach) {
    for (int s = 0; s < stages; s++) {
      ClassMove move = flow.moves.get(s);
      double[] ahead = new double[model.states];
      Vectors.combine(values[s + 1], 1, move.stateCost(), ahead);
      move.kernel().expectation(ahead).into(0, model.states, flow.law[s]);
      for (int u = 0; u < model.actions; u++) markAllowed(move, u, flow.law[s][u]);
    }
    double[] start = model.initial.clone();
    for (boolean grows = true; grows; ) {
      double[] reached = start.clone();
      for (int s = 0; s < stages; s++) {
        flow.advance(s, reached, reached);
        Arrays.setAll(reached, x -> reached[x] > 0 ? 1 : 0);
        flow.observe(s, reached, reach[s]);
      }
      grows =
          isCycle
              && IntStream.range(0, start.length).anyMatch(x -> reached[x] > 0 && start[x] == 0);
      Arrays.setAll(start, x -> Math.max(start[x], reached[x]));
    }
  }
}
