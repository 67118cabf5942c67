package dev.formiga.simulator.context;

import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.expr.Formula;
import dev.formiga.control.internal.numerics.CategoricalSampler;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.cost.Costs;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.Space;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The plant that a trial moves: the true plant, or the design model on its grid. */
public final class SimulatedPlant {
  private static final int MAX_COORDINATES = 1 << 22;

  /** The scenario with its true constants. */
  public final Scenario scenario;

  /** The same scenario, with only the ideals that each agent is charged for. */
  public final Scenario charged;

  public final Plant model;
  public final Space states;
  public final Space actions;

  /** Whether the state is always a point of a finite space. */
  public final boolean onGrid;

  /**
   * The constants that differ from plant to plant: those that are drawn, and then their followers.
   */
  public final List<String> varied;

  /** Each constant that is computed from drawn ones, as an expression in {@link #varied}. */
  public final List<Expression> followers;

  /** The scenario's own costs, for plants that carry their values of the varied constants. */
  public final Costs costs;

  private final @Nullable FiniteMdp mdp;

  /** The points of a finite plant's actions, as [variable][action]. */
  public final double[][] actionPoints;

  /** The points of the states on a grid, as [variable][state], or null if there are too many. */
  private final double @Nullable [][] statePoints;

  /** Takes the scenario as it was written, and as it is with its true constants. */
  SimulatedPlant(Scenario written, Scenario scenario, boolean onModel) {
    this.scenario = scenario;
    model = scenario.plant();
    states = model.states();
    actions = model.actions();
    // A kernel has one value for each constant, so it cannot move agents that each have their own.
    boolean exact = model.hasExactKernel() && scenario.simulation().vary().isEmpty();
    onGrid = exact || (onModel && model instanceof FinitePlant);
    Set<String> drawn = onGrid ? Set.of() : scenario.simulation().vary().keySet();
    Map<String, Formula> computed = model.scope().followersOf(drawn);
    varied = Stream.concat(drawn.stream(), computed.keySet().stream()).toList();
    followers = computed.values().stream().map(each -> each.bind(varied, model.scope())).toList();
    costs = scenario.costs().withVaried(varied);
    // Where ideal.state is the target of an objective, no single agent is charged for it.
    boolean hasTarget = scenario.objective().flatMap(Objective::firstTargetStep).isPresent();
    charged = hasTarget ? written.forOneAgent().withTruthOf(written.simulation()) : scenario;
    mdp = model instanceof FinitePlant ? new FiniteMdp(charged) : null;
    actionPoints = columns(actions);
    boolean listed = onGrid && (long) states.size() * states.dimension() <= MAX_COORDINATES;
    statePoints = listed ? columns(states) : null;
  }

  private static double[][] columns(Space space) {
    double[][] columns = new double[space.dimension()][space.size()];
    double[] point = new double[columns.length];
    for (int index = 0; index < space.size(); index++) {
      space.point(index, point, 0);
      for (int v = 0; v < point.length; v++) columns[v][index] = point[v];
    }
    return columns;
  }

  /** Writes the points of the states with the first {@code count} indices, as [variable][item]. */
  public void points(int[] indices, int count, double[][] columns) {
    if (statePoints == null) {
      double[] point = new double[columns.length];
      for (int i = 0; i < count; i++) {
        states.point(indices[i], point, 0);
        for (int v = 0; v < point.length; v++) columns[v][i] = point[v];
      }
      return;
    }
    for (int v = 0; v < columns.length; v++) {
      double[] from = statePoints[v];
      double[] to = columns[v];
      for (int i = 0; i < count; i++) to[i] = from[indices[i]];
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
    if (!onGrid) return new TruePlant(scenario, varied).start();
    CategoricalSampler sampler = new CategoricalSampler(mdp().initial());
    return (points, noise) -> {
      int[] indices = new int[points.count()];
      for (int i = 0; i < indices.length; i++) indices[i] = sampler.draw(noise);
      points(indices, indices.length, points.state);
    };
  }
}
