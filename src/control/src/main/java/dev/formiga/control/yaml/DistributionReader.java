package dev.formiga.control.yaml;

import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Distribution;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads the forms of a distribution over a finite space, or over ranges with no grid. */
final class DistributionReader {
  private static final List<String> FORMS =
      List.of(
          "weights", "shares", "picture", "file", "others", "normal", "mixture", "cost", "forbid");

  private DistributionReader() {}

  /** The factors that a node states. They are read when they are given to a builder. */
  static Consumer<Distribution.Builder> factors(Node node) {
    return builder -> {
      if (node.isText()) node.choice("uniform");
      else if (node.isList() && builder.space().size() == 0) throw needsGrid(node);
      else if (node.isList()) builder.weights(node.numbers(builder.space().size()));
      else product(node.allow(FORMS), builder);
    };
  }

  private static InputException needsGrid(Node node) {
    return node.error(
        node.path() + " gives a weight to each point of a grid, and these variables have no grid",
        "Give each variable a normal. For initial, a file of states will also do");
  }

  private static void product(Node node, Distribution.Builder builder) {
    for (String key : List.of("weights", "shares", "picture")) {
      if (node.has(key) && builder.space().size() == 0) throw needsGrid(node.get(key));
    }
    double others =
        node.find("others").map(given -> given.number(0, Double.POSITIVE_INFINITY)).orElse(0.0);
    if (node.has("others") && Stream.of("weights", "shares", "picture").noneMatch(node::has)) {
      throw node.get("others")
          .error(
              "\"others\" has nothing to complete in " + node.path(),
              "Add weights, shares or a picture, or remove it");
    }
    KeyReader keys = new KeyReader(node);
    keys.read("forbid", form -> builder.forbid(form.text()));
    keys.read("weights", form -> builder.weights(form.numbersByKey(), others));
    keys.read(
        "picture", form -> builder.weights(PictureReader.read(form, builder.space(), others)));
    keys.read("shares", form -> builder.shares(form.numbersByKey(), others));
    keys.read("file", form -> SampleReader.read(form, builder));
    keys.read("normal", form -> normals(form, builder));
    keys.read("mixture", form -> mixture(form, builder));
    keys.read("cost", form -> builder.cost(form.text()));
    keys.throwIfAny();
  }

  private static void normals(Node node, Distribution.Builder builder) {
    node.allow(builder.normalNames())
        .entries()
        .forEach(
            (variable, law) ->
                builder.normal(
                    variable, law.allow("mean", "std").get("mean").text(), law.get("std").text()));
  }

  private static void mixture(Node node, Distribution.Builder builder) {
    List<String> keys = new ArrayList<>(FORMS);
    keys.addAll(List.of("weight", "share"));
    // A sum of no parts gives no weight to anything.
    if (node.items().isEmpty() && builder.space().size() == 0)
      throw node.error(node.path() + " has no parts", "Add one");
    if (node.items().isEmpty()) builder.weights(new double[builder.space().size()]);
    for (Node item : node.items()) {
      String key = item.allow(keys).either("weight", "share");
      if (key.equals("share")) builder.share(item.get(key).number(), part -> product(item, part));
      else builder.part(item.get(key).number(), part -> product(item, part));
    }
  }
}
