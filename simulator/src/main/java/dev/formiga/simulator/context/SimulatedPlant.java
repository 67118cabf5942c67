package dev.formiga.simulator.context;

import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Objective;
import dev.formiga.control.model.Plant;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.space.Space;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The plant that a trial moves: the true plant, or the design model on its grid. */
public final class SimulatedPlant {
  private static final int MAX_COORDINATES = 1 << 22;

  /** The scenario with its true constants. */
  public final Scenario scenario;

  public final Plant model;
  public final Space states;
  public final Space actions;

  /** Whether the state is always a point of a finite space. */
  public final boolean onGrid;

  /** The constants that differ from plant to plant. */
  public final List<String> varied;

  private final @Nullable FiniteMdp mdp;

  /** The point of every state, one after another, or nothing if there are too many. */
  private final double[] coordinates;

  /** Takes the scenario as it was written, and as it is with its true constants. */
  SimulatedPlant(Scenario written, Scenario scenario, boolean onModel) {
    this.scenario = scenario;
    model = scenario.plant();
    states = model.states();
    actions = model.actions();
    onGrid = model.hasExactKernel() || (onModel && model instanceof FinitePlant);
    varied = onGrid ? List.of() : List.copyOf(scenario.simulation().vary().keySet());
    boolean density = scenario.objective().orElse(null) instanceof Objective.Density;
    mdp =
        model instanceof FinitePlant
            ? new FiniteMdp(
                density ? written.forOneAgent().withConstants(written.truth()) : scenario)
            : null;
    int listed =
        onGrid && (long) states.size() * states.dimension() <= MAX_COORDINATES ? states.size() : 0;
    coordinates = new double[listed * states.dimension()];
    for (int x = 0; x < listed; x++) states.point(x, coordinates, x * states.dimension());
  }

  /** Writes the point of the state with this index, more quickly than its space can. */
  public void point(int index, double[] point) {
    if (coordinates.length == 0) {
      states.point(index, point, 0);
    } else {
      for (int v = 0; v < point.length; v++) point[v] = coordinates[index * point.length + v];
    }
  }

  /** Whether the plant has a design model with finitely many states. */
  public boolean isFinite() {
    return mdp != null;
  }

  /** The design model of a finite plant. */
  public FiniteMdp mdp() {
    return Objects.requireNonNull(mdp);
  }

  /** Makes a sampler of the states in which runs begin. */
  public InitialStateSampler initialStates() {
    return onGrid
        ? InitialStateSampler.of(states, mdp().initial())
        : new TruePlant(scenario, varied).start();
  }
}
