package dev.formiga.control.expr;

import dev.formiga.control.expr.ValueNames.Enumeration;
import dev.formiga.control.expr.ValueNames.Use;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the names in a scenario's expressions mean: variables, constants, the names of values, named
 * expressions, and signals. A scope is immutable, and each {@code with} method returns a new one.
 * Those that add a name refuse one that already has a meaning.
 */
public final class Scope {
  /** The scope in which only t has a meaning. */
  public static final Scope EMPTY = new Scope();

  private final Set<String> variables = new LinkedHashSet<>(Set.of("t"));
  private final Map<String, Enumeration> enumerations = new LinkedHashMap<>();
  private final Map<String, Double> constants = new LinkedHashMap<>();

  /** The expressions of those constants that follow earlier ones. */
  private final Map<String, Formula> derived = new LinkedHashMap<>();

  private final Map<String, UnknownConstant> unknowns = new LinkedHashMap<>();

  private final Map<String, Formula> expressions = new LinkedHashMap<>();

  /** The names in the expressions' texts. Only one of these can close a cycle. */
  private final Set<String> mentioned = new HashSet<>();

  /** The signals, whose formulas are among the expressions too. */
  private final Map<String, Signal> signals = new LinkedHashMap<>();

  /**
   * What t stands for in a formula, as an expression in the step, or null if it is the step itself.
   */
  private @Nullable Expression time;

  private Scope() {}

  private Scope copy() {
    Scope copy = new Scope();
    copy.variables.addAll(variables);
    copy.enumerations.putAll(enumerations);
    copy.constants.putAll(constants);
    copy.derived.putAll(derived);
    copy.unknowns.putAll(unknowns);
    copy.expressions.putAll(expressions);
    copy.mentioned.addAll(mentioned);
    copy.signals.putAll(signals);
    copy.time = time;
    return copy;
  }

  /** The scope of a plant's variables and constants, whose names are taken as they are. */
  public static Scope of(Collection<String> variables, Map<String, Double> constants) {
    Scope scope = new Scope();
    scope.variables.addAll(variables);
    scope.constants.putAll(constants);
    return scope;
  }

  /** The scope of a plant's variables and constants, and of the names of its states and actions. */
  public static Scope of(Space states, Space actions, Map<String, Double> constants) {
    Scope scope = of(states.variables(), constants);
    scope.variables.addAll(actions.variables());
    if (states instanceof NamedSpace named) scope = scope.withMembers(named, false);
    return actions instanceof NamedSpace named ? scope.withMembers(named, false) : scope;
  }

  /** Adds a name whose value an expression will read from a slot. */
  Scope withVariable(String name, Location at) {
    Scope scope = copyFor(name, at);
    scope.variables.add(name);
    return scope;
  }

  /** Adds a variable of a plant, with the names of its values if it has any. */
  public Scope withVariable(Axis axis, Location at) {
    Scope scope = withVariable(axis.name(), at);
    if (axis.valueNames().isEmpty()) return scope;
    // Several variables may share the name of a value.
    for (String name : axis.valueNames())
      Checks.newName(at, name, setOf(name, scope.isVariable(name) || defines(name)));
    return scope.with(
        new Enumeration(new NamedSpace(axis.name(), axis.valueNames()), Use.ANYWHERE));
  }

  /** Adds a named number. */
  public Scope withConstant(String name, double value, Location at) {
    Scope scope = copyFor(name, at);
    scope.constants.put(name, value);
    return scope;
  }

  /** Adds a constant that is computed from earlier ones, and that changes when they do. */
  public Scope withConstant(String name, Formula value) {
    Scope scope = copyFor(name, value.location());
    scope.constants.put(name, value.constant(this));
    scope.derived.put(name, value);
    return scope;
  }

  /** Adds a constant that a fit looks for. Its value is its guess. */
  public Scope withConstant(UnknownConstant unknown) {
    Scope scope = withConstant(unknown.name(), unknown.guess(), unknown.location());
    scope.unknowns.put(unknown.name(), unknown);
    return scope;
  }

  /**
   * The other constants that are computed from these at any depth, each after those that it names.
   */
  public Map<String, Formula> followersOf(Set<String> names) {
    Set<String> changing = new HashSet<>(names);
    Map<String, Formula> followers = new LinkedHashMap<>();
    derived.forEach(
        (name, formula) -> {
          if (!Collections.disjoint(formula.names(this), changing) && changing.add(name))
            followers.put(name, formula);
        });
    return followers;
  }

  /**
   * This scope with an expression in place of each constant that is computed from an unknown one,
   * so that it follows when the unknown constant is read from a slot.
   */
  public Scope followingUnknowns() {
    Scope scope = copy();
    Map<String, Formula> followers = followersOf(unknowns.keySet());
    scope.constants.keySet().removeAll(followers.keySet());
    scope.derived.keySet().removeAll(followers.keySet());
    scope.expressions.putAll(followers);
    return scope;
  }

  /**
   * Adds a name that stands for an expression. The names in that expression are looked up only when
   * it is bound, so they may be added later. One that leads back to this name is refused.
   */
  public Scope withExpression(String name, Formula formula) {
    Scope scope = copyFor(name, formula.location());
    scope.expressions.put(name, formula);
    scope.mentioned.addAll(formula.expression().names());
    if (scope.mentioned.contains(name)) new Binder(scope, List.of()).visit(name);
    return scope;
  }

  /**
   * Lets expressions compare a space's variable with the names of its members, as in {@code state
   * == broken}. Elsewhere those names are free for other uses.
   *
   * @param numbersAreNames whether {@code state == 17} means the member named 17, not a position
   */
  public Scope withMembers(NamedSpace space, boolean numbersAreNames) {
    return with(new Enumeration(space, numbersAreNames ? Use.COMPARED_WITH_NUMBERS : Use.COMPARED));
  }

  private Scope with(Enumeration enumeration) {
    Scope scope = copy();
    scope.variables.add(enumeration.variable());
    scope.enumerations.put(enumeration.variable(), enumeration);
    return scope;
  }

  /** This scope with other values for some of its constants, and for those that follow them. */
  public Scope withConstants(Map<String, Double> values) {
    Scope scope = copy();
    scope.derived.keySet().removeAll(values.keySet());
    values.forEach(scope.constants::replace);
    scope.derived.forEach((name, formula) -> scope.constants.put(name, formula.constant(scope)));
    return scope;
  }

  private Scope copyFor(String name, Location at) {
    boolean isValue = enumerations().anyMatch(each -> each.use() == Use.ANYWHERE && each.has(name));
    Checks.newName(at, name, setOf(name, isValue || isVariable(name) || defines(name)));
    return copy();
  }

  private static Set<String> setOf(String name, boolean present) {
    return new HashSet<>(present ? Set.of(name) : Set.of());
  }

  /** Refuses every name in the named expressions that has no meaning. */
  public void requireKnownNames() {
    ErrorCollector problems = new ErrorCollector();
    List<String> slots = List.copyOf(variables);
    for (Formula formula : expressions.values())
      problems.check(() -> new Binder(this, slots).requireKnown(formula));
    problems.throwIfAny();
  }

  /** Adds signals. */
  public Scope withSignals(List<Signal> added) {
    Scope scope = this;
    for (Signal signal : added) {
      scope = scope.withExpression(signal.name(), signal.formula());
      scope.signals.put(signal.name(), signal);
    }
    return scope;
  }

  /** This scope with other values for some of its signals, which keep their order. */
  public Scope replacingSignals(List<Signal> others) {
    Scope scope = copy();
    for (Signal signal : others) {
      scope.expressions.replace(signal.name(), signal.formula());
      scope.signals.replace(signal.name(), signal);
    }
    return scope;
  }

  /**
   * This scope for steps that are counted from a later step of a run. In formulas, t is still the
   * run's. A signal's series is read by the step.
   *
   * @param cycle the number of steps after which t starts again, or 0 if it never does
   */
  public Scope startingAt(long first, int cycle) {
    Scope scope = copy();
    scope.time =
        Expression.parse(
            cycle == 0 ? "t + " + first : "mod(t + " + first % cycle + ", " + cycle + ")");
    return scope;
  }

  @Nullable Expression time() {
    return time;
  }

  /** The signals, in the order in which they were added. */
  public List<Signal> signals() {
    return List.copyOf(signals.values());
  }

  /** The names whose values differ from step to step: t, and the signals that depend on it. */
  public List<String> changingNames() {
    return Stream.concat(
            Stream.of("t"),
            signals.values().stream()
                .filter(signal -> signal.changesWithTime(this))
                .map(Signal::name))
        .toList();
  }

  /** The signals' names. */
  public List<String> signalNames() {
    return List.copyOf(signals.keySet());
  }

  /** The constants' values, in the order in which they were added. */
  public Map<String, Double> constants() {
    return Collections.unmodifiableMap(constants);
  }

  /** The constants that a fit looks for, in the order in which they were added. */
  public List<UnknownConstant> unknowns() {
    return List.copyOf(unknowns.values());
  }

  /** Whether the name is a constant, a named expression or a signal. */
  public boolean defines(String name) {
    return constants.containsKey(name) || expressions.containsKey(name);
  }

  boolean isVariable(String name) {
    return variables.contains(name);
  }

  Map<String, Formula> expressions() {
    return Collections.unmodifiableMap(expressions);
  }

  Stream<Enumeration> enumerations() {
    return enumerations.values().stream();
  }

  /** The named values of a variable, which may have the prefix of the step before. */
  @Nullable Enumeration enumeration(String variable) {
    boolean before = variable.startsWith("prev_") && !isVariable(variable) && !defines(variable);
    return enumerations.get(before ? variable.substring("prev_".length()) : variable);
  }
}
