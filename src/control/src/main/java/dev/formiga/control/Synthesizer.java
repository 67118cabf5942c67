package dev.formiga.control;

import dev.formiga.control.check.MemoryEstimate;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.floor.DistinctStart;
import dev.formiga.control.scenario.AgentClass;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.finite.Coupling;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.moments.MomentSolver;
import dev.formiga.control.solve.parametric.Families;
import dev.formiga.control.solve.population.FleetProblem;
import dev.formiga.control.solve.population.PopulationSolver;
import dev.formiga.control.solve.traffic.TrafficSolver;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Origin;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a scenario into a controller, by the method that the scenario calls for. */
public final class Synthesizer {
  private final Scenario scenario;
  private final List<ClassSynthesis> classes;

  /** The solver of the objective, or null if each class is designed by itself. */
  private final @Nullable FleetSolver objectiveSolver;

  /** Designs all classes together, and gives each one's law with the whole fleet's figures. */
  private interface FleetSolver {
    List<Solution> solveClasses(List<double[][]> earlierPrices, Progress progress);
  }

  /**
   * Builds the model.
   *
   * @throws dev.formiga.control.io.InputException if the scenario asks for no design, for one that
   *     is not supported, or for one that will not fit in memory
   */
  public Synthesizer(Scenario scenario) {
    this.scenario = scenario;
    scenario.classes().forEach(each -> ClassSynthesis.requireActions(each.scenario()));
    if (!scenario.hasHorizon())
      throw scenario
          .location()
          .error("the scenario has no \"horizon\"", "Add a number of steps, or infinite");
    scenario.requireGoal();
    MemoryEstimate.require(scenario);
    classes = scenario.classes().stream().map(each -> new ClassSynthesis(each.scenario())).toList();
    if (scenario.robotsBlock()) {
      // This refuses robots that cannot start on distinct cells.
      var unused =
          new DistinctStart(
              classes.stream().map(each -> each.finiteModel().robotClass()).toList(),
              scenario.location());
    }
    if (scenario.isRehearsed()) {
      TrafficSolver traffic = new TrafficSolver(scenario);
      objectiveSolver = (noPrices, progress) -> traffic.solveClasses(progress);
    } else if (scenario.objective().isPresent() && scenario.population().isContinuous()) {
      MomentSolver moments =
          new MomentSolver(
              scenario,
              ClassSynthesis::solverOf,
              (c, law) -> classes.get(c).controller(new Solution(law, 0), scenario.schedule()));
      objectiveSolver = (noPrices, progress) -> moments.solveClasses(progress);
    } else if (scenario.objective().isPresent()) {
      objectiveSolver = new PopulationSolver(FleetProblem.of(scenario))::solveClasses;
    } else {
      objectiveSolver = null;
    }
  }

  /** Designs the controller for a scenario. */
  public static Design synthesize(Scenario scenario) {
    return new Synthesizer(scenario).solve(Progress.NONE);
  }

  /** How the scenario's agents reach its plant, and so what a step of its design is. */
  public static Coupling coupling(FiniteMdp mdp) {
    return Coupling.of(mdp, Families.projection(mdp.scenario()));
  }

  /** What is legal in the scenario but will probably disappoint: a sentence for each doubt. */
  public List<String> warnings() {
    return classes.stream().flatMap(each -> each.warnings().stream()).distinct().toList();
  }

  /** Designs the controller, afresh on every call. */
  public Design solve(Progress progress) {
    return solve(List.of(), progress);
  }

  /**
   * Designs the controller. An objective's search starts from an earlier design's prices, by move
   * and term.
   */
  public Design solve(List<double[][]> earlierPrices, Progress progress) {
    List<Solution> solutions = solveClasses(earlierPrices, progress);
    Solution solution = ofFleet(solutions);
    Origin origin = StoredModel.originOf(scenario, solution.planned());
    List<Controller> parts =
        IntStream.range(0, classes.size())
            .mapToObj(c -> classes.get(c).controller(solutions.get(c), scenario.schedule()))
            .toList();
    List<String> names = scenario.classes().stream().map(AgentClass::name).toList();
    return new Design(
        scenario.isMixed()
            ? Controller.ofClasses(names, parts, origin)
            : parts.get(0).withOrigin(origin),
        solution);
  }

  private List<Solution> solveClasses(List<double[][]> earlierPrices, Progress progress) {
    return objectiveSolver != null
        ? objectiveSolver.solveClasses(earlierPrices, progress)
        : classes.stream().map(each -> each.solve(progress)).toList();
  }

  /**
   * With no objective, the fleet's cost is the mean over all agents of their own classes' costs.
   */
  private Solution ofFleet(List<Solution> solutions) {
    Solution first = solutions.get(0);
    if (objectiveSolver != null || !scenario.isMixed()) return first;
    Map<String, Double> costs = new LinkedHashMap<>();
    List<String> notes = new ArrayList<>();
    double mean = 0;
    double held = 0;
    for (int c = 0; c < solutions.size(); c++) {
      AgentClass each = scenario.classes().get(c);
      costs.put(each.name(), solutions.get(c).cost());
      solutions.get(c).notes().forEach(note -> notes.add(each.name() + ": " + note));
      mean += solutions.get(c).cost() * each.agents() / scenario.swarm().agents();
      held +=
          (double) solutions.get(c).figures().getOrDefault(Solution.HELD_COST, Double.NaN)
              * each.agents()
              / scenario.swarm().agents();
    }
    Solution fleet = new Solution(first.law(), mean, null, Map.of("class_costs", costs), notes);
    return Double.isNaN(held) ? fleet : fleet.with(Solution.HELD_COST, held);
  }

  /**
   * The cost of the best unrestricted law, to set beside a restricted one's. It is empty if the law
   * is not restricted, if a class has the affine family, or if the free law's table would not fit
   * in memory.
   */
  public OptionalDouble freeCost(Progress progress) {
    if (scenario.classes().stream()
            .allMatch(each -> each.scenario().family() instanceof Family.Free)
        || scenario.classes().stream()
            .map(AgentClass::scenario)
            .anyMatch(
                each -> each.plant().isGridless() || each.family() instanceof Family.AboutPath))
      return OptionalDouble.empty();
    if (!scenario.isMixed() && classes.get(0).freeCost().isPresent())
      return classes.get(0).freeCost();
    Scenario free = scenario.withFreeFamily();
    try {
      Synthesizer unrestricted = new Synthesizer(free);
      return OptionalDouble.of(
          unrestricted.ofFleet(unrestricted.solveClasses(List.of(), progress)).cost());
    } catch (InputException tooLarge) {
      return OptionalDouble.empty(); // Only its size can rule out a design with fewer restrictions.
    }
  }
}
