package dev.formiga.control.solve.population;

import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.solve.finite.FiniteMdp;
import java.util.Arrays;

/** Every step's kernel and ideal, kept because the solver passes over them many times. */
final class HorizonModel {
  final FiniteMdp problem;
  final int steps;
  final int states;
  final int actions;
  final Kernel[] kernels;

  /** ln C_t(u|x), less the user's cost above its least value over the effort, as [t][u][x]. */
  final double[][][] logIdeal;

  /**
   * The sum over steps of the least user's cost at each. It is left out of {@link #logIdeal}, so
   * that what the solver minimises is never negative.
   */
  final double costOffset;

  HorizonModel(FiniteMdp problem) {
    this.problem = problem;
    steps = problem.scenario().schedule().horizon();
    states = problem.states();
    actions = problem.actions();
    boolean moves = problem.plant().changesWithTime();
    boolean wishes = problem.ideals().action().uses("t") || problem.costChangesWithTime();
    // What changes with time is kept for every step, on top of what any objective needs.
    double perPair = (wishes ? 8 : 0) + (moves ? 20 + 18 * problem.kernel(0).rowSize() : 0);
    Memory.requireMore(place(), perPair * steps * states * actions, "this objective");
    kernels = new Kernel[steps];
    logIdeal = new double[steps][][];
    double least = 0;
    double offset = 0;
    for (int t = 0; t < steps; t++) {
      kernels[t] = t == 0 || moves ? problem.kernel(t).forManyPasses() : kernels[0];
      if (problem.scenario().cost().isEmpty()) {
        logIdeal[t] = problem.logIdealAction(t);
      } else if (t == 0 || wishes) {
        least =
            Arrays.stream(problem.userCost(t)).flatMapToDouble(Arrays::stream).min().orElseThrow();
        logIdeal[t] = tiltedIdeal(t, least);
      } else {
        logIdeal[t] = logIdeal[0];
      }
      offset += least;
    }
    costOffset = offset;
  }

  private double[][] tiltedIdeal(int t, double least) {
    double[][] logs = problem.logIdealAction(t);
    double[][] cost = problem.userCost(t);
    double effort = problem.scenario().effort();
    double[][] tilted = new double[actions][states];
    for (int u = 0; u < actions; u++) {
      for (int x = 0; x < states; x++) tilted[u][x] = logs[u][x] - (cost[u][x] - least) / effort;
    }
    return tilted;
  }

  /** Where the objective stands in the scenario. */
  String place() {
    return problem.scenario().location().near("objective").place();
  }
}
