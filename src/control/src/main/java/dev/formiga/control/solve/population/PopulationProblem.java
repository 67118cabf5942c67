package dev.formiga.control.solve.population;

import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.population.HorizonModel;
import dev.formiga.control.model.population.PopulationLoss;
import dev.formiga.control.solve.finite.FiniteMdp;
import java.util.Arrays;

/**
 * A scenario with an objective, in the form that the solver takes. The user's cost, if there is
 * one, is folded into the ideal: ln C − (cost − its least value at that step)/effort.
 */
final class PopulationProblem {
  final FiniteMdp mdp;
  final HorizonModel model;
  final PopulationLoss loss;

  /**
   * The sum over steps of the user's least cost at each. It is left out of the model, so that what
   * the solver minimises is never negative.
   */
  final double costOffset;

  PopulationProblem(FiniteMdp mdp) {
    this.mdp = mdp;
    int steps = mdp.scenario().schedule().horizon();
    boolean plantVaries = mdp.plant().changesWithTime();
    boolean idealVaries = mdp.ideals().action().uses("t") || mdp.costChangesWithTime();
    // What changes with time is kept for every step, on top of what any objective needs.
    double perPair = (idealVaries ? 8 : 0) + (plantVaries ? 20 + 18 * mdp.kernel(0).rowSize() : 0);
    Memory.requireMore(place(), perPair * steps * mdp.states() * mdp.actions(), "this objective");
    Kernel[] kernels = new Kernel[steps];
    double[][][] logIdeal = new double[steps][][];
    double least = 0;
    double offset = 0;
    for (int t = 0; t < steps; t++) {
      kernels[t] = t == 0 || plantVaries ? mdp.kernel(t).forManyPasses() : kernels[0];
      if (mdp.scenario().cost().isEmpty()) {
        logIdeal[t] = mdp.logIdealAction(t);
      } else if (t == 0 || idealVaries) {
        least = Arrays.stream(mdp.userCost(t)).flatMapToDouble(Arrays::stream).min().orElseThrow();
        logIdeal[t] = tiltedIdeal(t, least);
      } else {
        logIdeal[t] = logIdeal[0];
      }
      offset += least;
    }
    costOffset = offset;
    model = new HorizonModel(mdp.plant(), mdp.initial(), kernels, logIdeal);
    loss = mdp.scenario().objective().orElseThrow().loss(model, mdp.ideals());
  }

  private double[][] tiltedIdeal(int t, double least) {
    double[][] logs = mdp.logIdealAction(t);
    double[][] cost = mdp.userCost(t);
    double effort = mdp.scenario().effort();
    double[][] tilted = new double[mdp.actions()][mdp.states()];
    for (int u = 0; u < tilted.length; u++) {
      for (int x = 0; x < tilted[u].length; x++)
        tilted[u][x] = logs[u][x] - (cost[u][x] - least) / effort;
    }
    return tilted;
  }

  /** Where the objective stands in the scenario. */
  String place() {
    return mdp.scenario().location().near("objective").place();
  }
}
