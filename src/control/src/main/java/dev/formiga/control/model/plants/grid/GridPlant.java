package dev.formiga.control.model.plants.grid;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.GridError;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.MapMoves;
import dev.formiga.control.model.OperatingConditions;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.plants.equations.EquationsPlant;
import dev.formiga.control.model.start.OffGridStart;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.NamedSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A robot on a map. Its pose changes as its {@link Motion} says, and a blocked move stays. It may
 * have variables of its own, such as a load or a battery, which follow equations.
 */
public final class GridPlant implements FinitePlant {

  private final CellSpace states;
  private final Motion motion;
  private final double slip;
  private final @Nullable Formula closed;
  private final GridMoves moves;

  /**
   * The equations of the robot's own variables, if any. They take the pose and the move as their
   * action.
   */
  private final EquationsPlant equations;

  /** Whether every variable is discrete. It is found when first needed. */
  private volatile @Nullable Boolean exact;

  GridPlant(
      CellSpace map,
      Motion motion,
      double slip,
      @Nullable Formula closed,
      EquationsPlant equations) {
    List<Axis> extras = new ArrayList<>(motion.axes());
    extras.addAll(equations.states().axes());
    this.states = map.withExtras(extras);
    this.motion = motion;
    this.slip = slip;
    this.closed = closed;
    this.equations = equations;
    moves =
        new GridMoves(states, motion, slip, MapNames.cellsWhere(closed, map, equations.scope()));
  }

  /** Starts a robot on a map. */
  public static GridBuilder builder(CellSpace map) {
    return new GridBuilder(map, Location.inCode("plant"));
  }

  @Override
  public CellSpace states() {
    return states;
  }

  @Override
  public NamedSpace actions() {
    return motion.actions();
  }

  @Override
  public String type() {
    return "grid";
  }

  @Override
  @SuppressWarnings("exports") // Only Formiga's own modules read a scope.
  public Scope scope() {
    return equations.scope();
  }

  @Override
  @SuppressWarnings("exports") // Only Formiga's own modules change a scope.
  public GridPlant withScope(Scope other) {
    return new GridPlant(states, motion, slip, closed, equations.withScope(other));
  }

  @Override
  public Map<String, Double> constants() {
    return equations.constants();
  }

  @Override
  public GridPlant withConstants(Map<String, Double> values) {
    if (values.isEmpty()) return this;
    return new GridPlant(states, motion, slip, closed, equations.withConstants(values));
  }

  @Override
  public BlockedMoves blockedMoves() {
    int perPose = moves.statesPerPose();
    return new BlockedMoves(state -> moves.blockedAt(state / perPose));
  }

  @Override
  public Optional<MapMoves> mapMoves() {
    return Optional.of(moves);
  }

  private boolean hasVariables() {
    return equations.states().dimension() > 0;
  }

  @Override
  public boolean changesWithTime() {
    return equations.changesWithTime();
  }

  @Override
  public Kernel kernel(int t) {
    return hasVariables()
        ? new PoseAndVariablesKernel(moves, new VariableEquations(equations, moves).matrices(t))
        : new GridKernel(moves);
  }

  @Override
  public double kernelBytes(double actions, int steps, boolean exactRows) {
    return hasVariables() ? new VariableEquations(equations, moves).bytes() : 0;
  }

  @Override
  public boolean hasExactKernel() {
    Boolean known = exact;
    if (known != null) return known;
    // With no horizon at hand, nothing is concluded about a range whose equation may name t.
    boolean found =
        equations.states().axes().stream().noneMatch(Axis::isRange)
            || (!changesWithTime()
                && allDiscrete(
                    new OperatingConditions(
                        new Schedule(Schedule.ENDLESS, false, 0), axis -> true, Map.of(), 1)));
    exact = found;
    return found;
  }

  private boolean allDiscrete(OperatingConditions conditions) {
    boolean[] discrete = discreteVariables(conditions);
    return IntStream.range(0, discrete.length).allMatch(v -> discrete[v]);
  }

  @Override
  public boolean[] discreteVariables(OperatingConditions conditions) {
    boolean[] discrete = new boolean[states.dimension()];
    Arrays.fill(discrete, true);
    boolean[] own = equations.discreteVariables(ofEquations(conditions));
    System.arraycopy(own, 0, discrete, moves.poseVariables(), own.length);
    return discrete;
  }

  /** A pose and an action, which the equations take as their action, are always on their grid. */
  private static OperatingConditions ofEquations(OperatingConditions conditions) {
    return new OperatingConditions(conditions.schedule(), axis -> true, conditions.varied(), 1);
  }

  @Override
  public List<GridError> gridErrors(
      double[] stateWeights, double[][] logActionWeights, OperatingConditions conditions) {
    return new VariableEquations(equations, moves)
        .gridErrors(stateWeights, logActionWeights, ofEquations(conditions));
  }

  @Override
  public Dynamics dynamics(OperatingConditions conditions) {
    for (String name : conditions.varied().keySet()) {
      if (closed == null || !closed.uses(name, scope())) continue;
      throw closed
          .location()
          .error(
              "plant.closed depends on " + Names.quote(name) + ", which differs between robots",
              "Leave it out of simulation.vary, because all robots have one map");
    }
    return hasVariables()
        ? new GridDynamics(states, moves, equations.dynamics(ofEquations(conditions)))
        : FinitePlant.super.dynamics(conditions);
  }

  @Override
  public InitialStateSampler start(
      Ideals ideals, Supplier<double[]> probabilities, OperatingConditions conditions) {
    if (allDiscrete(conditions)) return FinitePlant.super.start(ideals, probabilities, conditions);
    return new OffGridStart(
        this, ((Ideals.Finite) ideals).initial(), probabilities, discreteVariables(conditions));
  }

  @Override
  public boolean dependsOn(int variable, String name) {
    int own = variable - moves.poseVariables();
    return own < 0
        ? equations.actions().variables().contains(name)
        : equations.dependsOn(own, name);
  }

  @Override
  public OptionalDouble ratePeriod() {
    return equations.ratePeriod();
  }

  @Override
  public boolean addsNoise(int variable) {
    int own = variable - moves.poseVariables();
    return own < 0 ? slip > 0 : equations.addsNoise(own);
  }

  @Override
  public boolean keepsMean(int variable) {
    int own = variable - moves.poseVariables();
    return own >= 0 && equations.keepsMean(own);
  }
}
