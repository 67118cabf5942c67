package dev.formiga.control.model.plants.equations;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.LinearGaussianStep;
import dev.formiga.control.model.OperatingConditions;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.start.GridlessStart;
import dev.formiga.control.model.start.NominalStart;
import dev.formiga.control.step.StepEquations;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A plant of equations whose ranges have no points. It has no kernel, so it may have dozens of
 * variables, and its controller is of the affine family.
 */
final class GridlessPlant implements Plant {
  private final EquationsPlant equations;

  /**
   * The last answer to {@code initial: nominal}, which designs, filters and simulations ask for.
   */
  private volatile @Nullable Settled settled;

  private record Settled(Distribution action, long sharingAgents, MultivariateNormal state) {}

  private GridlessPlant(EquationsPlant equations) {
    this.equations = equations;
  }

  /**
   * Takes equations over {@linkplain Axis#continuous continuous} axes, and refuses a step that has
   * no derivatives.
   */
  static GridlessPlant of(EquationsPlant equations, Location at) {
    requireRanges(equations.states(), at.near("state"));
    requireRanges(equations.actions(), at.near("action"));
    if (equations.stepEquations().isEmpty())
      throw at.error(
          "the affine family differentiates the equations and the weights, and some are Java code",
          "Write them as expressions");
    return new GridlessPlant(equations);
  }

  private static void requireRanges(ProductSpace space, Location at) {
    for (Axis axis : space.axes()) {
      if (axis.isRange()) continue;
      throw at.near(axis.name())
          .error(
              "the affine family is continuous, and " + axis.name() + " has listed values",
              "Give it a range, or design on a grid");
    }
  }

  /** The same range with no points. Listed values stay as they are. */
  static Axis withoutPoints(Axis axis) {
    return axis.isRange()
        ? Axis.continuous(axis.name(), axis.min(), axis.max(), axis.isPeriodic())
        : axis;
  }

  @Override
  public String type() {
    return "gridless";
  }

  @Override
  public boolean isGridless() {
    return true;
  }

  @Override
  public Space states() {
    return equations.states();
  }

  @Override
  public Space actions() {
    return equations.actions();
  }

  @Override
  public Map<String, Double> constants() {
    return equations.constants();
  }

  @Override
  @SuppressWarnings("exports") // Only Formiga's own modules read a scope.
  public Scope scope() {
    return equations.scope();
  }

  @Override
  @SuppressWarnings("exports") // Only Formiga's own modules have a scope to give.
  public Plant withScope(Scope other) {
    return new GridlessPlant(equations.withScope(other));
  }

  @Override
  public Plant withConstants(Map<String, Double> values) {
    return new GridlessPlant(equations.withConstants(values));
  }

  @Override
  public Dynamics dynamics(OperatingConditions conditions) {
    return new EquationsDynamics(
        equations, List.copyOf(conditions.varied().keySet()), discreteVariables(conditions));
  }

  @Override
  public InitialStateSampler start(
      Ideals ideals, Supplier<double[]> probabilities, OperatingConditions conditions) {
    InitialStateSampler sampler =
        ((Ideals.Finite) ideals).initial() != null
            ? new GridlessStart(this, ideals)
            : nominalStart(ideals, conditions).sampler();
    return sampler.wrappedInto(states());
  }

  @Override
  public Optional<MultivariateNormal> normalStart(Ideals ideals, OperatingConditions conditions) {
    return Optional.of(
        ((Ideals.Finite) ideals).initial() != null
            ? new GridlessStart(this, ideals).moments()
            : nominalStart(ideals, conditions));
  }

  @SuppressWarnings("ReferenceEquality") // A distribution has no other test of equality.
  private MultivariateNormal nominalStart(Ideals ideals, OperatingConditions conditions) {
    Distribution action = ((Ideals.Finite) ideals).action();
    long agents = conditions.sharingAgents();
    Settled last = settled;
    if (last != null && last.action == action && last.sharingAgents == agents) return last.state;
    MultivariateNormal state = NominalStart.of(stepEquations().orElseThrow(), action, agents);
    settled = new Settled(action, agents, state);
    return state;
  }

  @Override
  @SuppressWarnings("exports") // Only Formiga's own methods differentiate a step.
  public Optional<StepEquations> stepEquations() {
    return equations.stepEquations();
  }

  /** The state stays near a planned path, so the step is linearized at each estimate. */
  @Override
  public Optional<LinearGaussianStep> linearGaussianStep() {
    return stepEquations().map(LinearizedStep::new);
  }

  @Override
  public boolean dependsOn(int variable, String name) {
    return equations.dependsOn(variable, name);
  }

  @Override
  public OptionalDouble ratePeriod() {
    return equations.ratePeriod();
  }

  @Override
  public boolean addsNoise(int variable) {
    return equations.addsNoise(variable);
  }

  @Override
  public boolean keepsMean(int variable) {
    return equations.keepsMean(variable);
  }
}
