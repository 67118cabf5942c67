package dev.formiga.control.dynamics;

import dev.formiga.control.model.FiniteDynamics;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.plants.equations.DiscreteVariables;
import dev.formiga.control.model.plants.equations.EquationsDynamics;
import dev.formiga.control.model.plants.equations.EquationsPlant;
import dev.formiga.control.model.plants.linear.LinearDynamics;
import dev.formiga.control.model.plants.linear.LinearPlant;
import dev.formiga.control.scenario.Scenario;
import java.util.List;

/**
 * One step of the true plant: equations as they are written, with no grid and no clamping, except
 * that {@link DiscreteVariables} stay on their points. An instance holds scratch space, so each
 * thread needs its own {@link #copy}.
 */
public interface Dynamics {
  /** The dynamics of a scenario's plant. */
  static Dynamics of(Scenario scenario) {
    return of(scenario, List.of());
  }

  /** The dynamics of a plant whose named constants come from {@link Points#constants}, in order. */
  static Dynamics of(Scenario scenario, List<String> varied) {
    Plant plant = scenario.plant();
    if (plant instanceof EquationsPlant equations)
      return new EquationsDynamics(equations, varied, DiscreteVariables.of(scenario, varied));
    if (plant instanceof LinearPlant linear) return new LinearDynamics(linear);
    return new FiniteDynamics((FinitePlant) plant);
  }

  /**
   * Moves every point from step t to t + 1 under one action, given as a point. On equations and
   * linear plants it may be any point, such as a swarm's mean; on others it must be an action's.
   */
  void move(int t, Points points, double[] action, Noise noise);

  /** Moves every point under its own action. The actions are laid out as [variable][item]. */
  void move(int t, Points points, double[][] actions, Noise noise);

  /** The same dynamics, for another thread. */
  Dynamics copy();
}
