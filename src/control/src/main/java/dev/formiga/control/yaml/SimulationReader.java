package dev.formiga.control.yaml;

import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.model.Faults;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Simulation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** Reads a scenario's {@code simulation}. */
final class SimulationReader {
  private SimulationReader() {}

  /**
   * Reads the keys. Only a scenario that {@code tracks} a signal may have a live reference, and
   * only the {@code figures} may be limited.
   */
  static void read(
      Node node,
      Plant plant,
      StepTimes steps,
      boolean tracks,
      List<String> figures,
      Simulation.Builder builder) {
    KeyReader keys =
        new KeyReader(node)
            .allow(
                List.of(
                    "events",
                    "truth",
                    "vary",
                    "faults",
                    "require",
                    "runs",
                    "steps",
                    "feedback",
                    "reference",
                    "collisions"));
    keys.read("vary", given -> VariationReader.read(given, plant, builder));
    keys.read("faults", given -> builder.faults(faults(given)));
    keys.read("require", given -> requirements(given, figures, builder));
    keys.read("runs", given -> builder.runs(given.integer(1, Simulation.MAX_RUNS)));
    keys.read("steps", given -> builder.steps(given.integer(1, Limits.HORIZON)));
    keys.read("feedback", given -> builder.feedback(given.isTrue()));
    keys.read(
        "collisions", given -> builder.collisions(given.choice("block", "none").equals("block")));
    keys.read("truth", given -> truth(given, plant.scope(), steps, builder));
    keys.read(
        "reference",
        given -> {
          if (!tracks) throw Simulation.untracked(given);

          builder.reference(ReferenceReader.read(given, plant, steps));
        });
    keys.throwIfAny();
  }

  /** Reads true constants and signals. Their expressions name them as they were designed. */
  private static void truth(Node node, Scope scope, StepTimes steps, Simulation.Builder builder) {
    List<String> known = new ArrayList<>(scope.constants().keySet());
    known.addAll(scope.signalNames());
    if (!scope.signals().isEmpty()) node.allow(known);
    Map<String, Double> values = new LinkedHashMap<>();
    node.entries()
        .forEach(
            (name, value) -> {
              if (scope.signalNames().contains(name))
                builder.truth(SignalReader.read(name, value, steps));
              // The builder refuses an unknown name, whatever its value.
              else values.put(name, known.contains(name) ? value.formula().constant(scope) : 0);
            });
    builder.truth(values);
  }

  private static void requirements(Node node, List<String> figures, Simulation.Builder builder) {
    List<String> keys = new ArrayList<>(figures);
    keys.addAll(List.of("never", "fleet_never"));
    ErrorCollector problems = new ErrorCollector();
    node.entries()
        .forEach(
            (key, value) ->
                problems.check(
                    () -> {
                      switch (key) {
                        case "never" -> conditions(value, builder::never, problems);
                        case "fleet_never" -> conditions(value, builder::fleetNever, problems);
                        default -> {
                          Checks.keys(node, List.of(key), keys);
                          limit(key, value, builder);
                        }
                      }
                    }));
    problems.throwIfAny();
  }

  /** Reads a number, which is a maximum, or {@code {min, max}}. */
  private static void limit(String figure, Node node, Simulation.Builder builder) {
    if (!node.isMap()) {
      builder.require(figure, node.number());
      return;
    }
    node.allow("min", "max");
    builder.require(
        figure,
        node.numberOr("min", Double.NEGATIVE_INFINITY),
        node.numberOr("max", Double.POSITIVE_INFINITY));
  }

  /** One of the builder's ways to take a condition. */
  private interface ConditionSink {
    Simulation.Builder add(String name, String condition, double risk);
  }

  /** Reads named conditions, each an expression or {@code {when, risk}}. */
  private static void conditions(Node node, ConditionSink sink, ErrorCollector problems) {
    node.entries()
        .forEach(
            (name, value) ->
                problems.check(
                    () -> {
                      if (!value.isMap()) sink.add(name, value.text(), 0);
                      else
                        sink.add(
                            name,
                            value.allow("when", "risk").get("when").text(),
                            value.numberOr("risk", 0));
                    }));
  }

  private static Faults faults(Node node) {
    KeyReader keys = new KeyReader(node).allow(Faults.KEYS);
    Faults none = Faults.NONE;
    Faults faults =
        new Faults(
            keys.problems().read(() -> link(node), none.link()),
            keys.problems().read(() -> agents(node), none.agents()),
            keys.read("outage", SimulationReader::outage, none.outage()),
            keys.read("restart", step -> step.integer(1, Limits.HORIZON), none.restart()),
            keys.read("sensor", SimulationReader::sensing, none.sensing()));
    keys.throwIfAny();
    return faults;
  }

  private static Faults.LinkFaults link(Node node) {
    double burst = node.numberOr("burst", 1);
    if (burst > 1 && !node.has("loss"))
      throw node.get("burst")
          .error("burst needs loss, the share of frames lost", "Add it, as in loss: 0.1");
    int delay = node.find("delay").map(given -> given.integer(0, Faults.MAX_DELAY)).orElse(0);
    return new Faults.LinkFaults(
            node.numberOr("loss", 0),
            burst,
            delay,
            node.numberOr("repeat", 0),
            node.numberOr("reorder", 0))
        .checked(node);
  }

  private static Faults.AgentFaults agents(Node node) {
    Optional<Node> late = node.find("late").map(given -> given.allow("share", "by"));
    return new Faults.AgentFaults(
            node.numberOr("dead", 0),
            node.numberOr("stuck", 0),
            late.map(given -> given.get("share").number()).orElse(0.0),
            late.map(given -> given.get("by").integer(1, Limits.HORIZON)).orElse(0))
        .checked(node);
  }

  private static Faults.Outage outage(Node node) {
    List<Node> ends = node.items();
    if (ends.size() != 2)
      throw node.error(node.path() + " must be two steps", "Write it as [first, last]");
    int first = ends.get(0).integer(0, Integer.MAX_VALUE);
    return new Faults.Outage(first, ends.get(1).integer(first, Integer.MAX_VALUE));
  }

  private static Faults.SensorFaults sensing(Node node) {
    node.allow("noise", "bias", "dropout");
    return new Faults.SensorFaults(
        node.find("noise").flatMap(given -> error(given, 0)).orElse(null),
        node.find("bias").flatMap(given -> error(given, Double.NEGATIVE_INFINITY)).orElse(null),
        node.find("dropout").map(given -> given.number(0, 1)).orElse(0.0));
  }

  /** Reads one size, or a size for each reading's name. There is no error if all are 0. */
  private static Optional<Faults.ReadingError> error(Node node, double min) {
    Collection<Node> sizes = node.isMap() ? node.entries().values() : List.of(node);
    if (sizes.stream()
            .mapToDouble(size -> Math.abs(size.number(min, Double.POSITIVE_INFINITY)))
            .sum()
        == 0) return Optional.empty();
    if (!node.isMap())
      return Optional.of(new Faults.ReadingError(node, node.number(), Map.of(), node.text()));
    StringJoiner text = new StringJoiner(", ");
    node.entries().forEach((name, size) -> text.add(size.text() + " on " + name));
    return Optional.of(new Faults.ReadingError(node, 0, node.numbersByKey(), text.toString()));
  }
}
