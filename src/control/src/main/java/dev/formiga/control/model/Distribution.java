package dev.formiga.control.model;

import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Lists;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjDoubleConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A distribution over a finite space, or over ranges with no grid. It may depend on some
 * <i>given</i> variables such as t. Its expressions read <i>slots</i>: the space's own variables,
 * then the given ones.
 */
public final class Distribution {
  private final Location location;
  private final Space space;
  private final Scope scope;
  private final int givens;
  private final List<String> slots;
  private final Optional<Formula> forbid;
  private final List<double[]> logTables;
  private final List<StateWeights> byState;
  private final Map<String, NormalFormula> normals;
  private final List<MixturePart> parts;
  private final Optional<Formula> cost;
  private final Optional<Sample> sample;
  private final LogFactor[] factors;
  private final Set<String> names = new HashSet<>();

  /** One part of a mixture. */
  public static final class MixturePart {
    private final double weight;
    private final Distribution distribution;

    /** What normalises the part before it is mixed, or null if it is mixed as it is. */
    private final @Nullable LogMass logMass;

    private MixturePart(double weight, boolean isShare, Distribution distribution) {
      this.weight = weight;
      this.distribution = distribution;
      logMass = isShare ? new LogMass(distribution) : null;
      if (logMass != null
          && distribution.space.size() > 0
          && logMass.isConstant()
          && logMass.at(new double[distribution.slots.size()]) == Double.NEGATIVE_INFINITY)
        throw distribution.empty();
    }

    /** What the part is multiplied by. */
    public double weight() {
      return weight;
    }

    /** Whether the part is normalised first, so that its weight is its share. */
    public boolean isShare() {
      return logMass != null;
    }

    /** The part itself. */
    public Distribution distribution() {
      return distribution;
    }

    /** The part's own log weight at a point, which need not be finite. */
    public double logWeight(int index, double[] slots) {
      double log = distribution.logProduct(index, slots);
      if (logMass == null || log == Double.NEGATIVE_INFINITY) return log;
      double mass = logMass.at(slots);
      return mass == Double.NEGATIVE_INFINITY ? mass : log - mass;
    }
  }

  private Distribution(Builder builder) {
    location = builder.location;
    space = builder.space;
    scope = builder.scope;
    slots = builder.slots;
    givens = slots.size() - space.dimension();
    forbid = builder.forbid;
    logTables = List.copyOf(builder.logTables);
    byState = List.copyOf(builder.byState);
    normals = new LinkedHashMap<>(builder.normals);
    parts = List.copyOf(builder.parts);
    cost = builder.cost;
    sample = builder.sample;
    Function<Formula, Expression> bind =
        formula -> {
          Expression bound = formula.bind(slots, builder.scope);
          names.addAll(bound.names());
          return bound;
        };
    List<LogFactor> all = new ArrayList<>();
    forbid.map(bind).ifPresent(condition -> all.add(LogFactor.forbidding(condition)));
    for (double[] logs : logTables) all.add((index, at) -> logs[index]);
    for (StateWeights table : byState) {
      all.add((index, at) -> table.logWeight(index, at, space.dimension()));
      names.addAll(table.states().variables());
    }
    normals.forEach(
        (name, law) ->
            all.add(
                LogFactor.normal(
                    space,
                    space.variables().indexOf(name),
                    bind.apply(Formula.parse(name, location)),
                    bind.apply(law.mean()),
                    bind.apply(law.std()))));
    if (!parts.isEmpty()) all.add(LogFactor.mixture(parts.toArray(new MixturePart[0])));
    cost.map(bind).ifPresent(price -> all.add((index, at) -> -price.evaluate(at)));
    factors = all.toArray(new LogFactor[0]);
    for (MixturePart part : parts) names.addAll(part.distribution.names);
  }

  /**
   * Makes the distribution that {@code factors} describes.
   *
   * @param given the names of the variables that it may depend on
   */
  public static Distribution of(
      Location location, Space space, List<String> given, Scope scope, Consumer<Builder> factors) {
    List<String> slots = Stream.concat(space.variables().stream(), given.stream()).toList();
    Builder builder = new Builder(location, space, slots, scope);
    factors.accept(builder);
    return new Distribution(builder);
  }

  /** This distribution with other meanings for the constants that its expressions name. */
  public Distribution withScope(Scope scope) {
    Builder builder = new Builder(location, space, slots, scope);
    builder.forbid = forbid;
    builder.logTables.addAll(logTables);
    builder.byState.addAll(byState);
    normals.forEach(builder::normal);
    for (MixturePart part : parts)
      builder.parts.add(
          new MixturePart(part.weight, part.isShare(), part.distribution.withScope(scope)));
    builder.cost = cost;
    builder.sample = sample;
    return new Distribution(builder);
  }

  /** A forbidden point ends the product at once, so other factors need not be defined there. */
  private double logProduct(int index, double[] slots) {
    double sum = 0;
    for (int i = 0; i < factors.length && sum != Double.NEGATIVE_INFINITY; i++)
      sum += factors[i].at(index, slots);
    return sum;
  }

  /** Where it stands in the scenario. */
  public Location location() {
    return location;
  }

  /** The condition under which a point has no weight, apart from those in a mixture's parts. */
  public Optional<Formula> forbid() {
    return forbid;
  }

  /** The expression c of its factor exp(−c). */
  public Optional<Formula> cost() {
    return cost;
  }

  /** The parts of its mixture, or none. */
  public List<MixturePart> parts() {
    return parts;
  }

  /** The normal of each variable that has one. */
  @SuppressWarnings("exports") // Only Formiga's own modules read formulas.
  public Map<String, NormalFormula> normals() {
    return Collections.unmodifiableMap(normals);
  }

  /** Whether it has no factor but its {@link #normals}. */
  public boolean hasOnlyNormals() {
    return factors.length == normals.size() && sample.isEmpty();
  }

  /** Whether it has no factor but the mixture of its {@link #parts}. */
  public boolean hasOnlyParts() {
    return factors.length == 1 && !parts.isEmpty() && sample.isEmpty();
  }

  /** Whether it is nothing but a table of points. */
  public boolean hasOnlySample() {
    // Such a table is a factor only where there are members for it to weigh.
    return sample.isPresent() && factors.length == (space.size() > 0 ? 1 : 0);
  }

  /** Gives each point that has weight in its table of points, with its share of that table. */
  public void forEachSampled(ObjDoubleConsumer<double[]> action) {
    sample.ifPresent(table -> table.forEach(action));
  }

  /** What the names in its expressions mean. */
  @SuppressWarnings("exports") // Only Formiga's own modules read a scope.
  public Scope scope() {
    return scope;
  }

  /** Each variable's normal if it is only normals that name no variable, and otherwise nothing. */
  public Map<String, NormalFormula> plainNormals() {
    boolean plain =
        hasOnlyNormals()
            && normals.values().stream()
                .noneMatch(law -> slots.stream().anyMatch(slot -> law.uses(slot, scope)));
    return plain ? normals() : Map.of();
  }

  /**
   * Draws the very points of its table, if it is nothing but a table of points.
   *
   * @param discrete for each variable, whether it only ever holds the values of its grid
   */
  public Optional<InitialStateSampler> exactSampler(boolean[] discrete) {
    return sample.filter(only -> hasOnlySample()).map(only -> only.sampler(discrete));
  }

  /** The space whose members it weighs. */
  public Space space() {
    return space;
  }

  /** The names of its slots. */
  public List<String> slots() {
    return slots;
  }

  /** Whether an expression in it names the variable. */
  public boolean uses(String variable) {
    return names.contains(variable);
  }

  /**
   * Whether some weight comes from a list, names or a picture, and so is no function of the
   * variables.
   */
  public boolean isListed() {
    return !logTables.isEmpty()
        || sample.isPresent()
        || !byState.isEmpty()
        || parts.stream().anyMatch(part -> part.distribution.isListed());
  }

  /**
   * The unnormalised log weight of a member whose coordinates are in the slots. They may lie
   * between members; listed weights then come from {@code index}.
   */
  public double logWeight(int index, double[] slots) {
    double log = logProduct(index, slots);
    if (log < Double.POSITIVE_INFINITY) return log;
    throw location.error(
        "the weight of "
            + location.path()
            + " is "
            + Numbers.show(log)
            + " at "
            + space.describe(slots),
        "Keep its expressions finite and each std above 0, or forbid that point");
  }

  /**
   * Writes every member's log probability, for the given variables' values.
   *
   * @return false, with −∞ everywhere, if no member has any weight
   */
  public boolean logProbabilities(double[] given, double[] out) {
    double[] slots = new double[space.dimension() + givens];
    System.arraycopy(given, 0, slots, space.dimension(), givens);
    double top = Double.NEGATIVE_INFINITY;
    for (int index = 0; index < out.length; index++) {
      if (!names.isEmpty()) space.point(index, slots, 0);
      out[index] = logWeight(index, slots);
      top = Math.max(top, out[index]);
    }
    if (top == Double.NEGATIVE_INFINITY) return false;
    double sum = 0;
    for (double log : out) sum += Math.exp(log - top);
    double logSum = Math.log(sum);
    for (int index = 0; index < out.length; index++) out[index] = out[index] - top - logSum;
    return true;
  }

  /** Every member's log probability. A distribution with no weight anywhere is refused. */
  public double[] logProbabilities(double... given) {
    double[] logs = new double[space.size()];
    if (!logProbabilities(given, logs)) throw empty();
    return logs;
  }

  /** {@link #logProbabilities(double...)} of an ideal whose only given variable in use is t. */
  public double[] logProbabilitiesAt(int t) {
    double[] given = new double[givens];
    given[givens - 1] = t;
    return logProbabilities(given);
  }

  /**
   * The mean of each variable's normal, or else 0, for an ideal whose only given variable in use is
   * t.
   */
  public double[] meansAt(int t) {
    double[] at = new double[slots.size()];
    at[at.length - 1] = t;
    double[] means = new double[space.dimension()];
    normals.forEach(
        (name, law) -> {
          int v = space.variables().indexOf(name);
          means[v] = space.wrap(v, law.mean().bind(slots, scope).evaluate(at));
        });
    return means;
  }

  /** Whether it prefers some values of one of its space's variables to others. */
  public boolean concerns(int variable) {
    return isListed() || uses(space.variables().get(variable));
  }

  /** Every member's probability. A distribution with no weight anywhere is refused. */
  public double[] probabilities(double... given) {
    return Arrays.stream(logProbabilities(given)).map(Math::exp).toArray();
  }

  private InputException empty() {
    return location.error(
        location.path() + " gives no weight to anything",
        "Give some member a weight above 0, or forbid less");
  }

  /**
   * States a distribution as a product of factors, which need not sum to 1. With no factor it is
   * uniform. Expressions may name the space's variables, the given ones and the plant's constants.
   */
  public static final class Builder {
    private final Location location;
    private final Space space;
    private final List<String> slots;
    private final Scope scope;
    private final List<double[]> logTables = new ArrayList<>();
    private final List<StateWeights> byState = new ArrayList<>();
    private final Map<String, NormalFormula> normals = new LinkedHashMap<>();
    private final List<MixturePart> parts = new ArrayList<>();
    private Optional<Formula> forbid = Optional.empty();
    private Optional<Formula> cost = Optional.empty();
    private Optional<Sample> sample = Optional.empty();

    private Builder(Location location, Space space, List<String> slots, Scope scope) {
      this.location = location;
      this.space = space;
      this.slots = slots;
      this.scope = scope;
    }

    /** The space whose points are weighed. */
    public Space space() {
      return space;
    }

    /** Multiplies by a weight for each point, in the space's order. */
    public Builder weights(double... weights) {
      Checks.count(location, weights.length, space.size());
      double[] logs = new double[weights.length];
      Arrays.setAll(logs, i -> Math.log(weight(location.item(i), weights[i])));
      logTables.add(logs);
      return this;
    }

    /** Multiplies by a weight for each named point, and by {@code others} for the rest. */
    public Builder weights(Map<String, Double> byName, double others) {
      double[] weights = Vectors.filled(space.size(), weight(location.near("others"), others));
      byName.forEach(
          (name, weight) -> {
            Location at = location.near("weights").near(name);
            weights[Checks.index(at, name, space)] = weight(at, weight);
          });
      return weights(weights);
    }

    /**
     * Multiplies an ideal action by weights that depend on the state, such as how often each action
     * was demonstrated there.
     *
     * @param states the plant's
     * @param weights a weight for each action, by the state's position. At a state that is left out
     *     they are all 1
     */
    public Builder weightsByState(Space states, Map<Integer, double[]> weights) {
      if (!slots
          .subList(space.dimension(), slots.size())
          .equals(Lists.plus(states.variables(), "t")))
        throw location.error(
            location.path() + " does not depend on these states", "Give them to an ideal action");
      Map<Integer, double[]> logs = new HashMap<>();
      weights.forEach(
          (state, row) -> {
            Checks.whole(location, state, 0, states.size() - 1);
            Checks.count(location, row.length, space.size());
            logs.put(state, Arrays.stream(row).map(w -> Math.log(weight(location, w))).toArray());
          });
      byState.add(new StateWeights(states, logs));
      return this;
    }

    /**
     * Multiplies by shares that are each spread evenly over a zone, a named point or a named value.
     *
     * @param others the total for all other points
     */
    public Builder shares(Map<String, Double> byName, double others) {
      return weights(
          new Shares(space, scope)
              .weights(byName, weight(location.near("others"), others), location.near("shares")));
    }

    /**
     * Multiplies by the spread of some weighted points. One that lies between the points of a grid
     * is split linearly between them.
     */
    public Builder sample(List<double[]> points, double[] weights) {
      Location at = location.near("file");
      Checks.count(at, weights.length, points.size());
      for (int i = 0; i < weights.length; i++) {
        weight(at, weights[i]);
        Checks.count(at, points.get(i).length, space.dimension());
        Optional<String> problem = problemWith(points.get(i));
        if (problem.isPresent()) throw at.error(problem.get(), "Correct that point");
      }
      sample = Optional.of(new Sample(space, points, weights));
      if (space.size() > 0) return weights(sample.get().spread());
      if (Arrays.stream(weights).noneMatch(weight -> weight > 0))
        throw at.error(at.path() + " has no point with a weight above 0", "Add one");
      return this;
    }

    /** Why {@link #sample} would refuse a point, if it would. */
    public Optional<String> problemWith(double[] point) {
      return Sample.problem(space, point);
    }

    /** What may have a normal density: the variables, and on a map its {@code x} and {@code y}. */
    public List<String> normalNames() {
      boolean metres = space instanceof CellSpace map && map.frame() != null;
      return Stream.concat(space.variables().stream(), metres ? Stream.of("x", "y") : Stream.of())
          .toList();
    }

    /** Sets a variable's normal density. */
    public Builder normal(String variable, double mean, double std) {
      return normal(variable, Double.toString(mean), Double.toString(std));
    }

    /** Sets a variable's normal density, whose mean and standard deviation are expressions. */
    public Builder normal(String variable, String mean, String std) {
      Checks.keys(location.near("normal"), List.of(variable), normalNames());
      return normal(
          variable, NormalFormula.parse(mean, std, location.near("normal").near(variable)));
    }

    private Builder normal(String variable, NormalFormula law) {
      Formula mean = law.mean().forValueOf(variable);
      mean.bind(slots, scope);
      // A first state with no grid is only drawn from, so it needs no density and may be certain.
      boolean mayBeCertain = space.size() == 0 && slots.size() == space.dimension();
      if (law.std().bind(slots, scope) instanceof Expression.Constant std
          && !(std.value() > 0 || (mayBeCertain && std.value() == 0))) {
        String path = location.near("normal").near(variable).path();
        throw law.std().location().error(path + ".std is not above 0", "Give it some spread");
      }
      normals.put(variable, new NormalFormula(mean, law.std()));
      return this;
    }

    /** Adds a part to the distribution's mixture. It is not normalised before it is weighted. */
    public Builder part(double weight, Consumer<Builder> factors) {
      return part(weight, false, factors);
    }

    /** Adds a part to the distribution's mixture, which is normalised and then gets its share. */
    public Builder share(double share, Consumer<Builder> factors) {
      return part(share, true, factors);
    }

    private Builder part(double weight, boolean isShare, Consumer<Builder> factors) {
      Location at = location.near("mixture").item(parts.size());
      Builder part = new Builder(at, space, slots, scope);
      factors.accept(part);
      parts.add(
          new MixturePart(
              weight(at.near(isShare ? "share" : "weight"), weight),
              isShare,
              new Distribution(part)));
      return this;
    }

    /** Sets the expression c of the factor exp(−c). */
    public Builder cost(String expression) {
      cost = checked("cost", expression);
      return this;
    }

    /** Sets the condition under which a point has no weight. */
    public Builder forbid(String condition) {
      forbid = checked("forbid", condition);
      return this;
    }

    private Optional<Formula> checked(String key, String text) {
      Formula formula = Formula.parse(text, location.near(key));
      formula.bind(slots, scope);
      return Optional.of(formula);
    }

    private static double weight(Location at, double weight) {
      return Checks.within(at, weight, 0, Double.POSITIVE_INFINITY);
    }
  }
}
