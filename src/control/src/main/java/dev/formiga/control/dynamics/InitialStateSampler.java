package dev.formiga.control.dynamics;

import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.MultivariateNormal;
import dev.formiga.control.model.plants.equations.DiscreteVariables;
import dev.formiga.control.model.plants.equations.EquationsInitialSampler;
import dev.formiga.control.model.plants.equations.EquationsPlant;
import dev.formiga.control.model.plants.linear.LinearDynamics;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ejml.data.DMatrixRMaj;

/** Draws x_0 of the true plant from a scenario's {@code initial}. Threads may share one. */
public interface InitialStateSampler {
  /** Overwrites every point's state with an independent draw. */
  void draw(Points points, Noise noise);

  /** The start of a scenario. Building it may take as long as a pass over the states. */
  static InitialStateSampler of(Scenario scenario) {
    return of(scenario, List.of());
  }

  /** The same, for plants that differ in the named constants. */
  static InitialStateSampler of(Scenario scenario, List<String> varied) {
    if (scenario.ideals() instanceof Ideals.Linear linear) return of(linear.initial());
    if (scenario.plant() instanceof EquationsPlant plant)
      return new EquationsInitialSampler(scenario, plant, DiscreteVariables.of(scenario, varied));
    return of(scenario.plant().states(), new FiniteMdp(scenario).initial());
  }

  /** Members of a finite space, by their weights. */
  static InitialStateSampler of(Space space, double[] weights) {
    CategoricalSampler urn = new CategoricalSampler(weights);
    return (points, noise) -> {
      double[] point = new double[space.dimension()];
      for (int i = 0; i < points.count(); i++) {
        space.point(urn.draw(noise), point, 0);
        points.set(i, point);
      }
    };
  }

  /** A normal distribution. */
  static InitialStateSampler of(MultivariateNormal normal) {
    DMatrixRMaj root = MultivariateNormal.root(normal.covariance()).getDDRM();
    return (points, noise) -> {
      for (int v = 0; v < root.numRows; v++) Arrays.fill(points.state[v], normal.mean().get(v));
      LinearDynamics.addNoise(
          root, new double[points.count()], points.state, points.count(), noise);
    };
  }

  /** An even spread over all the states of a plant that has bounds. */
  static InitialStateSampler anywhere(Scenario scenario) {
    Space states = scenario.plant().states();
    List<Axis> axes = states instanceof ProductSpace grid ? grid.axes() : List.of();
    boolean[] discrete = DiscreteVariables.of(scenario, List.of());
    return (points, noise) -> {
      double[] point = new double[states.dimension()];
      for (int i = 0; i < points.count(); i++) {
        states.point(noise.nextInt(states.size()), point, 0);
        for (int v = 0; v < axes.size(); v++) {
          if (!discrete[v]) point[v] = noise.nextDouble(axes.get(v).min(), axes.get(v).max());
        }
        points.set(i, point);
      }
    };
  }

  /** The scenario's x_0 as a normal distribution, if it is one. */
  static Optional<MultivariateNormal> normal(Scenario scenario) {
    if (scenario.ideals() instanceof Ideals.Linear linear) return Optional.of(linear.initial());
    if (!(scenario.plant() instanceof EquationsPlant plant)) return Optional.empty();
    Map<Integer, double[]> laws =
        EquationsInitialSampler.plainNormals(
            scenario, plant, DiscreteVariables.of(scenario, List.of()));
    if (laws.size() < plant.states().dimension()) return Optional.empty();
    MultivariateNormal normal = MultivariateNormal.origin(laws.size());
    laws.forEach(
        (v, law) -> {
          normal.mean().set(v, law[0]);
          normal.covariance().set(v, v, law[1] * law[1]);
        });
    return Optional.of(normal);
  }
}
