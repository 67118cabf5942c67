package dev.formiga.control.yaml;

import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.scenario.PlanStart;
import dev.formiga.control.scenario.ReplanTiming;
import dev.formiga.control.scenario.Replanning;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads a scenario's {@code replan}, and reads the scenario again for each plan. */
final class ReplanReader {
  private ReplanReader() {}

  private record FileReplanning(int every, Node root, int cycle) implements Replanning {
    @Override
    public Scenario from(PlanStart start) {
      return ScenarioReader.read(root, Optional.of(start), Optional.empty());
    }

    @Override
    public Scenario over(int steps) {
      return ScenarioReader.read(
          root.with("horizon", Integer.toString(steps)).without("then"),
          Optional.empty(),
          Optional.of(new RunWindow(0, cycle)));
    }

    @Override
    public boolean readsFile() {
      return true;
    }
  }

  static Replanning read(Node root, Schedule schedule) {
    Node node = root.get("replan");
    int every = every(node);
    if (schedule.ends() && every > schedule.horizon())
      throw node.get("every")
          .error(
              "each plan ends after "
                  + schedule.horizon()
                  + " steps, and the next comes only after "
                  + every,
              "Lower replan.every, or raise horizon");
    for (Node term : root.find("objective").map(Node::oneOrMore).orElse(List.of())) {
      if (schedule.repeats() && term.isMap() && term.has("from"))
        throw term.get("from")
            .error(
                "a term cannot begin within each cycle, because each plan's cycle starts at another step",
                "Remove from, or use then: hold");
    }
    return new FileReplanning(
        every, EventsReader.withoutEvents(root), schedule.repeats() ? schedule.horizon() : 0);
  }

  private static int every(Node replan) {
    return replan.allow("every").get("every").integer(1, Limits.HORIZON);
  }

  static ReplanTiming timing(Node root) {
    return new ReplanTiming(
        every(root.find("replan").orElseThrow(() -> Replanning.missing(root))),
        root.find("period").map(TimeReader::seconds).orElse(0.0),
        root.find("start").map(node -> TimeReader.moment(node).toOffsetDateTime()));
  }

  /** What stands under {@code replan} in the model that a controller stores. */
  static Object tree(PlanStart start) {
    List<Object> classes = new ArrayList<>();
    for (PlanStart.ClassStart each : start.classes())
      classes.add(
          new TreeMap<>(
              Map.of(
                  "agents",
                  (double) each.agents(),
                  "spread",
                  each.spread(),
                  "baseline",
                  each.baseline())));
    return new TreeMap<>(Map.of("step", (double) start.step(), "classes", classes));
  }

  /** Reads what {@link #tree} gave, if this is the model of a plan that takes over a run. */
  static Optional<PlanStart> storedStart(Node root) {
    return root.find("replan")
        .filter(Node::isStored)
        .map(
            node ->
                new PlanStart(
                    (long) node.get("step").number(0, Long.MAX_VALUE),
                    node.get("classes").items().stream()
                        .map(
                            each ->
                                new PlanStart.ClassStart(
                                    each.get("agents").integer(1, Limits.AGENTS),
                                    each.get("spread").numbers(),
                                    each.get("baseline").numbers()))
                        .toList()));
  }
}
