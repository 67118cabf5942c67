package dev.formiga.control.yaml;

import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.model.Formula;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Compiles the forms of a distribution into one log weight. */
public final class Weights {
  private static final List<String> FORMS =
      List.of("weights", "picture", "others", "normal", "mixture", "cost", "forbid");

  private final Space space;
  private final List<String> slots;
  private final Map<String, Double> constants;
  private final Set<String> names = new HashSet<>();
  private boolean listed;

  /** An unnormalised log weight. */
  public interface Term {
    double at(int member, double[] slots);
  }

  public Weights(Space space, List<String> slots, Map<String, Double> constants) {
    this.space = space;
    this.slots = slots;
    this.constants = constants;
  }

  public Set<String> names() {
    return names;
  }

  public boolean isListed() {
    return listed;
  }

  public Term read(Node node) {
    if (node.isText()) {
      node.choice("uniform");
      return (member, at) -> 0;
    }
    if (!node.isList()) return product(node.allow(FORMS));
    node.numbers(space.size());
    return table(node.items().stream().mapToDouble(Weights::weight).toArray());
  }

  /** A forbidden point ends the product at once, so other factors need not be defined there. */
  private Term product(Node node) {
    List<Term> factors = new ArrayList<>();
    ErrorCollector problems = new ErrorCollector();
    double others = node.find("others").map(Weights::weight).orElse(0.0);
    if (node.has("others") && !node.has("weights") && !node.has("picture")) {
      throw node.get("others")
          .error(
              "\"others\" has nothing to complete in " + node.path(),
              "Add weights or a picture, or remove it");
    }
    problems.check(() -> node.find("forbid").ifPresent(form -> factors.add(forbid(form))));
    problems.check(() -> node.find("weights").ifPresent(form -> factors.add(named(form, others))));
    problems.check(
        () ->
            node.find("picture")
                .ifPresent(form -> factors.add(table(PictureReader.read(form, space, others)))));
    problems.check(
        () ->
            node.find("normal")
                .ifPresent(
                    form ->
                        form.allow(space.variables())
                            .entries()
                            .forEach((name, law) -> factors.add(normal(name, law)))));
    problems.check(() -> node.find("mixture").ifPresent(form -> factors.add(mixture(form))));
    problems.check(
        () ->
            node.find("cost")
                .map(this::compile)
                .ifPresent(cost -> factors.add((member, at) -> -cost.evaluate(at))));
    problems.throwIfAny();
    Term[] terms = factors.toArray(new Term[0]);
    return (member, at) -> {
      double sum = 0;
      for (int i = 0; i < terms.length && sum != Double.NEGATIVE_INFINITY; i++)
        sum += terms[i].at(member, at);
      return sum;
    };
  }

  private Term forbid(Node node) {
    Expression condition = compile(node);
    return (member, at) -> {
      double value = condition.evaluate(at);
      return value == 0 ? 0 : Double.isNaN(value) ? value : Double.NEGATIVE_INFINITY;
    };
  }

  private Term named(Node node, double others) {
    double[] weights = new double[space.size()];
    Arrays.fill(weights, others);
    node.entries().forEach((name, weight) -> weights[member(space, name, weight)] = weight(weight));
    return table(weights);
  }

  /** The member that a name in the scenario stands for. */
  public static int member(Space space, String name, Node node) {
    int member = space.indexOf(name);
    if (member >= 0) return member;
    String fix =
        space instanceof NamedSpace named
            ? Names.suggest(name, named.names())
            : space.indexOf(space.name(0)) == 0
                ? "Write one digit for each of " + Names.list(space.variables())
                : "These have no names: use the variables " + Names.list(space.variables());
    throw node.error("unknown name " + Names.quote(name) + " in " + node.path(), fix);
  }

  private Term normal(String variable, Node law) {
    int slot = slots.indexOf(variable);
    names.add(variable);
    Expression mean = compile(law.allow("mean", "std").get("mean"));
    Expression std = compile(law.get("std"));
    if (std instanceof Expression.Constant fixed && !(fixed.value() > 0)) {
      throw law.get("std").error(law.path() + ".std is not above 0", "Give it some spread");
    }
    return (member, at) -> {
      double spread = std.evaluate(at);
      double z = (at[slot] - mean.evaluate(at)) / spread;
      return -z * z / 2 - Math.log(spread);
    };
  }

  private Term mixture(Node node) {
    List<String> keys = new ArrayList<>(FORMS);
    keys.add("weight");
    Term[] parts =
        node.items().stream().map(part -> product(part.allow(keys))).toArray(Term[]::new);
    double[] logShares =
        node.items().stream().mapToDouble(part -> Math.log(weight(part.get("weight")))).toArray();
    return (member, at) -> {
      double total = Double.NEGATIVE_INFINITY;
      for (int i = 0; i < parts.length; i++) {
        double log = logShares[i] + parts[i].at(member, at);
        if (log != Double.NEGATIVE_INFINITY)
          total = Math.max(total, log) + Math.log1p(Math.exp(-Math.abs(total - log)));
      }
      return total;
    };
  }

  private Term table(double[] weights) {
    listed = true;
    double[] logs = Arrays.stream(weights).map(Math::log).toArray();
    return (member, at) -> logs[member];
  }

  private Expression compile(Node node) {
    Expression compiled = Formula.read(node).bind(slots, constants);
    names.addAll(compiled.names());
    return compiled;
  }

  private static double weight(Node node) {
    return node.number(0, Double.POSITIVE_INFINITY);
  }
}
