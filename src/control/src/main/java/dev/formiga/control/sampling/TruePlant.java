package dev.formiga.control.sampling;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.LinearModel;
import dev.formiga.control.model.OperatingConditions;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Variation;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A scenario's plant as it really moves, under the conditions in which the scenario runs it. */
public final class TruePlant {
  private final Scenario scenario;
  private final Plant plant;
  private final OperatingConditions conditions;

  /** The true plant with the scenario's own constants. */
  public TruePlant(Scenario scenario) {
    this(scenario, List.of());
  }

  /**
   * The true plant whose {@code varied} constants come from {@link
   * dev.formiga.control.dynamics.Points#constants}, in order.
   */
  public TruePlant(Scenario scenario, List<String> varied) {
    this.scenario = scenario;
    plant = scenario.plant();
    Map<String, Variation> deviations = new LinkedHashMap<>();
    Map<String, Variation> stated = scenario.simulation().vary();
    Set<String> followers = plant.scope().followersOf(stated.keySet()).keySet();
    // A constant that is computed from a varied one is taken to have any value near its own.
    for (String name : varied)
      deviations.put(
          name, stated.getOrDefault(name, new Variation.Scaled(followers.contains(name) ? 1 : 0)));
    boolean drawnOnGrid = scenario.hasHorizon() && !(scenario.family() instanceof Family.Gaussian);
    conditions =
        new OperatingConditions(
            scenario.schedule(),
            axis -> !scenario.swarm().shared() && (drawnOnGrid || !axis.isRange()),
            deviations,
            scenario.swarm().shared() ? scenario.swarm().agents() : 1);
  }

  /** How the scenario runs the plant. */
  public OperatingConditions conditions() {
    return conditions;
  }

  /** New dynamics, for one thread. */
  public Dynamics dynamics() {
    return plant.dynamics(conditions);
  }

  /** Builds a sampler of the first state, which may take as long as a pass over the states. */
  public InitialStateSampler start() {
    if (scenario.correlatedStart().isPresent())
      return scenario.correlatedStart().get().sampler().wrappedInto(plant.states());
    Distribution initial =
        scenario.ideals() instanceof Ideals.Finite ideals && !plant.hasExactKernel()
            ? ideals.initial()
            : null;
    return Optional.ofNullable(initial)
        .flatMap(given -> given.exactSampler(discreteVariables()))
        .orElseGet(
            () ->
                plant.start(
                    scenario.ideals(), () -> new FiniteMdp(scenario).initial(), conditions));
  }

  /** For each state variable, whether it only ever holds the values of its grid. */
  public boolean[] discreteVariables() {
    return plant.discreteVariables(conditions);
  }

  /** Builds a sampler that is uniform over the states, which must have bounds. */
  public InitialStateSampler uniformStart() {
    Space states = plant.states();
    boolean[] discrete = discreteVariables();
    return (points, noise) -> {
      double[] point = new double[states.dimension()];
      for (int i = 0; i < points.count(); i++) {
        if (states.size() > 0) states.point(noise.nextInt(states.size()), point, 0);
        for (int v = 0; v < point.length; v++) {
          Axis axis = states.axis(v);
          if (axis != null && !discrete[v]) point[v] = noise.nextDouble(axis.min(), axis.max());
        }
        points.set(i, point);
      }
    };
  }

  /** The plant's linear model, without which a plant that has no kernel cannot be controlled. */
  public LinearModel requireLinearModel() {
    return plant
        .linearModel()
        .orElseThrow(
            () ->
                scenario.unsupported(
                    "plant",
                    "controlling a plant that has neither a kernel nor a linear model",
                    "Give its variables a grid, as a plant of equations has"));
  }
}
