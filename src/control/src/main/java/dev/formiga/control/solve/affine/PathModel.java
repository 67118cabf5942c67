package dev.formiga.control.solve.affine;

import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.step.DifferentiableStep;
import dev.formiga.control.step.StepEquations;
import dev.formiga.control.step.StepNoise;
import dev.formiga.runtime.space.Axis;
import java.util.Optional;

/** A plant with its ideals, as the design about a path reads them. Threads may share one. */
interface PathModel {
  static PathModel of(Scenario scenario) {
    return scenario.plant().isGridless()
        ? new EquationsPathModel(scenario)
        : new LinearPathModel(scenario);
  }

  /** The expressions of a step. */
  StepEquations equations();

  /** The ideal for the state at each step from 1 on. */
  PathIdeal state();

  PathIdeal action();

  /** The ideal state if it names the step before or the action. {@link #state} is then flat. */
  default Optional<IdealNormals> move() {
    return Optional.empty();
  }

  /** The range of a point's entry, which is a state variable or an action. */
  Axis axis(int entry);

  /**
   * Whether the scenario states those ranges. If it does not, they are no limits, and only give the
   * search its scales.
   */
  boolean statesRanges();

  /** The plant's noise at a point, given the step that was compiled from the {@link #equations}. */
  StepNoise noiseAt(DifferentiableStep step, double[] point, int substeps);

  /** The logarithm of what divides the ideal action's density, less ½ ln 2π for each variable. */
  double logActionWidth(double[] point);

  /**
   * The mean of ln(s/S) for the move from a point, less the half squares that the path's costs
   * hold.
   */
  double stateWidths(double[] point, StepNoise noise);
}
