package dev.formiga.control.solve.moments;

import dev.formiga.control.model.Cost;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.linear.Coefficients;
import dev.formiga.control.solve.moments.FunctionMean.Argument;
import java.util.Optional;
import org.ejml.simple.SimpleMatrix;

/**
 * The mean of a scenario's {@code cost} or {@code final_cost} over a normal distribution. It is
 * exact for a quadratic, and otherwise a quadrature. An instance serves one thread.
 */
public final class ExpectedCost {
  private final FunctionMean expectation;
  private final Variables variables;

  private ExpectedCost(Optional<? extends Cost> cost, Plant plant, Argument argument) {
    expectation = FunctionMean.of(cost, plant, argument);
    variables = new Variables(plant.states(), plant.actions());
  }

  /** The {@code cost}, which is of the state and then the action. */
  public static ExpectedCost running(Scenario scenario) {
    return new ExpectedCost(scenario.costs().running(), scenario.plant(), Argument.PAIR);
  }

  /** The {@code final_cost}, which is of the state. */
  public static ExpectedCost last(Scenario scenario) {
    return new ExpectedCost(scenario.costs().terminal(), scenario.plant(), Argument.STATE);
  }

  /**
   * The mean at a step, which is NaN if the cost is undefined where the distribution has weight.
   */
  public double at(int t, MultivariateNormal normal) {
    return expectation.at(t, new ClampedNormal(normal, variables)).value();
  }

  /**
   * That mean to second order, as a function of the normal's own mean.
   *
   * @param steps for each variable, the step of the differences that give the derivatives
   */
  public Coefficients model(int t, MultivariateNormal normal, double[] steps) {
    Expansion local = expectation.byDifferences(t, new ClampedNormal(normal, variables), steps);
    SimpleMatrix centre = normal.mean();
    SimpleMatrix pull = local.curvature().mult(centre);
    return new Coefficients(
        local.curvature(),
        local.slope().minus(pull),
        local.value() - local.slope().dot(centre) + pull.dot(centre) / 2);
  }
}
