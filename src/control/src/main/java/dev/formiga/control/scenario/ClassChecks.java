package dev.formiga.control.scenario;

import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.Simulation;
import dev.formiga.control.model.objective.Term;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.space.CellSpace;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** Refuses the parts of a mixed fleet that stand in the wrong place, or do not fit each other. */
final class ClassChecks {
  private ClassChecks() {}

  /** Checks a class as it was stated. */
  static void requireClass(String name, Scenario member, Location at) {
    if (!Controller.isClassName(name))
      throw at.error(
          Names.quote(name) + " cannot name a class", "Use up to 64 letters, digits, _ and -");
    Simulation own = member.simulation();
    boolean statesFleet =
        member.isMixed()
            || member.objective().isPresent()
            || member.swarm().shared()
            || member.sensors().isPresent()
            || own.faults().any()
            || own.runs() + own.steps() > 0
            || !own.feedback()
            || own.collisions().isPresent()
            || !own.trueSignals().isEmpty()
            || own.requirements().size() > own.conditions().size();
    if (!statesFleet) return;
    throw at.error(
        "the class " + Names.quote(name) + " states more than its own independent agents",
        "Leave it no sensor, objective or classes, and only vary, never and true constants in its simulation");
  }

  /** Checks a fleet, whose classes were stated as these. */
  static void require(Scenario fleet, List<AgentClass> stated) {
    Location at = fleet.location().near("swarm").near("classes");
    if (stated.isEmpty()) throw at.error("the fleet has no classes", "Add one");
    Limits.require(
        at.place(), (double) fleet.swarm().agents(), Limits.AGENTS, "agents", "Use fewer");
    if (fleet.effort() != 1
        || !fleet.costs().isEmpty()
        || !(fleet.safeAction().orElse(null) instanceof SafeAction.Unset))
      throw at.error(
          "effort, costs and the safe action belong to a class", "State them for each class");
    for (AgentClass each : stated) {
      Schedule own = each.scenario().schedule();
      if (own.period() > 0 && own.period() != fleet.schedule().period())
        throw at.near(each.name())
            .error(
                "the class " + Names.quote(each.name()) + " has another period than the fleet",
                "Give both the same");
    }
  }

  /** Refuses classes whose robots are not all on one map. */
  static void requireOneMap(Scenario fleet) {
    AgentClass first = fleet.classes().get(0);
    String purpose =
        fleet.robotsBlock() ? "robots that block each other" : "the figures of a floor";
    for (AgentClass each : fleet.classes()) {
      boolean hasMap = each.scenario().plant().mapMoves().isPresent();
      if (hasMap && cellsOf(each).equals(cellsOf(first))) continue;
      throw each.scenario()
          .location()
          .near("plant")
          .error(
              purpose
                  + " need one map, and the class "
                  + Names.quote(each.name())
                  + (hasMap ? " has another than " + Names.quote(first.name()) : " has none"),
              "Give every class a grid plant with the same map. To keep a class out of some cells, use its plant.closed");
    }
  }

  private static CellSpace cellsOf(AgentClass robots) {
    return ((CellSpace) robots.scenario().plant().states()).withExtras(List.of());
  }

  /** Refuses a term that does not mean the same for all the classes, which were stated as these. */
  static void requireTerm(Term term, Scenario fleet, List<AgentClass> stated) {
    Optional<NamedOutput> named = term.output().flatMap(output -> output.among(fleet.outputs()));
    for (AgentClass each : stated) {
      Scenario member = each.scenario();
      if (named.isPresent() && member.output(named.get().name()).isEmpty()) {
        throw member
            .location()
            .near("outputs")
            .error(
                "the class "
                    + Names.quote(each.name())
                    + " has no output "
                    + Names.quote(named.get().name())
                    + ", which the objective adds up",
                "Add it to outputs, as 0 if this class contributes nothing");
      }
      if (term.targetsIdealState() && !haveSameIdealState(stated.get(0).scenario(), member))
        throw term.header()
            .location()
            .error(
                "a density has no target, and the classes differ in their ideal.state",
                "Give it a target");
    }
  }

  /** Ideals of continuous states count as the same only if they are one and the same. */
  private static boolean haveSameIdealState(Scenario one, Scenario other) {
    if (!(one.plant() instanceof FinitePlant)) return one.equals(other);
    Distribution first = ((Ideals.Finite) one.ideals()).state();
    Ideals.Finite ideals = (Ideals.Finite) other.ideals();
    Distribution second = ideals.state();
    if (first == null || second == null || ideals.conditional())
      return Objects.equals(first, second);
    int last = first.uses("t") || second.uses("t") ? Math.max(1, one.schedule().horizon()) : 1;
    return one.plant().states().equals(other.plant().states())
        && IntStream.rangeClosed(1, last)
            .allMatch(
                t -> Arrays.equals(first.logProbabilitiesAt(t), second.logProbabilitiesAt(t)));
  }
}
