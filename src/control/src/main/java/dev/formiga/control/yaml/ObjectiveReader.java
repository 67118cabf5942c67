package dev.formiga.control.yaml;

import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Reference;
import dev.formiga.control.model.objective.Congestion;
import dev.formiga.control.model.objective.Density;
import dev.formiga.control.model.objective.GroupKey;
import dev.formiga.control.model.objective.GroupLimit;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.objective.OutputLimit;
import dev.formiga.control.model.objective.Term;
import dev.formiga.control.model.objective.TermHeader;
import dev.formiga.control.model.objective.TermOutput;
import dev.formiga.control.model.objective.Tracking;
import dev.formiga.control.model.objective.Traffic;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads a scenario's {@code objective}, which is one term or a list of them. */
final class ObjectiveReader {
  private final Plant plant;
  private final Plant fleet;
  private final StepTimes steps;

  private ObjectiveReader(Plant plant, Plant fleet, StepTimes steps) {
    this.fleet = fleet;
    this.plant = plant;
    this.steps = steps;
  }

  /**
   * Targets are over the states of {@code plant}. References and limits have the names of {@code
   * fleet}, which differs only if it is mixed.
   */
  static Objective read(Node node, Plant plant, Plant fleet, StepTimes steps) {

    ObjectiveReader reader = new ObjectiveReader(plant, fleet, steps);
    ErrorCollector problems = new ErrorCollector();
    List<Term> terms = new ArrayList<>();
    for (Node item : node.oneOrMore()) problems.check(() -> terms.add(reader.term(item)));
    problems.throwIfAny();
    return new Objective(node, terms);
  }

  private Term term(Node node) {
    return switch (node.get("type").choice("density", "track", "congestion", "limit", "traffic")) {
      case "density" -> density(node);
      case "track" -> track(node);
      case "congestion" -> congestion(node);
      case "traffic" -> new Traffic(header(node));
      default -> node.has("per") ? groupLimit(node) : outputLimit(node);
    };
  }

  /** Reads the keys that every term has, and refuses any but those and the given ones. */
  private TermHeader header(Node node, String... keys) {
    node.allow(Stream.concat(Stream.of("type", "name", "from"), Stream.of(keys)).toList());
    return new TermHeader(
        node,
        node.find("name").map(Node::text),
        node.find("from").stream().mapToInt(steps.window()::from).findAny());
  }

  private Term track(Node node) {
    ErrorCollector problems = new ErrorCollector();
    TermHeader header =
        problems.read(
            () -> header(node, "output", "reference", "weight", "total", "scale"),
            new TermHeader(node, Optional.empty(), OptionalInt.empty()));
    double weight = problems.read(() -> node.get("weight").positive(), 1.0);
    double scale = problems.read(() -> node.find("scale").map(Node::positive).orElse(1.0), 1.0);
    Optional<TermOutput> output = problems.read(() -> Optional.of(output(node)), Optional.empty());
    Reference reference = problems.require(() -> level(node.get("reference")));
    problems.throwIfAny();
    return new Tracking(header, output.orElseThrow(), reference, weight, scale);
  }

  private Term outputLimit(Node node) {
    TermHeader header = header(node, "output", "min", "max", "total", "risk", "per");
    if (!node.has("output"))
      throw node.error("a limit has neither output nor per", "Say what it limits with one of them");
    return new OutputLimit(
        header,
        output(node),
        node.find("min").map(this::level),
        node.find("max").map(this::level),
        node.find("risk")
            .map(ObjectiveReader::risk)
            .orElse(OptionalDouble.of(OutputLimit.DEFAULT_RISK)));
  }

  private static OptionalDouble risk(Node node) {
    if (node.isText() && node.text().matches("\\p{L}+")) node.choice("expected");
    return node.is("expected") ? OptionalDouble.empty() : OptionalDouble.of(node.number());
  }

  private Term groupLimit(Node node) {
    return new GroupLimit(
        header(node, "per", "max"), grouping(node, "per"), node.get("max").formula());
  }

  private Term congestion(Node node) {
    return new Congestion(header(node, "per", "weight"), grouping(node, "per"), weight(node));
  }

  private Term density(Node node) {
    TermHeader header = header(node, "over", "target", "weight");
    GroupKey over = grouping(node, "over");
    Optional<Distribution> target =
        node.find("target")
            .map(
                given ->
                    Distribution.of(
                        given, plant.states(), List.of("t"), plant.scope(), factors(given, over)));
    return new Density(header, over, target, weight(node));
  }

  /** A list has a weight for each state or else for each group, which its states share evenly. */
  private Consumer<Distribution.Builder> factors(Node target, GroupKey over) {
    if (!(plant instanceof FinitePlant)
        || !target.isList()
        || target.items().size() == plant.states().size())
      return DistributionReader.factors(target);
    GroupKey.Groups groups = over.groups(List.of(plant));
    return builder -> builder.weights(groups.spreadEvenly(target.numbers(groups.count())));
  }

  private static double weight(Node node) {
    return node.find("weight").map(Node::positive).orElse(1.0);
  }

  private static GroupKey grouping(Node term, String key) {
    List<String> names =
        term.find(key).stream().flatMap(node -> node.oneOrMore().stream()).map(Node::text).toList();
    if (term.has(key) && names.isEmpty())
      throw term.get(key).error(term.get(key).path() + " is empty", "Name a variable or a zone");
    return new GroupKey(term.near(key), names);
  }

  private Reference level(Node node) {
    return ReferenceReader.read(node, fleet, steps);
  }

  private TermOutput output(Node term) {
    boolean total = term.find("total").map(Node::isTrue).orElse(false);
    return meanOutput(term.get("output")).asTotal(total);
  }

  /** Reads a name or an expression, a number for each state, or numbers by the states' names. */
  private TermOutput meanOutput(Node node) {
    Space states = plant.states();
    if (node.isText()) return TermOutput.of(node.formula());
    int length = TermOutput.listLength(plant, node);
    if (node.isList()) return TermOutput.of(node.numbers(length), node);
    double[] values = new double[length];
    node.entries()
        .forEach((name, value) -> values[Checks.index(value, name, states)] = value.number());
    return TermOutput.of(values, node);
  }
}
