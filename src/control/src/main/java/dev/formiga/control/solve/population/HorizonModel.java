package dev.formiga.control.solve.population;

import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.KernelCopies;
import dev.formiga.control.solve.finite.FiniteMdp;

/** Every step's kernel and ideal, kept because the solver passes over them many times. */
final class HorizonModel {
  final FiniteMdp problem;
  final int steps;
  final int states;
  final int actions;
  final Kernel[] kernels;

  /** ln C_t(u|x), as [t][u][x]. */
  final double[][][] logIdeal;

  HorizonModel(FiniteMdp problem) {
    this.problem = problem;
    steps = problem.scenario().schedule().horizon();
    states = problem.states();
    actions = problem.actions();
    boolean moves = problem.plant().changesWithTime();
    boolean wishes = problem.ideals().action().uses("t");
    // What changes with time is kept for every step, on top of what any objective needs.
    double perPair = (wishes ? 8 : 0) + (moves ? 20 + 18 * problem.kernel(0).rowSize() : 0);
    Memory.requireMore(place(), perPair * steps * states * actions, "this objective");
    kernels = new Kernel[steps];
    logIdeal = new double[steps][][];
    for (int t = 0; t < steps; t++) {
      kernels[t] = t == 0 || moves ? KernelCopies.of(problem.kernel(t)) : kernels[0];
      logIdeal[t] = problem.logIdealAction(t);
    }
  }

  /** Where the objective stands in the scenario. */
  String place() {
    return problem.scenario().root().get("objective").place();
  }
}
