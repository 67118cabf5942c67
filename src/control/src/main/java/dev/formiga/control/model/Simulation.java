package dev.formiga.control.model;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.Signal;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Lists;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.NamedSpace;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/**
 * A scenario's {@code simulation}: how the world differs from the model, and what must hold.
 *
 * @param truth the values of some constants that only the simulated plant feels
 * @param trueSignals the signals that differ from the designed ones
 * @param vary how some constants differ from plant to plant
 * @param requirements in the file's order
 * @param runs how many runs to judge by, or 0 if it does not say
 * @param steps how long a run lasts, or 0 if it does not say
 * @param feedback whether the broadcaster corrects a fleet that tracks a signal
 * @param reference the signal that arrives live, if it is not the one that the design knew
 * @param collisions whether robots block each other, if it says
 */
public record Simulation(
    Map<String, Double> truth,
    List<Signal> trueSignals,
    Map<String, Variation> vary,
    Faults faults,
    List<Requirement> requirements,
    int runs,
    int steps,
    boolean feedback,
    Optional<Reference> reference,
    Optional<Boolean> collisions) {
  /** A world just like the model, with no requirements. */
  public static final Simulation PLAIN =
      new Simulation(
          Map.of(),
          List.of(),
          Map.of(),
          Faults.NONE,
          List.of(),
          0,
          0,
          true,
          Optional.empty(),
          Optional.empty());

  /** The usual length of a run with no end, and the usual cycles of one that repeats or holds. */
  private static final int ENDLESS_STEPS = 1000;

  private static final int CYCLES = 3;

  /** The most runs in a trial. */
  public static final int MAX_RUNS = 10_000_000;

  private static final List<String> FIGURES = List.of("cost", "idle_share", "switches");

  /** The figures of robots on a map. */
  public static final List<String> FLOOR_FIGURES =
      List.of("coverage", "crowding", "waiting_share", "longest_wait");

  /** Something that a trial must show. */
  public sealed interface Requirement {
    /** The figure's name, or the user's name for a condition. */
    String name();

    /** Where it stands in the scenario. */
    Location location();
  }

  /** Limits on a figure. One that is not stated is infinite. */
  public record Limit(String name, Location location, double min, double max)
      implements Requirement {
    /** The limits in words, such as "at least 1 and at most 2". */
    public String rule() {
      StringJoiner rule = new StringJoiner(" and ");
      if (Double.isFinite(min)) rule.add("at least " + Numbers.show(min));
      if (Double.isFinite(max)) rule.add("at most " + Numbers.show(max));
      return rule.toString();
    }
  }

  /** Something that must not happen in a run. */
  public sealed interface Condition extends Requirement {
    /** The condition as it was stated. */
    Formula formula();

    /** The share of runs in which it may happen all the same. */
    double risk();

    @Override
    default Location location() {
      return formula().location();
    }
  }

  /** A condition on t and on the fleet's totals of its outputs, which must be 0 at every step. */
  public record FleetNever(String name, Formula formula, double risk) implements Condition {
    /** Binds it to the outputs with these names, then t. It must name one of them. */
    public Expression bind(List<String> outputs, Plant plant) {
      List<String> slots = Lists.plus(outputs, "t");
      if (outputs.stream().noneMatch(formula.expression().names()::contains)) {
        throw location()
            .error(
                location().path() + " names no output",
                (outputs.isEmpty()
                        ? "State the total in outputs"
                        : "Name one of " + Names.list(outputs))
                    + ". For a condition on each agent, use never");
      }
      return formula.bind(slots, plant.scope());
    }
  }

  /**
   * A condition that must be 0 for every plant at every step.
   *
   * @param condition bound to the state's variables, the action's, then t
   * @param namesAction whether it reads an action variable
   */
  public record Never(
      String name, Formula formula, Expression condition, boolean namesAction, double risk)
      implements Condition {
    /**
     * Binds a condition to a plant. It may compare a named state or action with one of the names.
     */
    static Never of(String name, Formula formula, double risk, Plant plant) {
      Set<String> names = formula.names(plant.scope());
      return new Never(
          name,
          formula,
          formula.bind(plant.slots(), plant.scope()),
          plant.actions().variables().stream().anyMatch(names::contains),
          risk);
    }
  }

  /** The conditions on each plant among the requirements, in order. */
  public List<Never> conditions() {
    return requirements.stream().filter(Never.class::isInstance).map(Never.class::cast).toList();
  }

  /** The conditions on the fleet's totals among the requirements, in order. */
  public List<FleetNever> fleetConditions() {
    return requirements.stream()
        .filter(FleetNever.class::isInstance)
        .map(FleetNever.class::cast)
        .toList();
  }

  /** Whether a requirement limits the figure. */
  public boolean limits(String figure) {
    return limit(figure).isPresent();
  }

  /** The requirement that limits a figure, if there is one. */
  public Optional<Limit> limit(String figure) {
    return requirements.stream()
        .filter(rule -> rule instanceof Limit && rule.name().equals(figure))
        .map(Limit.class::cast)
        .findFirst();
  }

  /** This simulation for a plant that already has its true constants, so that no truth is left. */
  public Simulation withConstantsOf(Plant plant) {
    List<Requirement> rebound =
        requirements.stream()
            .map(
                rule ->
                    rule instanceof Never never
                        ? Never.of(never.name, never.formula, never.risk, plant)
                        : rule)
            .toList();
    return new Simulation(
        Map.of(),
        List.of(),
        vary,
        faults,
        rebound,
        runs,
        steps,
        feedback,
        reference.map(signal -> signal.withConstantsOf(plant)),
        collisions);
  }

  /** The length of a whole run: {@link #steps}, or else what suits the schedule. */
  public int stepsOf(Schedule schedule) {
    if (steps > 0) return steps;
    if (schedule.isEndless()) return ENDLESS_STEPS;
    return schedule.ends()
        ? schedule.horizon()
        : Math.min(Limits.HORIZON, CYCLES * schedule.horizon());
  }

  /** Whether any constant or signal of the simulated world differs from the model's. */
  public boolean hasTruth() {
    return !truth.isEmpty() || !trueSignals.isEmpty();
  }

  /**
   * The figures that a requirement may limit, for a plant, the names of its outputs, and the
   * figures of an objective.
   */
  public static List<String> figures(
      Plant plant, Collection<String> outputs, Collection<String> ofObjective) {
    List<String> figures = new ArrayList<>(FIGURES);
    figures.addAll(ofObjective);
    if (plant.isMixed() || plant.mapMoves().isPresent()) figures.addAll(FLOOR_FIGURES);
    if (!plant.isMixed() && !(plant.states() instanceof NamedSpace))
      plant.states().variables().forEach(name -> figures.add(name + "_rms"));
    for (String name : outputs)
      figures.addAll(List.of(name + "_mean", name + "_peak", name + "_last"));
    return figures;
  }

  /** The refusal of a live reference in a scenario that tracks no signal, to throw. */
  public static InputException untracked(Location reference) {
    return reference.error("simulation.reference needs a track objective", "Add one, or remove it");
  }

  /** States a simulation. Each method matches the key of the same name in docs/simulation.md. */
  public static final class Builder {
    private final Plant plant;
    private final Location location;
    private final Map<String, Double> truth = new LinkedHashMap<>();
    private final Map<String, Signal> trueSignals = new LinkedHashMap<>();
    private final Map<String, Variation> vary = new LinkedHashMap<>();
    private final List<Requirement> requirements = new ArrayList<>();
    private Faults faults = Faults.NONE;
    private int runs;
    private int steps;
    private boolean feedback = true;
    private Optional<Reference> reference = Optional.empty();
    private Optional<Boolean> collisions = Optional.empty();

    /** Starts with a world just like the model. */
    public Builder(Plant plant, Location location) {
      this.plant = plant;
      this.location = location;
    }

    /** Gives some of the plant's constants other values in the simulated world. */
    public Builder truth(Map<String, Double> values) {
      Location at = requireConstants("truth", "replaces", values.keySet());
      values.forEach((name, value) -> truth.put(name, Checks.finite(at.near(name), value)));
      return this;
    }

    /**
     * Gives a signal other values in the simulated world, as in {@code truth("outside", "outside +
     * 3")}. The expression names the signals and the constants as they were designed.
     */
    public Builder truth(String signal, String expression) {
      return truth(
          Signal.of(signal, Formula.parse(expression, location.near("truth").near(signal))));
    }

    /** Gives a signal other values in the simulated world. */
    public Builder truth(Signal signal) {
      Checks.keys(location.near("truth"), List.of(signal.name()), plant.scope().signalNames());
      trueSignals.put(signal.name(), signal.fixedIn(plant.scope()));
      return this;
    }

    /** Scales some constants by a factor Uniform(1 − v, 1 + v) that is drawn for each plant. */
    public Builder vary(Map<String, Double> spreads) {
      requireConstants("vary", "scales", spreads.keySet());
      spreads.forEach((name, spread) -> vary(name, new Variation.Scaled(spread)));
      return this;
    }

    /** Draws a constant afresh for each plant. */
    public Builder vary(String constant, Variation variation) {
      variation.require(requireConstants("vary", "scales", Set.of(constant)).near(constant));
      if (variation.equals(new Variation.Scaled(0))) vary.remove(constant);
      else vary.put(constant, variation);
      return this;
    }

    private Location requireConstants(String key, String verb, Set<String> names) {
      Location at = location.near(key);
      if (plant.constants().isEmpty() && !names.isEmpty()) {
        throw at.error(
            "simulation." + key + " " + verb + " plant.constants, and this plant has none",
            "Remove it. To try a law on another plant, simulate that scenario with its controller");
      }
      Checks.keys(at, names, plant.constants().keySet());
      return at;
    }

    /** Sets what goes wrong. */
    public Builder faults(Faults faults) {
      Location at = location.near("faults");
      faults.link().checked(at);
      faults.agents().checked(at);
      Checks.within(at.near("sensor").near("dropout"), faults.sensing().dropout(), 0, 1);
      if (faults.restart() != -1)
        Checks.whole(at.near("restart"), faults.restart(), 1, Limits.HORIZON);
      this.faults = faults;
      return this;
    }

    /** Requires a figure, such as {@code cost}, to be at most {@code limit}. */
    public Builder require(String figure, double limit) {
      Location at = location.near("require").near(figure);
      return require(figure, Double.NEGATIVE_INFINITY, Checks.finite(at, limit));
    }

    /** Requires a figure to lie from {@code min} to {@code max}. One of them may be infinite. */
    public Builder require(String figure, double min, double max) {
      Location at = location.near("require").near(figure);
      if (!(min <= max)) throw at.error(at.path() + " has a min above its max", "Exchange them");
      if (!Double.isFinite(min) && !Double.isFinite(max))
        throw at.error(at.path() + " has no limit", "Give a min, a max or both");
      requirements.add(new Limit(figure, at, min, max));
      return this;
    }

    /** Requires a condition on the state, the action and t never to hold. */
    public Builder never(String name, String condition) {
      return never(name, condition, 0);
    }

    /** Allows a condition on the state, the action and t to hold in at most a share of the runs. */
    public Builder never(String name, String condition, double risk) {
      Location at = location.near("require").near("never").near(name);
      requirements.add(Never.of(name, Formula.parse(condition, at), risk(at, risk), plant));
      return this;
    }

    /** Requires a condition on t and the fleet's totals of its outputs never to hold. */
    public Builder fleetNever(String name, String condition) {
      return fleetNever(name, condition, 0);
    }

    /** Allows a condition on t and the fleet's totals to hold in at most a share of the runs. */
    public Builder fleetNever(String name, String condition, double risk) {
      Location at = location.near("require").near("fleet_never").near(name);
      requirements.add(new FleetNever(name, Formula.parse(condition, at), risk(at, risk)));
      return this;
    }

    private static double risk(Location condition, double risk) {
      if (risk >= 0 && risk < 1) return risk;
      throw condition
          .near("risk")
          .error(
              "the risk of " + condition.path() + " is not a share below 1",
              "Give the share of runs that may fail, as in 0.01 for 1%");
    }

    /** Sets how many runs to judge by. */
    public Builder runs(int runs) {
      this.runs = Checks.whole(location.near("runs"), runs, 1, MAX_RUNS);
      return this;
    }

    /** Sets how many steps a run lasts. */
    public Builder steps(int steps) {
      this.steps = Checks.whole(location.near("steps"), steps, 1, Limits.HORIZON);
      return this;
    }

    /** Sets whether the broadcaster corrects a fleet that tracks a signal. By default it does. */
    public Builder feedback(boolean feedback) {
      this.feedback = feedback;
      return this;
    }

    /** Sets the signal that arrives live, with a value for each step of the horizon. */
    public Builder reference(double... values) {
      return reference(Reference.of(values, location.near("reference")));
    }

    /** Sets the signal that arrives live. */
    public Builder reference(Reference reference) {
      this.reference = Optional.of(reference);
      return this;
    }

    /** Sets whether a cell of the map holds only one robot, so that robots block each other. */
    public Builder collisions(boolean block) {
      collisions = Optional.of(block);
      return this;
    }

    /** The simulation that has been stated. */
    public Simulation build() {
      vary.forEach(
          (name, variation) -> {
            if (variation.table().isEmpty() || !truth.containsKey(name)) return;
            throw location
                .near("truth")
                .near(name)
                .error(
                    "simulation.vary takes " + name + " from a table, so it has no one true value",
                    "Remove one of the two");
          });
      return new Simulation(
          Collections.unmodifiableMap(new LinkedHashMap<>(truth)),
          List.copyOf(trueSignals.values()),
          Collections.unmodifiableMap(new LinkedHashMap<>(vary)),
          faults,
          List.copyOf(requirements),
          runs,
          steps,
          feedback,
          reference,
          collisions);
    }
  }
}
