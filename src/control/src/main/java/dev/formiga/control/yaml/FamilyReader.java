package dev.formiga.control.yaml;

import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.Formula;
import dev.formiga.control.model.MultivariateNormal;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.plants.equations.EquationsPlant;
import dev.formiga.control.model.plants.linear.LinearPlant;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Reads and checks a scenario's {@code controller}. */
public final class FamilyReader {
  /** How far a sum of bounds may miss 1 by rounding. */
  private static final double ROUNDING = 1e-12;

  /** A name that is neither a function nor a number's exponent. */
  private static final Pattern NAME =
      Pattern.compile("(?<![\\p{L}\\p{Nd}_.])[\\p{L}_][\\p{L}\\p{Nd}_]*+(?!\\s*+\\()");

  private final Node node;
  private final Plant plant;
  private final Space actions;

  public FamilyReader(Node node, Plant plant) {
    this.node = node;
    this.plant = plant;
    this.actions = plant.actions();
  }

  public Family read() {
    if (node.isText()) {
      node.choice("free");
      return Family.FREE;
    }
    if (plant instanceof LinearPlant && !node.has("family")) {
      Node given = node.allow("covariance", "family").get("covariance");
      return new Family.FixedCovariance(
          MultivariateNormal.requireDefinite(
              MultivariateNormal.covariance(given, actions.dimension()), given));
    }
    node.allow("family", "min", "max", "components", "features");
    String family =
        node.get("family").choice("free", "categorical", "mixture", "exponential", "gaussian");
    if (family.equals("free")) {
      node.allow("family");
      return Family.FREE;
    }
    if (actions.dimension() == 0)
      throw node.error("the plant has no action to choose", "Give it one, or remove controller");
    if (family.equals("gaussian")) return gaussian();
    if (plant instanceof LinearPlant) {
      throw node.get("family")
          .error(
              "the " + family + " family on a linear plant is not supported",
              "Use gaussian, or describe the plant by equations");
    }
    return switch (family) {
      case "categorical" -> bounds();
      case "mixture" -> mixture();
      default -> exponential();
    };
  }

  private Family bounds() {
    node.allow("family", "min", "max");
    if (!node.has("min") && !node.has("max")) return Family.FREE;
    double[] min = limits("min", 0);
    double[] max = limits("max", 1);
    for (int u = 0; u < min.length; u++) {
      if (min[u] <= max[u]) continue;
      throw node.get("min")
          .error(
              "no law meets the bounds: "
                  + Names.quote(actions.name(u))
                  + " has min "
                  + Numbers.show(min[u])
                  + " and max "
                  + Numbers.show(max[u]),
              "Keep min at or below max");
    }
    double least = Arrays.stream(min).sum();
    double most = Arrays.stream(max).sum();
    if (least > 1 + ROUNDING)
      throw node.get("min")
          .error(
              "no law meets the bounds: controller.min sums to " + Numbers.show(least),
              "Lower it until it sums to at most 1");
    if (most < 1 - ROUNDING)
      throw node.get("max")
          .error(
              "no law meets the bounds: controller.max sums to " + Numbers.show(most),
              "Raise it until it sums to at least 1");
    return new Family.Bounds(
        Arrays.stream(min).boxed().toList(), Arrays.stream(max).boxed().toList());
  }

  /** One number for all actions, a list with one for each, or numbers by name. */
  private double[] limits(String key, double otherwise) {
    double[] limits = new double[actions.size()];
    Arrays.fill(limits, otherwise);
    if (!node.has(key)) return limits;
    Node given = node.get(key);
    if (given.isMap()) {
      given
          .entries()
          .forEach(
              (name, limit) -> limits[Weights.member(actions, name, limit)] = limit.number(0, 1));
    } else if (given.isList()) {
      given.numbers(limits.length);
      Arrays.setAll(limits, u -> given.items().get(u).number(0, 1));
    } else {
      Arrays.fill(limits, given.number(0, 1));
    }
    return limits;
  }

  private Family mixture() {
    List<Distribution> components = new ArrayList<>();
    List<String> given = plant.states().variables();
    ErrorCollector problems = new ErrorCollector();
    for (Node item : terms("components")) {
      problems.check(
          () -> {
            Distribution component = Distribution.read(item, actions, given, plant.constants());
            if (given.stream().noneMatch(component::uses))
              component.logProbabilities(new double[given.size()]);
            components.add(component);
          });
    }
    problems.throwIfAny();
    return new Family.Mixture(List.copyOf(components));
  }

  private Family exponential() {
    List<String> features = features(plant.variables());
    for (Node item : terms("features")) {
      if (actions.variables().stream().anyMatch(Formula.read(item)::uses)) continue;
      String hint =
          actions instanceof NamedSpace
              ? "a test such as ("
                  + actions.variables().get(0)
                  + " == 1), which counts the actions from 0"
              : Names.list(actions.variables());
      throw item.error(
          "the feature "
              + Names.quote(item.text())
              + " names no action variable, so it cannot change the law",
          "Multiply it by " + hint);
    }
    return new Family.Exponential(features);
  }

  private Family gaussian() {
    if (plant instanceof EquationsPlant equations) {
      for (Axis axis : equations.actions().axes()) {
        if (axis.isRange()) continue;
        throw node.get("family")
            .error(
                "a gaussian law is continuous, and the action "
                    + Names.quote(axis.name())
                    + " has listed values",
                "Give it a range and points, or use the exponential family");
      }
    } else if (!(plant instanceof LinearPlant)) {
      throw node.get("family")
          .error(
              "the gaussian family on a plant with discrete actions is not supported",
              "Use the exponential family");
    }
    return new Family.Gaussian(features(plant.states().variables()));
  }

  private List<String> features(List<String> slots) {
    List<String> texts = new ArrayList<>();
    ErrorCollector problems = new ErrorCollector();
    for (Node item : terms("features")) problems.check(() -> texts.add(feature(item, slots)));
    problems.throwIfAny();
    return List.copyOf(texts);
  }

  /** The text with each constant written as its value, so that a controller file stands alone. */
  private String feature(Node item, List<String> slots) {
    Formula formula = Formula.read(item);
    if (formula.uses("t"))
      throw item.error(
          "a feature that names t is not supported",
          "Remove t: the parameters already change with the step");
    if (actions.variables().stream().anyMatch(formula::uses)
        && !slots.containsAll(actions.variables())) {
      throw item.error(
          "the feature " + Names.quote(item.text()) + " names an action",
          "A gaussian law's mean depends on the state alone: name only " + Names.list(slots));
    }
    formula.bind(slots, plant.constants());
    String text =
        NAME.matcher(item.text())
            .replaceAll(
                name ->
                    plant.constants().containsKey(name.group())
                        ? "(" + plant.constants().get(name.group()) + ")"
                        : "$0");
    Limits.require(
        item.place(),
        text.length(),
        Expression.MAX_LENGTH,
        "characters in a feature",
        "Shorten it");
    return text;
  }

  private List<Node> terms(String key) {
    Node list = node.allow("family", key).get(key);
    if (list.items().isEmpty()) throw list.error(list.path() + " is empty", "List at least one");
    Limits.require(list.place(), list.items().size(), Family.MAX_TERMS, key, "List fewer");
    return list.items();
  }
}
