package dev.formiga.control.solve.population;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.population.Statistic;
import java.util.List;

/** One class's law over a span, and the spread that it leads to. It serves one thread. */
final class ClassFlow {
  final ClassModel model;

  /** The move of each stage. */
  final List<ClassMove> moves;

  /** c(u|x), as [stage][u][x]. */
  final double[][][] law;

  /** μ before each stage, and after the last. */
  final double[][] marginals;

  /** The mass of each pair at the stage that was last advanced over, as [u][x]. */
  final double[][] mass;

  ClassFlow(ClassModel model, Span span) {
    this.model = model;
    moves = span.moves().stream().map(model.moves::get).toList();
    law = new double[moves.size()][model.actions][model.states];
    marginals = new double[moves.size() + 1][model.states];
    mass = new double[model.actions][model.states];
  }

  /**
   * Sets the marginals from a start, and adds the class's part to each term's statistic, given as
   * [stage][term][number]. Returns one agent's expected own cost.
   */
  double measure(double[] start, double[][][] measured) {
    System.arraycopy(start, 0, marginals[0], 0, start.length);
    double ownCost = 0;
    for (int s = 0; s < moves.size(); s++) {
      advance(s, marginals[s], marginals[s + 1]);
      observe(s, marginals[s + 1], measured[s]);
      ownCost += moves.get(s).ownCost(mass, marginals[s + 1]);
    }
    return ownCost;
  }

  /** Takes a spread through all stages, in place, and adds the class's part to the statistics. */
  void follow(double[] spread, double[][][] measured) {
    for (int s = 0; s < moves.size(); s++) {
      advance(s, spread, spread);
      observe(s, spread, measured[s]);
    }
  }

  /** Adds the class's part of {@link #mass} and of what arrived to each term's statistic. */
  void observe(int stage, double[] arrived, double[][] sums) {
    for (int k = 0; k < sums.length; k++) {
      if (sums[k].length > 0)
        moves.get(stage).statistics().get(k).observe(model.share, mass, arrived, sums[k]);
    }
  }

  /** The value, for this class alone, of a statistic that is a single mean. */
  double mean(int stage, Statistic statistic) {
    for (int u = 0; u < mass.length; u++)
      Vectors.multiply(marginals[stage], law[stage][u], mass[u]);
    double[] sum = new double[1];
    statistic.observe(1, mass, marginals[stage + 1], sum);
    return sum[0];
  }

  /** Moves a measure over the states through one stage. It may be written over itself. */
  void advance(int stage, double[] now, double[] next) {
    moves.get(stage).kernel().advance(law[stage], now, mass, next);
  }

  /** Sets out(x) = Σ_u c(u|x)·table[u][x]. */
  void average(int stage, double[][] table, double[] out) {
    Vectors.multiply(law[stage][0], table[0], out);
    for (int u = 1; u < table.length; u++) Vectors.addProduct(law[stage][u], table[u], out);
  }

  /** Σ E D(c ‖ C) under the marginals. */
  double divergence() {
    return divergence(0, law.length);
  }

  /** One agent's expected own cost with its effort, over the stages from one up to another. */
  double cost(int from, int to) {
    double sum = model.effort * divergence(from, to);
    for (int s = from; s < to; s++) {
      for (int u = 0; u < mass.length; u++) Vectors.multiply(marginals[s], law[s][u], mass[u]);
      sum += moves.get(s).ownCost(mass, marginals[s + 1]);
    }
    return sum;
  }

  /** A stage, for agents that have some spread at its start. */
  PricedPlan.ClassStep at(int stage, double[] spread) {
    ClassMove move = moves.get(stage);
    return new PricedPlan.ClassStep(spread, law[stage], move.kernel(), move.statistics());
  }

  private double divergence(int from, int to) {
    double sum = 0;
    for (int s = from; s < to; s++) {
      for (int u = 0; u < model.actions; u++) {
        double[] chances = law[s][u];
        double[] logIdeal = moves.get(s).logIdeal()[u];
        for (int x = 0; x < chances.length; x++) {
          double flow = marginals[s][x] * chances[x];
          if (flow > 0) sum += flow * (Math.log(chances[x]) - logIdeal[x]);
        }
      }
    }
    return sum;
  }
}
