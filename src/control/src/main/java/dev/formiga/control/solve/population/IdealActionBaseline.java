package dev.formiga.control.solve.population;

import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.objective.Baseline;
import dev.formiga.control.model.objective.BoundOutput;
import dev.formiga.control.model.population.Statistic;
import dev.formiga.control.scenario.PlanStart;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.ClosedLoop;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.Schedule;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * What a fleet does when every agent follows {@code ideal.action} from {@code initial}. For a
 * schedule that repeats or has no end it is the long run, because a reference must be the same in
 * every cycle.
 */
final class IdealActionBaseline implements Baseline {
  private final List<ClassProblem> classes;

  private final List<double[]> starts;

  /** Takes the spread from which each class starts, which is empty if that is {@code initial}. */
  IdealActionBaseline(List<ClassProblem> classes, List<double[]> starts) {
    this.classes = classes;
    this.starts = starts;
  }

  /** The baseline of a plan that takes over a run goes on from where that run's stood. */
  static List<double[]> carried(Scenario scenario) {
    return scenario
        .planStart()
        .map(start -> start.classes().stream().map(PlanStart.ClassStart::baseline).toList())
        .orElse(Collections.nCopies(scenario.classes().size(), new double[0]));
  }

  @Override
  public double[] means(BoundOutput output) {
    List<IntFunction<Statistic>> statistics = output.statistics();
    Schedule schedule = classes.get(0).mdp().scenario().schedule();
    double agents = classes.stream().mapToDouble(ClassProblem::agents).sum();
    double[][] sums = new double[schedule.steps()][1];
    for (int c = 0; c < classes.size(); c++) {
      FiniteMdp mdp = classes.get(c).mdp();
      PerStep<double[][]> law =
          new PerStep<>(mdp.ideals().action().uses("t"), t -> exp(mdp.logIdealAction(t)));
      boolean cycles = schedule.repeats() || schedule.isEndless();
      double[] carried = starts.get(c);
      double[] spread =
          cycles ? longRun(mdp, law) : (carried.length > 0 ? carried : mdp.initial()).clone();
      double[][] mass = new double[mdp.actions()][mdp.states()];
      for (int t = 0; t < sums.length; t++) {
        mdp.kernel(t).advance(law.at(t), spread, mass, spread);
        statistics.get(c).apply(t).observe(classes.get(c).agents() / agents, mass, spread, sums[t]);
      }
    }
    return Arrays.stream(sums).mapToDouble(sum -> sum[0]).toArray();
  }

  private static double[] longRun(FiniteMdp mdp, PerStep<double[][]> law) {
    int steps = mdp.scenario().schedule().steps();
    PerStep<Kernel> kernel =
        new PerStep<>(mdp.plant().changesWithTime(), t -> mdp.kernel(t).forManyPasses());
    return new ClosedLoop(
            IntStream.range(0, steps).mapToObj(kernel::at).toList(),
            IntStream.range(0, steps).mapToObj(law::at).toArray(double[][][]::new),
            mdp.initial(),
            null)
        .factored()
        .stationaryDistribution();
  }

  private static double[][] exp(double[][] logs) {
    return Arrays.stream(logs)
        .map(row -> Arrays.stream(row).map(Math::exp).toArray())
        .toArray(double[][]::new);
  }
}
