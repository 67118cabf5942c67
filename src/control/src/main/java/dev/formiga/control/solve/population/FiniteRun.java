package dev.formiga.control.solve.population;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** What the classes of a {@link FinitePlan} add to each output along a run under their laws. */
public final class FiniteRun {
  private final FleetResponse fleet;
  private final List<String> names;

  /**
   * By output and step: their part of the mean over all agents of g, d² and d⁴, with d = g − E g.
   */
  private final double[][] means;

  private final double[][] second;
  private final double[][] fourth;

  /** Each class's spread over its states halfway through the run, and at its end. */
  private final List<double[]> halfway = new ArrayList<>();

  private final List<double[]> last = new ArrayList<>();

  FiniteRun(
      FleetResponse fleet,
      List<String> names,
      int steps,
      IntUnaryOperator lawStep,
      int halfwayStep) {
    this.fleet = fleet;
    this.names = names;
    means = new double[fleet.statedLosses[0].length][steps];
    second = new double[means.length][steps];
    fourth = new double[means.length][steps];
    for (BestResponse each : fleet.classes) {
      double share = each.flow.model.share;
      double[] spread = each.flow.model.initial.clone();
      for (int t = 0; t < steps; t++) {
        if (t == halfwayStep) halfway.add(spread.clone());
        int step = lawStep.applyAsInt(t);
        for (int k = 0; k < means.length; k++) {
          ClassOutput output = new ClassOutput(each.flow.at(step, spread), k);
          double[] moments = output.moments(spread);
          means[k][t] += share * output.mean;
          second[k][t] += share * moments[2];
          fourth[k][t] += share * moments[4];
        }
        each.flow.advance(step, spread, spread);
      }
      last.add(spread);
    }
  }

  /** Their part of an output's mean at a step. */
  public double mean(int output, int t) {
    return means[output][t];
  }

  /** How far that part strays in a fleet of so many agents in all. */
  public PoissonTail tail(int output, int t, double agents) {
    return PoissonTail.ofMean(second[output][t], fourth[output][t], agents);
  }

  /**
   * The name of the first class that has not settled, if there is one. Distances are in total
   * variation.
   *
   * @param step the step of the plan at whose spread the run should end
   * @param offPlan how far from that it may end
   * @param moved how far it may move in its second half
   */
  public Optional<String> unsettled(int step, double offPlan, double moved) {
    return IntStream.range(0, last.size())
        .filter(
            c ->
                distance(last.get(c), fleet.classes.get(c).flow.marginals[step]) > offPlan
                    || distance(last.get(c), halfway.get(c)) > moved)
        .mapToObj(names::get)
        .findFirst();
  }

  private static double distance(double[] one, double[] other) {
    return IntStream.range(0, one.length).mapToDouble(x -> Math.abs(one[x] - other[x])).sum() / 2;
  }
}
