package dev.formiga.control.solve.moments;

import dev.formiga.control.dynamics.Points;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.objective.TermOutput;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.model.output.Quantity;
import dev.formiga.control.scenario.Scenario;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** What one agent of each class contributes to an output. It serves one thread. */
final class FleetOutput {
  /** Whether it is taken at the start of a move, and otherwise at its end. */
  final boolean namesAction;

  /** Whether the mean and the covariance of the agents give its mean exactly. */
  final boolean isExact;

  /** Whether its mean over the fleet is exactly normal. */
  final boolean isNormal;

  /** By class. One that has none contributes 0. */
  private final List<Optional<Quantity>> quantities;

  private final List<FunctionMean> expectations = new ArrayList<>();

  /** Takes all classes beside those agents, since any of them may make it name the action. */
  private FleetOutput(
      List<AgentModel> agents,
      Stream<Scenario> classes,
      Function<Scenario, Optional<Quantity>> ofClass) {
    quantities = agents.stream().map(agent -> ofClass.apply(agent.scenario)).toList();
    namesAction =
        classes.flatMap(own -> ofClass.apply(own).stream()).anyMatch(Quantity::namesAction);
    FunctionMean.Argument argument =
        namesAction ? FunctionMean.Argument.PAIR : FunctionMean.Argument.STATE;
    for (int c = 0; c < agents.size(); c++)
      expectations.add(
          FunctionMean.of(quantities.get(c), agents.get(c).scenario.plant(), argument));
    isExact =
        agents.stream().allMatch(AgentModel::staysNormal)
            && expectations.stream().allMatch(FunctionMean::isQuadratic);
    isNormal = isExact && expectations.stream().allMatch(FunctionMean::isAffine);
  }

  /** The output of a term. */
  static FleetOutput of(TermOutput stated, Fleet fleet) {
    return new FleetOutput(
        fleet.agents, fleet.allClasses(), own -> stated.quantity(own.plant(), own.outputs()));
  }

  /** The output that some classes have under a name. */
  static FleetOutput named(String name, Fleet fleet) {
    return new FleetOutput(
        fleet.agents, fleet.allClasses(), own -> own.output(name).map(NamedOutput::quantity));
  }

  /** The agents of whom it is taken during a move. */
  ClampedNormal agentsOf(ClassMotion motion) {
    return namesAction ? motion.pairs() : motion.next();
  }

  /** Its mean over a class during a move. */
  Expansion mean(int agentClass, int move, ClassMotion motion) {
    return expectations.get(agentClass).at(namesAction ? move : move + 1, agentsOf(motion));
  }

  /** Writes its value at some points of a class. Any number of threads may call this. */
  void evaluate(int agentClass, int move, Points points, double[][] actions, double[] values) {
    Optional<Quantity> quantity = quantities.get(agentClass);
    if (quantity.isEmpty()) Arrays.fill(values, 0);
    else quantity.get().evaluate(namesAction ? move : move + 1, points, actions, values);
  }

  /** The refusal of an output that has no mean during a move, to throw. */
  InputException undefined(int move) {
    Location at =
        quantities.stream().flatMap(Optional::stream).findFirst().orElseThrow().location();
    return at.error(
        at.path() + " is not finite for some agents at t=" + (namesAction ? move : move + 1),
        "Keep it and the plant defined wherever noise can take an agent, as in sqrt(max(x, 0))");
  }
}
