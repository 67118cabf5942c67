package dev.formiga.control.solve.affine;

import static dev.formiga.runtime.expr.Operator.ADD;
import static dev.formiga.runtime.expr.Operator.MULTIPLY;

import dev.formiga.control.expr.Unwrapping;
import dev.formiga.control.internal.numerics.Affine;
import dev.formiga.control.model.Cost;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.output.Quantity;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.CodedCost;
import dev.formiga.control.solve.QuadraticCost;
import dev.formiga.control.step.DifferentiableStep;
import dev.formiga.control.step.StepEquations;
import dev.formiga.control.step.StepNoise;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Expression.Binary;
import dev.formiga.runtime.expr.Expression.Constant;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.jspecify.annotations.Nullable;

/**
 * The choice of a noise-free path, compiled. It minimises J, the sum of the scenario's costs and of
 * the ideals' half squares. A <i>point</i> holds the state, the action, t, and a weight for all of
 * the step's cost but the ideal action's. In J that weight is 1. If an ideal has {@link
 * VaryingStds}, J includes their width terms, and a point ends with the moments that those read.
 * Threads may share a problem, but each needs its own copy of the step and of the costs.
 */
final class PathProblem {
  /** The slot of a step's weight. It has spaces, so no name in a scenario can clash with it. */
  private static final String WEIGHT = "weight of the step";

  final Space states;
  final Space actions;

  /** The number of moves, which is 1 if the horizon is infinite. */
  final int horizon;

  /** The number of agents whose mean action one plant feels. */
  final double sharingAgents;

  final double effort;
  final PathModel model;

  /** The law's covariance, or null if the design chooses it. */
  final @Nullable DMatrixRMaj fixedCovariance;

  final MultivariateNormal initial;
  final DifferentiableStep step;
  final QuadraticCost runningCost;
  final QuadraticCost finalCost;
  final VaryingStds varyingStds;

  // The limits of each action. They are infinite if it is periodic, or has no stated range.
  final double[] low;
  final double[] high;

  /** A change in each action that is neither negligible nor drastic. */
  final double[] scale;

  /**
   * Whether the state or a cost wraps, so that a cost may have a kink half a turn from its goal.
   */
  final boolean hasAngles;

  /** Whether each mean and rate is linear in the actions, whatever it does with the state. */
  final boolean isLinearInActions;

  private final Scenario scenario;
  private final List<String> slots;

  /** The {@link #runningCost} less any width terms. It is null if there are none. */
  private final @Nullable QuadraticCost plainCost;

  private final Axis[] axes;

  /** The running cost if it is Java code, which no expression then includes. */
  private final @Nullable CodedCost coded;

  PathProblem(Scenario scenario) {
    this(scenario, PathModel.of(scenario), scenario.plant().states(), false);
  }

  private PathProblem(Scenario scenario, PathModel model, Space states, boolean unwrapped) {
    Plant plant = scenario.plant();
    this.scenario = scenario;
    this.model = model;
    this.states = states;
    actions = plant.actions();
    horizon = Math.max(1, scenario.schedule().horizon());
    sharingAgents = scenario.swarm().shared() ? scenario.swarm().agents() : 1;
    effort = scenario.effort();
    fixedCovariance =
        scenario.family() instanceof Family.FixedCovariance fixed
            ? fixed.covariance().getDDRM()
            : null;
    initial =
        plant.normalStart(scenario.ideals(), new TruePlant(scenario).conditions()).orElseThrow();
    step = new DifferentiableStep(model.equations().over(states));

    axes = new Axis[step.width()];
    int n = states.dimension();
    Arrays.setAll(axes, j -> j < n && unwrapped ? states.axis(j) : model.axis(j));

    Cost stated = scenario.costs().running().orElse(null);
    coded = stated == null || stated instanceof Quantity ? null : new CodedCost(stated, axes, n);

    varyingStds = new VaryingStds(model, step.width() + 2);
    slots = withPointSlots(plant.slots());
    Expression arrival = model.state().halfSquares();
    Expression t = new Expression.Variable("t", step.width());
    // The first state is given, so step 0 is not charged for arriving there.
    Expression running = stepCost(new Expression.Conditional(t, arrival, new Constant(0)));
    Expression last = new Binary(ADD, bind(scenario.costs().terminal(), plant), arrival);
    hasAngles =
        Unwrapping.wraps(new Binary(ADD, running, last))
            || IntStream.range(0, states.dimension()).anyMatch(v -> states.circle(v) != null);
    isLinearInActions = isLinearInActions(plant, model.equations());
    if (unwrapped) {
      double[][] resting = newPath();
      running = Unwrapping.about(running, resting[Math.min(1, horizon - 1)]);
      last = Unwrapping.about(last, resting[horizon]);
    }
    runningCost = costOfMove(running, true);
    plainCost = varyingStds.isEmpty() ? null : costOfMove(running, false);
    finalCost = new QuadraticCost(last, null, slots, states.dimension());

    low = new double[actions.dimension()];
    high = new double[low.length];
    scale = new double[low.length];
    double[] first = newPoint(0);
    for (int i = 0; i < low.length; i++) {
      Axis axis = axes[n + i];
      boolean isLimited = model.statesRanges() && !axis.isPeriodic();
      low[i] = isLimited ? axis.min() : Double.NEGATIVE_INFINITY;
      high[i] = isLimited ? axis.max() : Double.POSITIVE_INFINITY;
      scale[i] = Math.min(model.action().std(i, first), range(n + i) / 4);
    }
  }

  /**
   * This problem with each angle on a line, where its goal is the one that is nearest at the start.
   * A path that swings further than half a turn from the goal then meets no kink.
   */
  PathProblem unwrapped() {
    List<Axis> lines =
        Arrays.stream(axes, 0, states.dimension())
            .map(axis -> Axis.continuous(axis.name(), axis.min(), axis.max(), false))
            .toList();
    return new PathProblem(scenario, model, new ProductSpace(lines), true);
  }

  /** The cost of a step, with a given cost of being at its state. */
  private Expression stepCost(Expression arrival) {
    Expression weight = new Expression.Variable(WEIGHT, slots.indexOf(WEIGHT));
    Expression acting = new Binary(MULTIPLY, new Constant(effort), model.action().halfSquares());
    Expression stated = bind(scenario.costs().running(), scenario.plant());
    return new Binary(ADD, new Binary(MULTIPLY, weight, new Binary(ADD, stated, arrival)), acting);
  }

  /** The cost of the last move, for a plant that this move leaves where it is. */
  QuadraticCost stationaryCost() {
    return costOfMove(stepCost(model.state().halfSquaresAt(horizon)), true);
  }

  /** An expression, plus the parts of a move's cost that are none, and perhaps the width terms. */
  private QuadraticCost costOfMove(Expression bound, boolean hasWidths) {
    Expression whole = hasWidths ? varyingStds.plusActionWidths(bound, effort) : bound;
    QuadraticCost cost = new QuadraticCost(whole, coded, slots, step.width());
    return moveIdealCost(hasWidths).map(cost::plus).orElse(cost);
  }

  /** The cost of an ideal state that names the step before or the action, if there is one. */
  Optional<MoveIdealCost> moveIdealCost(boolean hasWidths) {
    return model
        .move()
        .map(
            ideal -> {
              Expression squares = ideal.halfSquares();
              return new MoveIdealCost(
                  this, ideal, hasWidths ? varyingStds.plusMoveWidths(squares) : squares);
            });
  }

  /** The part of J that the width terms add at some points. Any thread may ask. */
  double widthTerms(List<double[]> points) {
    if (plainCost == null) return 0;
    QuadraticCost with = new QuadraticCost(runningCost);
    QuadraticCost without = new QuadraticCost(plainCost);
    return points.stream().mapToDouble(point -> with.at(point) - without.at(point)).sum();
  }

  /** Some slots that end with t, followed by those of the rest of a point. */
  List<String> withPointSlots(List<String> upToTime) {
    List<String> all = new ArrayList<>(upToTime);
    all.add(WEIGHT);
    all.addAll(varyingStds.momentNames);
    return all;
  }

  /** The number of a point's entries. */
  int pointLength() {
    return slots.size();
  }

  /** Whether the plant, an ideal or the cost may differ from step to step. */
  boolean changesWithTime() {
    StepEquations equations = model.equations();
    return equations.next().stream().anyMatch(next -> next.uses("t", equations.scope()))
        || equations.weightsUse("t")
        || model.state().halfSquares().names().contains("t")
        || model.move().filter(ideal -> ideal.halfSquares().names().contains("t")).isPresent()
        || model.action().halfSquares().names().contains("t")
        || scenario.costs().running().filter(Cost::changesWithTime).isPresent();
  }

  private static boolean isLinearInActions(Plant plant, StepEquations equations) {
    List<String> actionsFirst = plant.slots();
    Collections.rotate(actionsFirst, -plant.states().dimension());
    actionsFirst.addAll(equations.randomNames());
    if (plant.actions().variables().stream().anyMatch(equations::weightsUse)) return false;
    Affine affine = new Affine(plant.actions().dimension());
    return equations.next().stream()
        .allMatch(next -> affine.isAffine(next.mean().bind(actionsFirst, equations.scope())));
  }

  /** The axis of a point's entry, which is a state variable or an action. */
  Axis axis(int entry) {
    return axes[entry];
  }

  /** The length of that axis. */
  double range(int entry) {
    return axes[entry].max() - axes[entry].min();
  }

  /** The weight of a point's step. */
  double weightOf(double[] point) {
    return point[step.width() + 1];
  }

  /** The t of a point. */
  int timeOf(double[] point) {
    return (int) point[step.width()];
  }

  /** The plant's noise at a model's point. */
  StepNoise noiseAt(LocalModel local) {
    return noiseAt(local.point(), local.substeps());
  }

  /** The plant's noise at a point. */
  StepNoise noiseAt(double[] point, int substeps) {
    return model.noiseAt(step, point, substeps);
  }

  /** A cost that is stated as an expression, or else 0. */
  private static Expression bind(Optional<? extends Cost> cost, Plant plant) {
    return cost.orElse(null) instanceof Quantity stated
        ? stated.formula().bind(plant.slots(), plant.scope())
        : new Constant(0);
  }

  /** Reads every signal, ideal's std and weight at every step, which refuses one that is wrong. */
  void requireEveryStep() {
    double[][] path = newPath();
    double[] next = new double[states.dimension()];
    for (int t = 0; t < horizon; t++) {
      for (int i = 0; i < low.length; i++) model.action().std(i, path[t]);
      for (int v = 0; v < next.length; v++) model.state().std(v, path[t + 1]);
      runningCost.at(path[t]);
      step.mean(path[t], 1, next);
      step.requireFixedWeights(path[t]);
    }
    finalCost.at(path[horizon]);
    varyingStds.requireAtStart(path[0]);
  }

  /** The points of steps 0 to T, each with the first state. The last one's action is not used. */
  double[][] newPath() {
    double[][] path = new double[horizon + 1][];
    Arrays.setAll(path, this::newPoint);
    return path;
  }

  /** The point of a step, with the first state. */
  double[] newPoint(int t) {
    double[] point = Arrays.copyOf(initial.mean().getDDRM().data, pointLength());
    point[step.width()] = t;
    point[step.width() + 1] = 1;
    return point;
  }

  /** Gives a weight to each of a path's first {@code steps} steps. */
  void weigh(double[][] path, int steps, double weight) {
    for (int t = 0; t < steps; t++) path[t][step.width() + 1] = weight;
  }

  boolean staysInRanges(double[][] path) {
    for (int v = 0; v < states.dimension(); v++) {
      if (firstOutOfRange(path, v) >= 0) return false;
    }
    return true;
  }

  /** The first step at which a state variable is outside its range, or −1. */
  int firstOutOfRange(double[][] path, int variable) {
    double min = axes[variable].min();
    double max = axes[variable].max();
    for (int t = 0; t < path.length; t++) {
      if (path[t][variable] < min || path[t][variable] > max) return t;
    }
    return -1;
  }

  /** The share of a path's actions that are at a limit. */
  double shareAtLimits(double[][] path) {
    double count = 0;
    for (int t = 0; t < horizon; t++) {
      for (int i = 0; i < low.length; i++) {
        if (isAtLimit(path[t], i)) count++;
      }
    }
    return count / horizon / low.length;
  }

  boolean isAtLimit(double[] point, int action) {
    double value = point[states.dimension() + action];
    return Math.min(value - low[action], high[action] - value) < 1e-6 * scale[action];
  }

  /** The nearest value that a point's entry can take. A state variable has no limits. */
  double nearest(int entry, double value) {
    int n = states.dimension();
    return entry < n ? states.wrap(entry, value) : clamp(entry - n, value);
  }

  /** The nearest value that an action can take, which for a periodic one is the same direction. */
  double clamp(int action, double value) {
    return axes[states.dimension() + action].wrap(
        Math.max(low[action], Math.min(high[action], value)));
  }
}
