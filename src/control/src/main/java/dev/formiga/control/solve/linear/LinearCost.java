package dev.formiga.control.solve.linear;

import dev.formiga.control.io.Location;
import dev.formiga.control.model.Cost;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.output.Quantity;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.QuadraticCost;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.ejml.dense.row.MatrixFeatures_DDRM;
import org.ejml.simple.SimpleMatrix;

/**
 * The {@code cost} or the {@code final_cost} of a linear plant, if it is at most quadratic. An
 * instance serves one thread.
 */
final class LinearCost {
  /** A negative curvature below this share of the greatest is only rounding. */
  private static final double ROUNDING = 1e-12;

  private final IntFunction<Coefficients> byStep;
  private final Location location;

  /** The step at which it was last seen to curve downwards, or −1. */
  private int downwardStep = -1;

  LinearCost(IntFunction<Coefficients> byStep, Location location) {
    this.byStep = byStep;
    this.location = location;
  }

  /** A scenario's {@code cost}, if it has one. */
  static Optional<LinearCost> running(Scenario scenario) {
    return of(scenario, scenario.costs().running(), "cost", scenario.plant().variables().size());
  }

  /** A scenario's {@code final_cost}, if it has one. */
  static Optional<LinearCost> last(Scenario scenario) {
    int n = scenario.plant().states().dimension();
    return of(scenario, scenario.costs().terminal(), "final_cost", n);
  }

  private static Optional<LinearCost> of(
      Scenario scenario, Optional<? extends Cost> stated, String key, int width) {
    return stated.map(
        cost ->
            new LinearCost(
                expanded((Quantity) cost, scenario.plant(), width), scenario.location().near(key)));
  }

  private static IntFunction<Coefficients> expanded(Quantity stated, Plant plant, int width) {
    List<String> slots = plant.slots();
    QuadraticCost cost =
        new QuadraticCost(stated.formula().bind(slots, plant.scope()), null, slots, width);
    return t -> {
      double[] origin = new double[slots.size()];
      origin[origin.length - 1] = t;
      Coefficients coefficients =
          new Coefficients(
              new SimpleMatrix(width, width), new SimpleMatrix(width, 1), cost.at(origin));
      cost.expand(origin, coefficients.slope().getDDRM().data, coefficients.curvature().getDDRM());
      return coefficients;
    };
  }

  /** The coefficients at a step. */
  Coefficients at(int t) {
    Coefficients coefficients = byStep.apply(t);
    int width = coefficients.slope().getNumRows();
    if (!Double.isFinite(
        coefficients.constant()
            + coefficients.slope().elementSum()
            + coefficients.curvature().elementSum()))
      throw location.error(location.path() + " is not finite at step " + t, "Make it finite");
    double size = coefficients.curvature().elementMaxAbs();
    SimpleMatrix padded =
        coefficients.curvature().plus(ROUNDING * size, SimpleMatrix.identity(width));
    if (size > 0 && !MatrixFeatures_DDRM.isPositiveDefinite(padded.getDDRM())) downwardStep = t;
    return coefficients;
  }

  /** The refusal of a design that has no minimum, if this cost has been seen to curve downwards. */
  Optional<RuntimeException> unbounded() {
    if (downwardStep < 0) return Optional.empty();
    return Optional.of(
        location.error(
            "%s curves downwards at step %d by more than the rest curves upwards, so it has no minimum"
                .formatted(location.path(), downwardStep),
            "Bound its reward, as in -5*tanh(x^2) for -5*x^2, or narrow the ideals"));
  }
}
