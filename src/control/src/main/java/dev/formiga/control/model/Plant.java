package dev.formiga.control.model;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.step.StepEquations;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Supplier;

/**
 * What is controlled: its states, its actions and how one step moves it. Every plant can be
 * filtered with particles. To have a controller designed, it must be a {@link FinitePlant}, offer a
 * {@link #linearModel}, or be {@linkplain #isGridless without a grid}. Threads may share a plant.
 */
public interface Plant {
  /** How a message names this kind of plant, as in "a grid plant". */
  default String type() {
    return "custom";
  }

  /** Whether it only stands for the plants of a mixed fleet's classes, and so has no states. */
  default boolean isMixed() {
    return false;
  }

  /** The states. */
  Space states();

  /** The actions. A plant that is only filtered has a single action with no variables. */
  Space actions();

  /** The named numbers that expressions may use. */
  default Map<String, Double> constants() {
    return Map.of();
  }

  /**
   * What the names in a scenario's expressions mean. By default they are the variables, the {@link
   * #constants}, and the names of states and actions in a comparison such as {@code state == full}.
   */
  @SuppressWarnings("exports") // Only Formiga's own plants give more names.
  default Scope scope() {
    return Scope.of(states(), actions(), constants());
  }

  /** This plant with a {@link #scope} that differs in its signals or its constants' values. */
  @SuppressWarnings("exports") // Only Formiga's own plants have a scope to change.
  default Plant withScope(Scope other) {
    throw new InputException(
        "signals",
        "a " + type() + " plant takes no signals",
        "Compute them from t in the plant's code, or write the plant as equations");
  }

  /** The state's variables, then the action's. */
  default List<String> variables() {
    List<String> variables = new ArrayList<>(states().variables());
    variables.addAll(actions().variables());
    return variables;
  }

  /** What an expression about one step may name besides constants: {@link #variables}, then t. */
  default List<String> slots() {
    List<String> slots = variables();
    slots.add("t");
    return slots;
  }

  /** The true plant's step, which filters and simulations draw from. */
  Dynamics dynamics(OperatingConditions conditions);

  /**
   * Draws the true plant's first state.
   *
   * @param ideals the scenario's ideals, which hold its initial distribution
   * @param probabilities computes the initial probability of each state of a finite plant
   */
  default InitialStateSampler start(
      Ideals ideals, Supplier<double[]> probabilities, OperatingConditions conditions) {
    return normalStart(ideals, conditions)
        .map(MultivariateNormal::sampler)
        .orElseGet(() -> InitialStateSampler.of(states(), probabilities.get()));
  }

  /** The first state's distribution, if it is normal. */
  default Optional<MultivariateNormal> normalStart(Ideals ideals, OperatingConditions conditions) {
    return ideals instanceof Ideals.Normal normal
        ? Optional.of(normal.initial())
        : Optional.empty();
  }

  /** For each state variable, whether the true plant only ever holds the values of its grid. */
  default boolean[] discreteVariables(OperatingConditions conditions) {
    boolean[] discrete = new boolean[states().dimension()];
    Arrays.fill(discrete, hasExactKernel());
    return discrete;
  }

  /** Whether the true plant moves among finitely many states, exactly as its kernel says. */
  default boolean hasExactKernel() {
    return false;
  }

  /** The grid on which a kernel approximates the true plant, if there is one. */
  default Optional<Discretization> discretization() {
    return Optional.empty();
  }

  /**
   * Whether it is equations whose ranges have no points, for which the affine family is designed.
   */
  default boolean isGridless() {
    return false;
  }

  /** The linear model to design with, if there is one. */
  default Optional<LinearModel> linearModel() {
    return Optional.empty();
  }

  /** The expressions of its step, if that is a function of the state and the action plus noise. */
  @SuppressWarnings("exports") // Only Formiga's own plants have expressions.
  default Optional<StepEquations> stepEquations() {
    return Optional.empty();
  }

  /** A new step for a Kalman filter, if the true plant is linear in its state with normal noise. */
  default Optional<LinearGaussianStep> linearGaussianStep() {
    return Optional.empty();
  }

  /** How it moves between cells, if it is a robot on a map. */
  default Optional<MapMoves> mapMoves() {
    return Optional.empty();
  }

  /** The moves that an agent cannot make. */
  default BlockedMoves blockedMoves() {
    return BlockedMoves.NONE;
  }

  /** What is doubtful in how it was made. Each sentence starts in lower case, to follow a place. */
  default List<String> warnings() {
    return List.of();
  }

  /** Whether a state variable's next value may depend on the named state or action variable. */
  default boolean dependsOn(int variable, String name) {
    return true;
  }

  /** The seconds over which a step integrates the plant's rates, if it has any. */
  default OptionalDouble ratePeriod() {
    return OptionalDouble.empty();
  }

  /** Whether a step may add noise of its own to a state variable. */
  default boolean addsNoise(int variable) {
    return true;
  }

  /** Whether the mean of a state variable's next value is known to be its present value. */
  default boolean keepsMean(int variable) {
    return false;
  }

  /**
   * This plant with other values for some of its {@link #constants}. A plant that has constants
   * must override it, if a simulation is to give them true values.
   */
  default Plant withConstants(Map<String, Double> values) {
    if (values.isEmpty()) return this;
    throw new InputException(
        "simulation.truth",
        "this plant cannot change its constants",
        "Override withConstants in its class");
  }
}
