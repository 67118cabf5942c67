package dev.formiga.control.scenario;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Lists;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Makes and checks the families of laws for one plant. docs/scenarios.md describes each. */
public final class FamilyBuilder {
  /** How far a sum of bounds may miss 1 by rounding. */
  private static final double ROUNDING = 1e-12;

  private final Location location;
  private final Plant plant;
  private final Space actions;

  FamilyBuilder(Location location, Plant plant) {
    this.location = location;
    this.plant = plant;
    this.actions = plant.actions();
  }

  /** The linear laws with this covariance, for a linear plant. */
  public Family covariance(double[][] rows) {
    Location at = location.near("covariance");
    if (plant.linearModel().isEmpty())
      throw at.error("only a linear plant's law has a covariance to fix", "Remove it");
    return new Family.FixedCovariance(
        MultivariateNormal.requireDefinite(
            MultivariateNormal.covariance(rows, actions.dimension(), at), at));
  }

  /** Refuses a family, by its name in a scenario file, if the plant cannot have it. */
  public void requireSupported(String family) {
    Location at = location.near("family");
    if (actions.dimension() == 0)
      throw location.error(
          "the plant has no action to choose", "Give it one, or remove controller");
    if (family.equals("affine") && plant.linearModel().isPresent()) return;
    if (family.equals("affine") != plant.isGridless()) {
      throw at.error(
          plant.isGridless()
              ? "a plant of equations with no grid takes only the affine family"
              : "the affine family is for a linear plant, or for equations with no grid",
          plant.isGridless() ? "Use affine" : "Write the plant as equations with no points");
    }
    if (plant.isGridless()) return;
    if (!(plant instanceof FinitePlant)) {
      if (family.equals("gaussian")) return;
      throw at.error(
          "the " + family + " family on a " + plant.type() + " plant is not supported",
          "Use gaussian or affine, or describe the plant by equations");
    }
    if (!family.equals("gaussian")) return;
    if (plant.discretization().isEmpty()) {
      throw at.error(
          "the gaussian family on a plant with discrete actions is not supported",
          "Use the exponential family");
    }
    for (Axis axis : plant.discretization().get().actions().axes()) {
      if (axis.isRange()) continue;
      throw at.error(
          "a gaussian law is continuous, and the action "
              + Names.quote(axis.name())
              + " has listed values",
          "Give it a range and points, or use the exponential family");
    }
  }

  /**
   * The normal laws about a locally optimal path. It is the default for a plant with no grid.
   *
   * @param guess the first path's actions, by name, as expressions in t and the state
   * @param maxDeviation by name, how far a state variable may be from the path for the law to hold
   * @param starts the number of first paths to search from, or 0 to leave that to the design
   */
  public Family affine(Map<String, String> guess, Map<String, Double> maxDeviation, int starts) {
    requireSupported("affine");
    Checks.keys(location.near("guess"), guess.keySet(), actions.variables());
    Location limits = location.near("max_deviation");
    Checks.keys(limits, maxDeviation.keySet(), plant.states().variables());
    maxDeviation.forEach((name, most) -> Checks.positive(limits.near(name), most));
    List<String> slots = Lists.plus(plant.states().variables(), "t");
    Map<String, Formula> formulas = new HashMap<>();
    guess.forEach(
        (name, text) -> {
          Formula formula = Formula.parse(text, location.near("guess").near(name));
          formula.bind(slots, plant.scope());
          formulas.put(name, formula);
        });
    return new Family.AboutPath(
        Map.copyOf(formulas),
        Map.copyOf(maxDeviation),
        Checks.whole(location.near("starts"), starts, 0, Family.AboutPath.MAX_STARTS));
  }

  /** The laws that keep each action's probability from its {@code min} to its {@code max}. */
  public Family bounds(double[] min, double[] max) {
    requireSupported("categorical");
    requireProbabilities(location.near("min"), min);
    requireProbabilities(location.near("max"), max);
    for (int u = 0; u < min.length; u++) {
      if (min[u] <= max[u]) continue;
      throw location
          .near("min")
          .error(
              "no law meets the bounds: "
                  + Names.quote(actions.name(u))
                  + " has min "
                  + Numbers.show(min[u])
                  + " and max "
                  + Numbers.show(max[u]),
              "Keep min at or below max");
    }
    double minSum = Arrays.stream(min).sum();
    double maxSum = Arrays.stream(max).sum();
    if (minSum > 1 + ROUNDING)
      throw location
          .near("min")
          .error(
              "no law meets the bounds: controller.min sums to " + Numbers.show(minSum),
              "Lower it until it sums to at most 1");
    if (maxSum < 1 - ROUNDING)
      throw location
          .near("max")
          .error(
              "no law meets the bounds: controller.max sums to " + Numbers.show(maxSum),
              "Raise it until it sums to at least 1");
    return new Family.Bounds(
        Arrays.stream(min).boxed().toList(), Arrays.stream(max).boxed().toList());
  }

  private void requireProbabilities(Location at, double[] limits) {
    Checks.count(at, limits.length, actions.size());
    for (double limit : limits) Checks.within(at, limit, 0, 1);
  }

  /** The blends of fixed behaviours, each a distribution over the actions given the state. */
  public Family mixture(List<Consumer<Distribution.Builder>> behaviours) {
    requireSupported("mixture");
    Location list = terms("components", behaviours.size());
    List<Distribution> components = new ArrayList<>();
    List<String> given = plant.states().variables();
    ErrorCollector problems = new ErrorCollector();
    for (int i = 0; i < behaviours.size(); i++) {
      Location item = list.item(i);
      Consumer<Distribution.Builder> factors = behaviours.get(i);
      problems.check(
          () -> {
            Distribution component = Distribution.of(item, actions, given, plant.scope(), factors);
            if (given.stream().noneMatch(component::uses))
              component.logProbabilities(new double[given.size()]);
            components.add(component);
          });
    }
    problems.throwIfAny();
    return new Family.Mixture(List.copyOf(components));
  }

  /** The laws c ∝ C·exp(θ·φ), whose features φ are expressions of the state and the action. */
  public Family exponential(String... expressions) {
    requireSupported("exponential");
    List<String> features = features(expressions, plant.variables());
    for (int i = 0; i < expressions.length; i++) {
      Location item = location.near("features").item(i);
      if (namesAction(Formula.parse(expressions[i], item))) continue;
      String hint =
          actions instanceof NamedSpace
              ? "a test such as ("
                  + actions.variables().get(0)
                  + " == 1), which counts the actions from 0"
              : Names.list(actions.variables());
      throw item.error(
          "the feature "
              + Names.quote(expressions[i])
              + " names no action variable, so it cannot change the law",
          "Multiply it by " + hint);
    }
    return new Family.Exponential(features, List.of(expressions));
  }

  /** The normal laws whose mean is linear in these expressions of the state. */
  public Family gaussian(String... expressions) {
    requireSupported("gaussian");
    return new Family.Gaussian(
        features(expressions, plant.states().variables()), List.of(expressions));
  }

  private List<String> features(String[] expressions, List<String> slots) {
    Location list = terms("features", expressions.length);
    List<String> texts = new ArrayList<>();
    ErrorCollector problems = new ErrorCollector();
    for (int i = 0; i < expressions.length; i++) {
      String text = expressions[i];
      Location item = list.item(i);
      problems.check(() -> texts.add(feature(Formula.parse(text, item), slots)));
    }
    problems.throwIfAny();
    return List.copyOf(texts);
  }

  /**
   * The text with each constant and named expression written out, so that a controller file stands
   * alone. It may still name t and the signals that change, whose values the file holds.
   */
  private String feature(Formula formula, List<String> slots) {
    Location item = formula.location();

    if (namesAction(formula) && !slots.containsAll(actions.variables())) {
      throw item.error(
          "the feature " + Names.quote(formula.text()) + " names an action",
          "A gaussian law's mean depends on the state alone: name only " + Names.list(slots));
    }
    List<String> kept = new ArrayList<>(slots);
    kept.addAll(plant.scope().changingNames());
    return formula.standaloneText(kept, plant.scope());
  }

  private boolean namesAction(Formula formula) {
    return actions.variables().stream().anyMatch(formula.names(plant.scope())::contains);
  }

  private Location terms(String key, int count) {
    Location list = location.near(key);
    if (count == 0) throw list.error(list.path() + " is empty", "List at least one");
    Limits.require(list.place(), count, Family.MAX_TERMS, key, "List fewer");
    return list;
  }
}
