package dev.formiga.control.yaml;

import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Plant;
import dev.formiga.control.scenario.FamilyBuilder;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads a scenario's {@code controller}. */
final class FamilyReader {
  private FamilyReader() {}

  static Family read(Node node, Plant plant, FamilyBuilder builder) {
    if (node.isText()) {
      node.choice("free");
      return Family.FREE;
    }
    if (isAffine(node)) return affine(node, plant.actions(), builder);
    if (!(plant instanceof FinitePlant) && !node.has("family"))
      return builder.covariance(
          node.allow("covariance", "family").get("covariance").matrix().values());
    node.allow("family", "min", "max", "components", "features");
    String family =
        node.get("family")
            .choice("free", "categorical", "mixture", "exponential", "gaussian", "affine");
    if (family.equals("free")) {
      node.allow("family");
      return Family.FREE;
    }
    builder.requireSupported(family);
    return switch (family) {
      case "categorical" -> bounds(node.allow("family", "min", "max"), plant.actions(), builder);
      case "mixture" ->
          builder.mixture(terms(node, "components").map(DistributionReader::factors).toList());
      case "exponential" -> builder.exponential(features(node));
      default -> builder.gaussian(features(node));
    };
  }

  /** Whether a {@code controller} asks for the affine family, whose plant has no grid. */
  static boolean isAffine(Node controller) {
    return controller.isMap() && controller.near("family").is("affine");
  }

  private static Family affine(Node node, Space actions, FamilyBuilder builder) {
    node.allow("family", "guess", "max_deviation", "starts");
    return builder.affine(
        node.find("guess").map(guess -> guess(guess, actions.variables())).orElse(Map.of()),
        node.find("max_deviation").map(Node::numbersByKey).orElse(Map.of()),
        node.find("starts")
            .map(starts -> starts.integer(1, Family.AboutPath.MAX_STARTS))
            .orElse(0));
  }

  /** Expressions by the action's name, or a lone action's expression by itself. */
  private static Map<String, String> guess(Node node, List<String> actions) {
    if (node.isText() && actions.size() == 1) return Map.of(actions.get(0), node.text());
    Map<String, String> texts = new LinkedHashMap<>();
    node.entries().forEach((name, value) -> texts.put(name, value.text()));
    return texts;
  }

  private static Family bounds(Node node, Space actions, FamilyBuilder builder) {
    if (!node.has("min") && !node.has("max")) return Family.FREE;
    return builder.bounds(limits(node, "min", 0, actions), limits(node, "max", 1, actions));
  }

  /** One number for all actions, a list with one for each, or numbers by name. */
  private static double[] limits(Node node, String key, double otherwise, Space actions) {
    double[] limits = Vectors.filled(actions.size(), otherwise);
    if (!node.has(key)) return limits;
    Node given = node.get(key);
    if (given.isMap()) {
      given
          .entries()
          .forEach(
              (name, limit) -> limits[Checks.index(limit, name, actions)] = limit.number(0, 1));
    } else if (given.isList()) {
      given.numbers(limits.length);
      Arrays.setAll(limits, u -> given.items().get(u).number(0, 1));
    } else {
      Arrays.fill(limits, given.number(0, 1));
    }
    return limits;
  }

  private static String[] features(Node node) {
    return terms(node, "features").map(Node::text).toArray(String[]::new);
  }

  private static Stream<Node> terms(Node node, String key) {
    return node.allow("family", key).get(key).items().stream();
  }
}
