package dev.formiga.control.solve.population;

import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.objective.BoundOutput;
import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.model.population.PopulationLoss;
import dev.formiga.control.model.population.Statistic;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.Law;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The classes that have a finite set of states, in a fleet whose other classes have continuous
 * ones. Their part of an output is their total divided by the number of agents in the whole fleet.
 */
public final class FiniteClasses {
  private final Scenario scenario;

  /** Each one's position among all classes. */
  private final List<Integer> positions;

  private final List<ClassProblem> classes;

  private FiniteClasses(Scenario scenario, List<Integer> positions) {
    this.scenario = scenario;
    this.positions = positions;
    classes = positions.stream().map(scenario.classes()::get).map(ClassProblem::of).toList();
  }

  /** Those of a scenario, if it has any. */
  public static Optional<FiniteClasses> of(Scenario scenario) {
    List<Integer> positions =
        IntStream.range(0, scenario.classes().size())
            .filter(c -> scenario.classes().get(c).scenario().plant() instanceof FinitePlant)
            .boxed()
            .toList();
    return positions.isEmpty()
        ? Optional.empty()
        : Optional.of(new FiniteClasses(scenario, positions));
  }

  /** Their problems, in the scenario's order. */
  public List<ClassProblem> classes() {
    return classes;
  }

  /** Whether feedback can bend the law of each and keep it in its family. */
  public boolean canTilt() {
    return classes.stream().allMatch(each -> Steering.canTilt(each.mdp().scenario()));
  }

  private double share(ClassProblem each) {
    return (double) each.agents() / scenario.swarm().agents();
  }

  /** Their part of an output at each move under {@code ideal.action}. */
  public double[] baseline(BoundOutput output) {
    List<double[]> carried = IdealActionBaseline.carried(scenario);
    double share = classes.stream().mapToDouble(this::share).sum();
    double[] means =
        new IdealActionBaseline(classes, positions.stream().map(carried::get).toList())
            .means(output);
    return Arrays.stream(means).map(mean -> share * mean).toArray();
  }

  /**
   * Their plan over the first steps of a run, at prices of 0. Its outputs are those of some terms,
   * and then the scenario's named outputs.
   *
   * @param priced the positions of the terms whose outputs have prices
   * @param weightStep for each step, the one whose weights it takes in a law with features
   */
  public FinitePlan plan(
      List<BoundTerm> terms, int[] priced, int steps, IntUnaryOperator weightStep) {
    Schedule schedule = scenario.schedule();
    List<PopulationLoss> outputs = new ArrayList<>(terms.stream().map(BoundTerm::loss).toList());
    for (NamedOutput output : scenario.outputs()) {
      outputs.add(
          new PopulationLoss(
              classes.stream().map(each -> statistic(output, each.mdp().scenario())).toList(),
              Collections.nCopies(schedule.steps(), IntervalLoss.NONE)));
    }
    List<ClassModel> models = new ArrayList<>();
    for (ClassProblem each : classes)
      models.add(new ClassModel(each, models.size(), share(each), outputs));
    Memory.requireMore(
        models.get(0).place(),
        steps * models.stream().mapToDouble(ClassModel::bytesForOneStep).sum(),
        "this objective");
    List<Integer> moves =
        IntStream.range(0, steps)
            .mapToObj(t -> schedule.holds() ? Math.min(t, schedule.horizon()) : schedule.move(t))
            .toList();
    Span span = new Span(moves, false, List.of(), Optional.empty(), weightStep);
    return new FinitePlan(
        new FleetResponse(models, outputs, span),
        positions.stream().map(c -> scenario.classes().get(c).name()).toList(),
        priced);
  }

  /**
   * The check of their Gaussian laws, whose steps are those of the stored laws.
   *
   * @param laws those of all the fleet's classes, which start at a step of the plan
   */
  public ActionSpacingCheck spacingCheck(FinitePlan plan, List<Law> laws, int firstStep) {
    return new ActionSpacingCheck(
        scenario.population(),
        laws,
        positions,
        (position, step) -> plan.marginal(positions.indexOf(position), firstStep + step));
  }

  /** What a class adds to one of the fleet's outputs, which is 0 if it has none of that name. */
  private static IntFunction<Statistic> statistic(NamedOutput ofFleet, Scenario own) {
    NamedOutput output = own.output(ofFleet.name()).orElse(null);
    if (output == null) return move -> Statistic.ofStates(new double[own.plant().states().size()]);
    return new PerStep<>(
            output.changesWithTime(),
            move -> PlanSummary.statistic(output, ofFleet.namesAction(), own.plant(), move))
        ::at;
  }
}
