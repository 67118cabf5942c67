package dev.formiga.simulator.metrics;

import dev.formiga.control.check.Forbid;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import dev.formiga.simulator.context.SimulatedPlant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The states, moves or actions that one ideal, or one of the scenario's own conditions, forbids. A
 * point is given as {@link Forbid#slots}. Threads may share one.
 *
 * <p>The design sees only the grid's points, so a continuous plant may cross into the set by up to
 * a spacing under a perfect law. A breach is <i>deep</i> if no allowed grid point is within a
 * spacing of it in every variable. Discrete variables are never rounded, so they must match.
 */
public final class ForbiddenSet {
  /** When the set is checked. */
  public enum Trigger {
    /** It is checked on each state from step 1 on. */
    STATE,
    /** It is checked on each move, since its condition also names the step before or the action. */
    MOVE,
    /** It is checked on each agent's action, with the state that the action is taken in. */
    ACTION,
    /** It is checked on the mean action that a shared plant feels, with that plant's state. */
    MEAN_ACTION;

    /** Whether it applies at steps 0 to T − 1, and not at 1 to T. */
    boolean isOnActions() {
      return this == ACTION || this == MEAN_ACTION;
    }
  }

  final String name;
  final String text;
  final Trigger trigger;

  /** An expression that is nonzero inside the set, or null if the set is a list of states. */
  final @Nullable Expression condition;

  private final boolean isCost;
  private final Predicate<double[]> test;
  private final List<Continuous> continuous = new ArrayList<>();

  /** A variable that the set depends on, and that may lie between its axis's points. */
  private record Continuous(int slot, Axis axis) {}

  private ForbiddenSet(
      String name,
      String text,
      Trigger trigger,
      boolean isCost,
      @Nullable Expression condition,
      Predicate<double[]> test) {
    this.name = name;
    this.text = text;
    this.trigger = trigger;
    this.isCost = isCost;
    this.condition = condition;
    this.test = test;
  }

  /**
   * The sets of a scenario's {@code forbid} keys, and that of the states with a weight of 0. An
   * ideal's come from the scenario as written, since true constants do not change what is wanted.
   */
  static List<ForbiddenSet> of(SimulatedPlant plant, Law law, Scenario written) {
    if (!(plant.scenario.ideals() instanceof Ideals.Finite ideals) || !plant.isFinite())
      return List.of();
    List<Continuous> variables = continuous(plant, law);
    List<ForbiddenSet> sets = new ArrayList<>();
    for (Forbid forbid : Forbid.inForce(written))
      sets.add(of(plant.scenario, forbid, false, variables));
    for (Forbid forbid : Forbid.costs(plant.scenario, plant.varied))
      sets.add(of(plant.scenario, forbid, true, variables));
    Distribution ideal = ideals.state();
    // A density's zeros say where the fleet should end up, and no law can keep every agent out.
    if (ideal != null
        && ideal.isListed()
        && !ideals.conditional()
        && written.objective().flatMap(Objective::firstTargetStep).isEmpty())
      addUnweighted(plant, written, ideal, variables, sets);
    return List.copyOf(sets);
  }

  /** The sets of a scenario's {@code forbid} keys that name only the state and t. */
  public static List<ForbiddenSet> ofStates(Scenario scenario) {
    if (!(scenario.ideals() instanceof Ideals.Finite)) return List.of();
    List<Continuous> variables =
        scenario.plant().hasExactKernel() ? List.of() : continuousStates(scenario, List.of());
    return Stream.concat(
            Forbid.inForce(scenario).stream().map(forbid -> of(scenario, forbid, false, variables)),
            Forbid.costs(scenario).stream().map(forbid -> of(scenario, forbid, true, variables)))
        .filter(set -> set.trigger == Trigger.STATE)
        .toList();
  }

  private static ForbiddenSet of(
      Scenario scenario, Forbid forbid, boolean isCost, List<Continuous> variables) {
    Expression condition = forbid.condition();
    Set<String> named = condition.names();
    List<String> slots = forbid.slots();
    boolean move =
        slots.subList(scenario.plant().states().dimension(), slots.size() - 1).stream()
            .anyMatch(named::contains);
    Trigger ofActions = isCost && scenario.isAveraged() ? Trigger.MEAN_ACTION : Trigger.ACTION;
    Trigger trigger =
        forbid.subject() == Forbid.Subject.ACTION ? ofActions : move ? Trigger.MOVE : Trigger.STATE;
    // A condition that is not a number counts as a breach, since it has not been shown safe.
    ForbiddenSet set =
        new ForbiddenSet(
            forbid.location().path(),
            forbid.text(),
            trigger,
            isCost,
            condition,
            at -> condition.evaluate(at) != 0);
    for (Continuous variable : variables) {
      if (named.contains(slots.get(variable.slot))) set.continuous.add(variable);
    }
    return set;
  }

  /** Adds the states that have no weight at any step, apart from those that a condition forbids. */
  private static void addUnweighted(
      SimulatedPlant plant,
      Scenario written,
      Distribution ideal,
      List<Continuous> variables,
      List<ForbiddenSet> sets) {
    Space states = plant.states;
    double[] at = new double[slots(plant.scenario)];
    at[at.length - 1] = 1;
    double[] logs = ideal.logProbabilitiesAt(1);
    List<Forbid> keys =
        Forbid.keys(written).stream().filter(key -> key.subject() == Forbid.Subject.STATE).toList();
    BitSet unweighted = new BitSet();
    for (int x = 0; x < logs.length; x++) {
      if (logs[x] != Double.NEGATIVE_INFINITY) continue;
      states.point(x, at, 0);
      unweighted.set(x, keys.stream().allMatch(key -> key.condition().evaluate(at) == 0));
    }
    if (unweighted.isEmpty()) return;
    ForbiddenSet set =
        new ForbiddenSet(
            ideal.location().path(),
            "a state of weight 0",
            Trigger.STATE,
            false,
            null,
            point -> {
              int index = states.nearest(point);
              return index < 0 || unweighted.get(index);
            });
    for (Continuous variable : variables) {
      if (variable.slot < states.dimension()) set.continuous.add(variable);
    }
    sets.add(set);
  }

  private static List<Continuous> continuousStates(Scenario scenario, List<String> varied) {
    List<Continuous> all = new ArrayList<>();
    boolean[] discrete = new TruePlant(scenario, varied).discreteVariables();
    for (int v = 0; v < discrete.length; v++) {
      Axis axis = scenario.plant().states().axis(v);
      if (discrete[v] || axis == null) continue;
      all.add(new Continuous(v, axis));
      all.add(new Continuous(discrete.length + v, axis));
    }
    return all;
  }

  private static List<Continuous> continuous(SimulatedPlant plant, Law law) {
    if (plant.onGrid) return List.of();
    List<Continuous> all = continuousStates(plant.scenario, plant.varied);
    for (int v = 0; law.finite().isEmpty() && v < plant.actions.dimension(); v++) {
      Axis axis = plant.actions.axis(v);
      if (axis != null) all.add(new Continuous(2 * plant.states.dimension() + v, axis));
    }
    return all;
  }

  /** What tells this set from the others of a run. */
  List<Object> key() {
    return List.of(name, text, trigger);
  }

  /** This set for a part of a run in which it does not apply. */
  ForbiddenSet suspended() {
    ForbiddenSet none =
        new ForbiddenSet(name, text, trigger, isCost, new Expression.Constant(0), at -> false);
    none.continuous.addAll(continuous);
    return none;
  }

  /** The number of slots in a point. */
  public static int slots(Scenario scenario) {
    return 2 * scenario.plant().states().dimension() + scenario.plant().actions().dimension() + 1;
  }

  /** Where its condition stands in the scenario. */
  public String name() {
    return name;
  }

  /** Its condition as the user wrote it. */
  public String text() {
    return text;
  }

  /** The names of the slots that its condition reads. */
  public Set<String> names() {
    return condition == null ? Set.of() : condition.names();
  }

  /** Whether a point lies in the set, and deep within it. */
  public boolean isDeepBreach(double[] at) {
    return contains(at) && isDeep(at);
  }

  /** Whether it comes from the scenario's own {@code forbid}, and not from an ideal. */
  boolean isCost() {
    return isCost;
  }

  boolean contains(double[] at) {
    return test.test(at);
  }

  /** Whether some breaches may be put down to the grid's spacing. */
  boolean hasTolerance() {
    return !continuous.isEmpty();
  }

  /** Whether a point of the set is a deep breach. The point is left as it was. */
  boolean isDeep(double[] at) {
    return !hasAllowedNeighbour(at, 0);
  }

  /** Tries each grid point within a spacing, for the continuous variables from {@code k} on. */
  private boolean hasAllowedNeighbour(double[] at, int k) {
    if (k == continuous.size()) return !contains(at);
    int slot = continuous.get(k).slot;
    Axis axis = continuous.get(k).axis;
    double value = at[slot];
    if (!Double.isFinite(value)) return false;
    int nearest = axis.nearest(value);
    boolean found = false;
    for (int i = nearest - 1; !found && i <= nearest + 1; i++) {
      // Past an end this takes the other end's point, which is near only on a circle.
      at[slot] = axis.value(Math.floorMod(i, axis.size()));
      found =
          Math.abs(axis.difference(at[slot], value)) <= axis.spacing()
              && hasAllowedNeighbour(at, k + 1);
    }
    at[slot] = value;
    return found;
  }
}
