package dev.formiga.control.solve.moments;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.scenario.AgentClass;
import dev.formiga.control.scenario.Scenario;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The classes of a scenario whose agents have continuous states, and the outputs of its terms. */
final class Fleet {
  final Scenario scenario;

  /** Each class's position among the scenario's, of which others may have finite sets of states. */
  final List<Integer> positions;

  final List<AgentModel> agents;

  /** Each class's share of all agents. */
  final double[] shares;

  /** The mean of the classes' efforts, which is the cost of one nat. */
  final double effort;

  Fleet(Scenario scenario) {
    this(scenario, c -> scenario.classes().get(c).scenario().forOneAgent());
  }

  /** Takes the scenario of each class as one of its agents sees it. */
  Fleet(Scenario scenario, IntFunction<Scenario> ofClass) {
    this.scenario = scenario;
    List<AgentClass> all = scenario.classes();
    positions =
        IntStream.range(0, all.size())
            .filter(c -> !(all.get(c).scenario().plant() instanceof FinitePlant))
            .boxed()
            .toList();
    agents = positions.stream().map(ofClass::apply).map(AgentModel::of).toList();
    double[] ofAll = all.stream().mapToDouble(AgentClass::agents).toArray();
    Vectors.normalize(ofAll);
    shares = positions.stream().mapToDouble(c -> ofAll[c]).toArray();
    effort =
        Vectors.dot(ofAll, all.stream().mapToDouble(each -> each.scenario().effort()).toArray());
  }

  int classes() {
    return agents.size();
  }

  /** The scenario of every class, including any with a finite set of states. */
  Stream<Scenario> allClasses() {
    return scenario.classes().stream().map(AgentClass::scenario);
  }

  /** The share of all agents that have continuous states. */
  double share() {
    return positions.stream().mapToDouble(c -> scenario.classes().get(c).agents()).sum() / size();
  }

  /** The number of agents in all classes. */
  double size() {
    return scenario.swarm().agents();
  }

  Location location() {
    return scenario.location().near("objective");
  }

  /** Each class's first states. */
  List<MultivariateNormal> initial() {
    return agents.stream().map(AgentModel::initial).toList();
  }

  /** Each class's ideal action at its mean state. */
  List<Draw> idealDraws(int move, List<MultivariateNormal> states) {
    return IntStream.range(0, classes())
        .mapToObj(c -> agents.get(c).idealDraw(move, states.get(c).mean()))
        .toList();
  }

  /** Follows each class through a move. */
  List<ClassMotion> move(int move, List<MultivariateNormal> states, List<Draw> draws) {
    return IntStream.range(0, classes())
        .mapToObj(c -> ClassMotion.of(agents.get(c), move, states.get(c), draws.get(c), null))
        .toList();
  }

  /** An output's mean over all agents during a move, given each class's motion. */
  double mean(FleetOutput output, int move, List<ClassMotion> motions) {
    double sum = 0;
    for (int c = 0; c < classes(); c++)
      sum += shares[c] * output.mean(c, move, motions.get(c)).value();
    return sum;
  }
}
