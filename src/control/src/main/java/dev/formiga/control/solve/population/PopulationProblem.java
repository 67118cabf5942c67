package dev.formiga.control.solve.population;

import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.numerics.Vectors;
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
    boolean idealVaries =
        mdp.ideals().action().uses("t")
            || mdp.costs().pairsChangeWithTime()
            || mdp.costs().arrivalsChangeWithTime()
            || (plantVaries && mdp.costs().chargesArrivals());
    // What changes with time is kept for every step, on top of what any objective needs.
    double perPair = (idealVaries ? 8 : 0) + (plantVaries ? 20 + 18 * mdp.kernel(0).rowSize() : 0);
    Memory.requireMore(place(), perPair * steps * mdp.states() * mdp.actions(), "this objective");
    Kernel[] kernels = new Kernel[steps];
    double[][][] logIdeal = new double[steps][][];
    double least = 0;
    double offset = 0;
    for (int t = 0; t < steps; t++) {
      kernels[t] = t == 0 || plantVaries ? mdp.kernel(t).forManyPasses() : kernels[0];
      if (mdp.scenario().costs().isEmpty()) {
        logIdeal[t] = mdp.logIdealAction(t);
      } else if (t == 0 || idealVaries) {
        double[][] cost = userCost(t, kernels[t]);
        least =
            Arrays.stream(cost)
                .flatMapToDouble(Arrays::stream)
                .filter(Double::isFinite)
                .min()
                .orElse(0);
        logIdeal[t] = tiltedIdeal(t, cost, least);
      } else {
        logIdeal[t] = logIdeal[0];
      }
      offset += least;
    }
    costOffset = offset;
    model = new HorizonModel(mdp.plant(), mdp.initial(), kernels, logIdeal);
    loss = mdp.scenario().objective().orElseThrow().loss(model, mdp.ideals());
  }

  /** The scenario's own cost of each pair at step t, with the expected cost of its arrival. */
  double[][] userCost(int t, Kernel kernel) {
    double[][] pairs = mdp.costs().pairs(t);
    if (!mdp.costs().chargesArrivals()) return pairs;
    double[][] sum = new double[mdp.actions()][mdp.states()];
    kernel.expectation(mdp.costs().arrival(t)).into(0, mdp.states(), sum);
    for (int u = 0; u < sum.length; u++) Vectors.combine(sum[u], 1, pairs[u], sum[u]);
    return sum;
  }

  private double[][] tiltedIdeal(int t, double[][] cost, double least) {
    double[][] logs = mdp.logIdealAction(t);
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
