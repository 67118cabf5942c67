package dev.formiga.control.solve.linearpath;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.linear.Coefficients;
import dev.formiga.control.solve.linear.LawStep;
import dev.formiga.control.solve.linear.LinearSolver;
import dev.formiga.control.solve.linear.LinearStages;
import dev.formiga.control.solve.moments.ExpectedCost;
import dev.formiga.runtime.law.GaussianLaw;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.ejml.data.SingularMatrixException;

/**
 * The part of a law that one design serves: the horizon's steps, or the one step that runs for
 * ever. Its costs are numbered as the {@link Runs#spreads} are.
 */
final class Phase {
  private final Scenario scenario;
  private final LinearStages stages;
  private final LinearLoop loop;
  private final boolean isHeld;

  Phase(Scenario scenario, LinearStages stages, LinearLoop loop, boolean isHeld) {
    this.scenario = scenario;
    this.stages = stages;
    this.loop = loop;
    this.isHeld = isHeld;
  }

  /** The scenario's t for a cost. */
  int time(int index) {
    return isHeld ? scenario.schedule().steps() - 1 : index;
  }

  /** Whether a cost is the {@code final_cost}. */
  boolean isFinal(int index) {
    return !isHeld && index == scenario.schedule().horizon();
  }

  /** Follows this phase's steps of a law. */
  Runs follow(GaussianLaw law) {
    if (isHeld) return settle(LawStep.of(law, law.steps() - 1));
    int horizon = scenario.schedule().horizon();
    List<LawStep> steps = IntStream.range(0, horizon).mapToObj(t -> LawStep.of(law, t)).toList();
    List<MultivariateNormal> spreads = new ArrayList<>();
    loop.restart();
    double cost = 0;
    for (int t = 0; t < horizon; t++) {
      spreads.add(loop.pair(steps.get(t)));
      cost += loop.chargeMove(t, steps.get(t));
    }
    spreads.add(loop.state());
    return new Runs(steps, spreads, cost + loop.finalCost(horizon));
  }

  private Runs settle(LawStep step) {
    boolean isStable = loop.settle(time(0), step);
    MultivariateNormal pair = loop.pair(step);
    return new Runs(
        List.of(step), List.of(pair), isStable ? loop.chargeMove(time(0), step) : Double.NaN);
  }

  /** The runs under the best law for quadratic costs, unless those have no minimum. */
  Optional<Runs> solve(List<Coefficients> costs) {
    GaussianLaw law;
    try {
      LinearSolver solver = new LinearSolver(scenario, stages, costs);
      law = isHeld ? solver.heldLaw() : solver.horizonLaw();
    } catch (InputException | NotConvergedException | SingularMatrixException noMinimum) {
      return Optional.empty();
    }
    return Optional.of(follow(law));
  }

  /** The mean of a cost over a spread. */
  double mean(int index, MultivariateNormal spread) {
    return cost(index).at(time(index), spread);
  }

  /**
   * The quadratic in a spread's mean that matches a cost's {@link #mean} to second order.
   *
   * @param steps for each variable, the step of the differences that give the derivatives
   */
  Coefficients model(int index, MultivariateNormal spread, double[] steps) {
    return cost(index).model(time(index), spread, steps);
  }

  private ExpectedCost cost(int index) {
    return isFinal(index) ? loop.last : loop.running;
  }
}
