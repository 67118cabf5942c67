package dev.formiga.control.yaml;

import dev.formiga.control.internal.files.TextFile;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.input.RowSums;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.plants.bool.BooleanPlant;
import dev.formiga.control.model.plants.bool.BooleanRule;
import dev.formiga.runtime.space.ProductSpace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads and checks a Boolean network, from a scenario's rules or a BoolNet file. */
final class NetworkReader {
  private record Line(String place, String rule, double probability) {}

  private NetworkReader() {}

  static BooleanPlant read(Node node) {
    node.allow("type", "rules", "network", "inputs", "flip");
    Map<String, List<Line>> rules = rules(node);
    List<String> inputs = node.find("inputs").map(list -> inputs(list, rules)).orElse(List.of());
    inputs.forEach(rules::remove);
    if (rules.isEmpty())
      throw node.error("the network has no gene that is not an input", "Give it a rule");
    requireSize(node, rules.size(), inputs.size());
    List<String> genes = List.copyOf(rules.keySet());
    List<String> names = new ArrayList<>(inputs);
    names.addAll(genes);
    List<List<BooleanPlant.Choice>> choices = new ArrayList<>();
    ErrorCollector problems = new ErrorCollector();
    rules.forEach((gene, lines) -> problems.check(() -> choices.add(choices(gene, lines, names))));
    problems.throwIfAny();
    double flip = node.find("flip").map(value -> value.number(0, 1)).orElse(0.0);
    return new BooleanPlant(ProductSpace.binary(genes), ProductSpace.binary(inputs), choices, flip);
  }

  private static void requireSize(Node at, int genes, int inputs) {
    Limits.requirePlant(
        at.place(), Math.pow(2, genes), Math.pow(2, inputs), "Use fewer genes or fewer inputs");
  }

  private static Map<String, List<Line>> rules(Node plant) {
    return plant.either("rules", "network").equals("rules")
        ? inline(plant.get("rules"))
        : network(plant.get("network").toFile());
  }

  /** For each gene in order, its rules with no spaces, and their probabilities. */
  static Map<String, Map<String, Double>> resolvedRules(Node plant) {
    Map<String, Map<String, Double>> genes = new LinkedHashMap<>();
    rules(plant)
        .forEach(
            (gene, lines) -> {
              Map<String, Double> probabilities = new TreeMap<>();
              for (Line line : lines) {
                probabilities.merge(
                    line.rule().replaceAll("\\s", ""),
                    line.probability(),
                    (a, b) -> Math.min(1, a + b));
              }
              genes.put(gene, probabilities);
            });
    return genes;
  }

  private static List<String> inputs(Node list, Map<String, List<Line>> rules) {
    List<String> inputs = new ArrayList<>();
    for (Node item : list.items()) {
      String name = item.text();
      if (inputs.contains(name))
        throw item.error("plant.inputs has " + Names.quote(name) + " twice", "Keep one");
      boolean used =
          rules.containsKey(name)
              || rules.values().stream()
                  .flatMap(List::stream)
                  .anyMatch(line -> List.of(line.rule().split("[\\s!&|()]+", -1)).contains(name));
      if (!used)
        throw item.error(
            "the input " + Names.quote(name) + " is in no rule",
            Names.suggest(name, rules.keySet()));
      inputs.add(name);
      requireSize(list, 0, inputs.size());
    }
    return inputs;
  }

  /** Each gene has a rule, or a mapping from rules to their probabilities. */
  private static Map<String, List<Line>> inline(Node node) {
    Map<String, List<Line>> rules = new LinkedHashMap<>();
    node.entries()
        .forEach(
            (gene, value) -> {
              List<Line> lines = new ArrayList<>();
              if (value.isMap())
                value
                    .entries()
                    .forEach(
                        (rule, probability) ->
                            lines.add(
                                new Line(probability.place(), rule, probability.number(0, 1))));
              if (lines.isEmpty()) lines.add(new Line(value.place(), value.text(), 1));
              rules.put(gene, lines);
            });
    return rules;
  }

  /** BoolNet's lines are "target, rule" or "target, rule, probability", under a header. */
  private static Map<String, List<Line>> network(Path file) {
    Map<String, List<Line>> rules = new LinkedHashMap<>();
    List<String> lines = TextFile.lines(file, Limits.TEXT_BYTES);
    for (int i = 0; i < lines.size(); i++) {
      String place = file + ":" + (i + 1);
      String line = lines.get(i).split("#", 2)[0].strip();
      String[] cells = line.split(",", -1);
      if (line.isEmpty() || cells[0].strip().equalsIgnoreCase("targets")) continue;
      double probability = cells.length == 3 ? Numbers.parse(cells[2].strip()) : 1;
      if (cells.length < 2
          || cells.length > 3
          || cells[0].isBlank()
          || !(probability >= 0 && probability <= 1)) {
        throw new InputException(
            place,
            Names.quote(line) + " is not a rule",
            "Write \"gene, rule\" or \"gene, rule, probability\", and start a comment with #");
      }
      rules
          .computeIfAbsent(cells[0].strip(), gene -> new ArrayList<>())
          .add(new Line(place, cells[1].strip(), probability));
    }
    return rules;
  }

  private static List<BooleanPlant.Choice> choices(
      String gene, List<Line> lines, List<String> names) {
    double sum = lines.stream().mapToDouble(Line::probability).sum();
    if (!RowSums.isOne(sum)) {
      throw new InputException(
          lines.get(0).place(),
          "the probabilities of the rules for "
              + Names.quote(gene)
              + " sum to "
              + Numbers.show(sum),
          "Make them sum to 1, within 0.001");
    }
    return lines.stream()
        .map(
            line ->
                new BooleanPlant.Choice(
                    BooleanRule.parse(line.rule(), names, line.place()), line.probability() / sum))
        .filter(choice -> choice.probability() > 0)
        .toList();
  }
}
